// The backend for a graph in k×k blocks. A device's Mapper sums the blocks into one band after another, and
// the host then updates that band's nodes (Reduce). It takes power steps only.
#pragma once

#include <memory>

#include "backend/backend.h"
#include "backend/mapper.h"
#include "graph/stored.h"

namespace pr_gpu::blocks {

// Without a number of `bands` it takes default_bands(). Throws Error, before any work, if the memory or
// the scratch space is too small.
std::unique_ptr<Backend> make_backend(const StoredGraph& graph, std::optional<std::uint32_t> bands,
                                      std::unique_ptr<Mapper> mapper, BlockReport& report);

}  // namespace pr_gpu::blocks
