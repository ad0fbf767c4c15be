#include <thrust/scan.h>

#include "algorithms.cuh"
#include "layout.cuh"

namespace pr_gpu::gpu {
namespace {

void cut_tiles(const DeviceCsc& graph, Layout& layout, const Stream& stream) {
  TileCutter cutter{graph.offsets.data(), graph.size.nodes, Tuning::kLimits};
  const std::uint64_t windows = cutter.windows();
  const DeviceArray<TileCounts> counts(windows + 1);
  TileCounts* const starts = counts.data();
  stream.zero(starts, 1);
  for_each_index(stream, windows,
                 [=] __device__(std::uint64_t window) { starts[window + 1] = cutter.cut(window, {}); });
  thrust::inclusive_scan(on(stream), starts, starts + windows + 1, starts);
  const TileCounts total = stream.read(starts + windows);
  layout.tiles = DeviceArray<Tile>(total.tiles);
  layout.hubs = DeviceArray<Hub>(total.hubs);
  cutter.tiles = layout.tiles.data();
  cutter.hubs = layout.hubs.data();
  for_each_index(stream, windows,
                 [=] __device__(std::uint64_t window) { cutter.cut(window, starts[window]); });
  stream.wait();
}

// A warp for each tile, a row for each lane in turn. Tiles of one row are summed without staging.
__global__ __launch_bounds__(Tuning::kThreads) void mark_rows(const Tile* tiles, std::uint64_t tile_count,
                                                              const EdgeIndex* offsets,
                                                              std::uint16_t* row_starts, RowEnd* row_ends) {
  __shared__ unsigned block_starts[Tuning::kWarpsPerBlock][kLanes];
  const unsigned lane = threadIdx.x % kLanes;
  const unsigned warp = threadIdx.x / kLanes;
  const std::uint64_t index = std::uint64_t{blockIdx.x} * Tuning::kWarpsPerBlock + warp;
  if (index >= tile_count) return;
  const Tile tile = tiles[index];
  const EdgeIndex base = tile.first_edge - tile.first_edge % kLanes;
  unsigned* const starts = block_starts[warp];
  starts[lane] = 0;
  __syncwarp();
  for (unsigned i = lane; tile.rows > 1 && i < tile.rows; i += kLanes) {
    const std::uint64_t row = std::uint64_t{tile.first_row} + i;
    const auto first = static_cast<unsigned>(offsets[row] - base);
    const auto end = static_cast<unsigned>(offsets[row + 1] - base);
    if (first == end) {
      row_ends[row] = RowEnd(RowEnd::kZeroSlot, RowEnd::kNoCarry);
      continue;
    }
    const unsigned first_lane = first / Tuning::kEdgesPerLane;
    const unsigned last_lane = (end - 1) / Tuning::kEdgesPerLane;
    atomicOr(&starts[first_lane], 1U << first % Tuning::kEdgesPerLane);
    row_ends[row] = RowEnd(slot_of(end - 1), first_lane < last_lane ? last_lane : RowEnd::kNoCarry);
  }
  __syncwarp();
  row_starts[index * kLanes + lane] = static_cast<std::uint16_t>(starts[lane]);
}

}  // namespace

Layout lay_out(DeviceCsc graph, const Stream& stream) {
  Layout layout;
  layout.size = graph.size;
  cut_tiles(graph, layout, stream);
  const std::uint64_t tiles = layout.tiles.size();
  layout.row_starts = DeviceArray<std::uint16_t>(tiles * kLanes);
  layout.row_ends = DeviceArray<RowEnd>(graph.size.nodes);
  mark_rows<<<ceil_div(tiles, Tuning::kWarpsPerBlock), Tuning::kThreads, 0, stream>>>(
      layout.tiles.data(), tiles, graph.offsets.data(), layout.row_starts.data(), layout.row_ends.data());
  check_launch("laying out the graph");
  stream.wait();
  layout.sources = std::move(graph.sources);
  layout.out_degree = std::move(graph.out_degree);
  return layout;
}

}  // namespace pr_gpu::gpu
