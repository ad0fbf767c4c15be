// Sorts the nodes as backend/ordering.h describes, on the host.
#pragma once

#include <span>

#include "backend/ordering.h"
#include "graph/stored.h"

namespace pr_gpu::cpu {

struct NodeOrder {
  Ordering ordering;
  Buffer<NodeId> row_of_node;

  Buffer<double> by_node(const double* by_row, std::size_t stride) const;
  // An empty vector stays empty.
  Buffer<double> by_row(std::span<const double> by_node) const;
};

NodeOrder order_nodes(const EdgeList& edges, const TilePolicy& policy);
// Of the first nodes, as many as there are out-degrees.
NodeOrder order_nodes(const InLinks& links, std::span<const NodeId> out_degree, const TilePolicy& policy);

}  // namespace pr_gpu::cpu
