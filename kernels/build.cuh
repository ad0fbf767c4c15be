#pragma once

#include "pr_gpu/graph.h"
#include "runtime.cuh"

namespace pr_gpu::gpu {

// The canonical graph of graph/csc.h, in device memory. A row's sources are in ascending order.
struct DeviceCsc {
  GraphSize size;
  DeviceArray<EdgeIndex> offsets;
  DeviceArray<NodeId> sources;  // the room of merged repeats is left unused at its end
  DeviceArray<NodeId> out_degree;
};

// With the nodes renumbered. Deterministic. Beside its result it takes 16 bytes for each of `piece` edges,
// and a byte for each node if a row is longer than that.
DeviceCsc build_csc(const EdgeList& edges, const Buffer<NodeId>& row_of_node, EdgeIndex piece,
                    const Stream& stream);

}  // namespace pr_gpu::gpu
