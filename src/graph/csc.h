// The canonical graph: for each node the sources of its in-links, ascending and without repeats.
#pragma once

#include "pr_gpu/edges.h"

namespace pr_gpu {

struct Csc {
  Buffer<EdgeIndex> offsets;  // row i is sources[offsets[i], offsets[i + 1])
  Buffer<NodeId> sources;
  Buffer<NodeId> out_degree;
};

// Builds it on all threads, with the nodes renumbered. At its peak it holds the edges and 4 more bytes for
// each.
Csc build_csc(EdgeList edges, const Buffer<NodeId>& row_of_node);

}  // namespace pr_gpu
