// The graph as the CPU reads it; backend/slices.h has the format.
#pragma once

#include <cstdint>

#include "backend/backend.h"
#include "backend/slicing.h"
#include "cpu/node_order.h"

namespace pr_gpu::cpu {

struct Shape {
  // Eight chains of additions keep the loads, not the adder's latency, the limit, and one branch serves them
  // all.
  static constexpr std::uint32_t kLanes = 8;
  static constexpr std::uint32_t kRowDepth = 32;
  static constexpr std::uint32_t kPieceDepth = 1024;
  static constexpr std::uint32_t kWordBytes = 2;
};

// A tile's fp32 values fill an L1 cache. The policy may not depend on the thread count, which changes no
// result.
inline constexpr TilePolicy kTiles = {
    .fewest_rows = 512, .most_rows = 8192, .bands = 8, .tiles_per_stage = 8, .most_stages = 8};

static_assert(kTiles.most_rows <= kMostHostTileRows && Border::kAlignment % kTiles.most_rows == 0);

struct Layout : NodeOrder {
  GraphSize size;
  Border border;  // its nodes keep their numbers as rows, in tiles that have only remote edges
  bool is_weighted;
  CoreEdges core_edges;
  HostSlices local;
  HostSlices remote;
  Buffer<NodeId> out_degree;
  Buffer<std::uint8_t> self_loop;

  const SliceCounts& local_start(std::uint32_t tile) const {
    return local.starts[std::size_t{tile} * kTiles.bands];
  }
};

Layout lay_out(EdgeList edges);
// It needs no sort.
Layout lay_out(const StoredGraph& stored);

}  // namespace pr_gpu::cpu
