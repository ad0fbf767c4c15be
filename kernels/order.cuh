#pragma once

#include "pr_gpu/solve.h"
#include "runtime.cuh"

namespace pr_gpu::gpu {

inline constexpr std::size_t kOrderingBytesPerNode = 17;

// Backend::leaders, sorted on the device; only the leaders are downloaded. Deterministic. It overwrites
// `key_room`, which holds a double for each node, and takes kOrderingBytesPerNode more.
Ranking order_ranks(const DeviceArray<double>& rank, const Buffer<NodeId>& row_of_node, std::size_t top,
                    double* key_room, const Stream& stream);

}  // namespace pr_gpu::gpu
