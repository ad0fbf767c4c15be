// The graph as the CPU reads it; backend/slices.h has the format.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "backend/backend.h"
#include "backend/slices.h"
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

// How far ahead of a remote gather its source is fetched. That many zeros follow the last slice.
inline constexpr std::size_t kPrefetchBytes = 256;

struct SlicedEdges {
  Buffer<std::byte> bytes;
  Buffer<Slice> slices;
  Buffer<Hub> hubs;
  std::vector<SliceCounts> starts;  // by segment, and one more
};

// Deals the slices of segments [begin, end) out to the threads, in runs of about equal work.
void parallel_slices(const SlicedEdges& edges, std::size_t begin, std::size_t end,
                     const std::function<void(std::span<const Slice>)>& body);

struct Layout : NodeOrder {
  GraphSize size;
  bool is_weighted;
  CoreEdges core_edges;
  SlicedEdges local;
  SlicedEdges remote;
  Buffer<NodeId> out_degree;
  Buffer<std::uint8_t> self_loop;

  const SliceCounts& local_start(std::uint32_t tile) const {
    return local.starts[std::size_t{tile} * kTiles.bands];
  }
};

Layout lay_out(EdgeList edges);

}  // namespace pr_gpu::cpu
