#pragma once

#include "edge_feed.cuh"
#include "gpu.h"
#include "node_order.cuh"

namespace pr_gpu::gpu {

// The canonical graph of graph/csc.h, in device memory. A row's sources are in ascending order.
struct DeviceCsc {
  GraphSize size;  // with the nodes of the border, but none of them is a dead end
  Border border;
  NodeOrder order{};
  DeviceArray<EdgeIndex> offsets{};
  DeviceArray<NodeId> sources{};  // the room of merged repeats is left unused at its end
  DeviceArray<double> weights{};  // null, or those of the sources
  DeviceArray<NodeId> out_degree{};
};

// With the nodes renumbered. Deterministic. Beside its result it needs 16 bytes for each of `piece` edges,
// twice that with weights, and 32 for each node. Where there is room it takes more, to upload the edges only
// once.
DeviceCsc build_csc(BuildEdges edges, const PartFacts& part, const TilePolicy& policy, EdgeIndex piece,
                    Ferry& ferry, const Stream& stream);

}  // namespace pr_gpu::gpu
