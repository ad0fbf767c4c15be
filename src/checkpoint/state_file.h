// A solve's state as a file; docs/checkpoints.md has the format.
#pragma once

#include <filesystem>

#include "solve/keeper.h"

namespace pr_gpu {

inline constexpr std::uint32_t kCheckpointVersion = 1;

void write_state(const std::filesystem::path& path, NodeId nodes, const SolveState& state);

// Throws Error unless it is whole, and of that many nodes.
SolveState read_state(const std::filesystem::path& path, NodeId nodes);

}  // namespace pr_gpu
