// The graph as the kernels read it; backend/slices.h has the format.
#pragma once

#include <cstdint>
#include <vector>

#include "backend/slices.h"
#include "build.cuh"

namespace pr_gpu::gpu {

struct SlicedEdges {
  DeviceArray<Slice> slices;  // it may have room for more
  DeviceArray<Hub> hubs;
  DeviceArray<SliceCounts> starts;       // by segment, and one more
  std::vector<SliceCounts> tile_starts;  // on the host
};

struct Layout : NodeOrder {
  GraphSize size;
  Border border;  // its tiles have only remote edges
  bool is_weighted;
  CoreEdges core_edges{};
  SlicedEdges local{};
  SlicedEdges remote{};
  NodeId hot_rows = 0;  // the first rows, if enough edges start in them to hold them in shared memory
  DeviceArray<NodeId> out_degree{};
  DeviceArray<std::uint8_t> self_loop{};
  // What the slices point into.
  std::vector<DeviceArray<NodeId>> storage{};
  DeviceArray<double> weight_storage{};
};

// The shared memory that the current card has for the values of the hot rows.
std::size_t hot_bytes();

// The tiles that suit the current card.
TilePolicy tile_policy();

// Deterministic. It works through the graph `piece` edges or a tile at a time, and writes their slices over
// the sources or the weights that it is done with, or where they do not fit there, into new memory.
Layout lay_out(DeviceCsc graph, EdgeIndex piece, const Stream& stream);

}  // namespace pr_gpu::gpu
