// The canonical graph: for each row the sources of its in-links, without repeats, and in an order that
// follows from the graph alone. Edges with weights are not merged: their repeats lie side by side, as listed.
#pragma once

#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "pr_gpu/edges.h"
#include "support/arithmetic.h"

namespace pr_gpu {

struct WeightedEdge : Edge {
  double weight;
};

// An edge as a builder moves it about.
template <bool kWeighted>
using Record = std::conditional_t<kWeighted, WeightedEdge, Edge>;

// Where among a row's sources those of its own tile lie.
struct LocalRange {
  std::uint32_t begin;
  std::uint32_t length;
};

// Some rows in the order of the nodes, as a StoredGraph has them.
struct InLinks {
  Buffer<EdgeIndex> offsets;  // from 0, with one more than there are rows
  Buffer<NodeId> sources;
  Buffer<double> weights;  // none, or one for each source
};

struct Csc {
  Buffer<EdgeIndex> offsets;  // row i is sources[offsets[i], offsets[i + 1])
  Buffer<NodeId> sources;
  Buffer<double> weights;  // none, or one for each source
  Buffer<LocalRange> local;
  Buffer<NodeId> out_degree;
  Buffer<std::uint8_t> self_loop;  // loop_part() of a row's edge from itself, or 0

  // The first rows of tasks with about that many edges and rows each, and then the number of rows.
  std::vector<NodeId> cut_into(EdgeIndex work) const;
};

// What a sweep solves for of a self-loop, in a byte. It iterates the rest like any other edge.
PR_GPU_HOST_DEVICE inline std::uint8_t loop_part(double weight) {
  return static_cast<std::uint8_t>(smaller(weight, 255.0));
}

struct RowMap {
  std::span<const NodeId> of_node;
  std::uint32_t in_tile;  // a power of two
};

// Builds it on all threads, with rows in place of nodes. At its peak it holds the edges and 4 more bytes for
// each.
Csc build_csc(EdgeList edges, const RowMap& rows);

// The same from all rows of a StoredGraph.
Csc arrange_csc(InLinks links, std::span<const NodeId> out_degree, const RowMap& rows);

// Scales the weights of all its rows as with_even_weights() does.
void even_out_weights(InLinks& links, std::span<const NodeId> out_degree);

// That of the reversed graph, with nodes for rows: its sources are each node's targets.
Csc out_links(EdgeList edges);

}  // namespace pr_gpu
