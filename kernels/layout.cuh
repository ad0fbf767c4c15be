// The graph as the kernels read it; backend/slices.h has the format.
#pragma once

#include <cstdint>
#include <vector>

#include "backend/ordering.h"
#include "backend/slices.h"
#include "build.cuh"

namespace pr_gpu::gpu {

struct SlicedEdges {
  DeviceArray<Slice> slices;  // it may have room for more
  DeviceArray<Hub> hubs;
  DeviceArray<SliceCounts> starts;       // by segment, and one more
  std::vector<SliceCounts> tile_starts;  // on the host
};

struct Layout {
  GraphSize size;
  Ordering ordering;
  CoreEdges core_edges{};
  SlicedEdges local{};
  SlicedEdges remote{};
  DeviceArray<NodeId> out_degree;
  DeviceArray<std::uint8_t> self_loop;
  std::vector<DeviceArray<NodeId>> storage{};  // what the slices point into
};

// The tiles that suit the current card.
TilePolicy tile_policy();

// Deterministic. It works through the graph `piece` edges or a tile at a time, and writes their slices over
// the sources that it is done with, or where they do not fit there, into new memory.
Layout lay_out(DeviceCsc graph, Ordering ordering, EdgeIndex piece, const Stream& stream);

}  // namespace pr_gpu::gpu
