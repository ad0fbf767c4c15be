// Sorts the nodes as backend/ordering.h describes, on the card.
#pragma once

#include "backend/ordering.h"
#include "runtime.cuh"

namespace pr_gpu::gpu {

// By node, with repeated edges.
struct LinkCounts {
  // All nodes with this many out-links or more are in one group, so counting may stop there.
  static constexpr std::uint32_t kEnoughOut = 8U << kNoInLinks;

  DeviceArray<EdgeIndex> in;
  DeviceArray<std::uint32_t> out;
};

struct NodeOrder {
  Ordering ordering;
  DeviceArray<NodeId> row_of_node;

  DeviceArray<double> by_node(const double* by_row, const Stream& stream) const;
  void to_rows(const double* by_node, double* by_row, const Stream& stream) const;
};

// Of the first `nodes`. The rest keep their numbers as rows.
NodeOrder order_nodes(const LinkCounts& counts, NodeId nodes, bool has_locality, TilePolicy policy,
                      const Stream& stream);

}  // namespace pr_gpu::gpu
