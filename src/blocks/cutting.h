// From the canonical graph to its blocks, in one pass over it.
#pragma once

#include "backend/mapper.h"
#include "graph/stored.h"

namespace pr_gpu::blocks {

// Weights are scaled so that each node's average 1, as with_even_weights() does.
Blocks cut_blocks(const StoredGraph& graph, std::uint32_t bands, const Mapper& mapper);

}  // namespace pr_gpu::blocks
