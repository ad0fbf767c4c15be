// What edges_of(), shape_edges() and with_even_weights() do on the host, for arrays that lie on the card.
#pragma once

#include "ferry.cuh"
#include "pr_gpu/arrays.h"

namespace pr_gpu::gpu {

struct CardEdges {
  NodeId nodes = 0;
  EdgeIndex size = 0;
  DeviceArray<Edge> edges{};
  DeviceArray<double> weights{};  // null, or one for each edge
};

// Only the nodes' numbers go to the host.
CardEdges take_arrays(const EdgeArrays& arrays, const ReadOptions& options, NodeNumbers& numbers,
                      Ferry& ferry, const Stream& stream);

}  // namespace pr_gpu::gpu
