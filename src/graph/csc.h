// The canonical graph: for each row the sources of its in-links, without repeats, and in an order that
// follows from the graph alone.
#pragma once

#include <cstdint>
#include <span>

#include "pr_gpu/edges.h"

namespace pr_gpu {

// Where among a row's sources those of its own tile lie.
struct LocalRange {
  std::uint32_t begin;
  std::uint32_t length;
};

struct Csc {
  Buffer<EdgeIndex> offsets;  // row i is sources[offsets[i], offsets[i + 1])
  Buffer<NodeId> sources;
  Buffer<LocalRange> local;
  Buffer<NodeId> out_degree;
  Buffer<std::uint8_t> self_loop;
};

struct Rows {
  std::span<const NodeId> of_node;
  std::uint32_t in_tile;  // a power of two
};

// Builds it on all threads, with rows in place of nodes. At its peak it holds the edges and 4 more bytes for
// each.
Csc build_csc(EdgeList edges, const Rows& rows);

}  // namespace pr_gpu
