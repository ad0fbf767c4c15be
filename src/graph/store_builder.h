// The out-of-core builder: an external sort from numbered edges to a StoredGraph. The result does not depend
// on the edges' order, nor on the memory.
#pragma once

#include <functional>
#include <memory>

#include "graph/stored.h"

namespace pr_gpu {

using EdgeSink = std::function<void(const EdgeList&)>;

// `feed` passes the edges in pieces. `shape` may count too many of them. The sort takes half of `room`. The
// result has no labels.
StoredGraph build_stored(const GraphShape& shape, const std::function<void(const EdgeSink&)>& feed,
                         std::uint64_t room = memory_left());

StoredGraph build_stored(EdgeList edges);
StoredGraph build_stored(LabelledEdges graph);

}  // namespace pr_gpu
