#include <cub/block/block_reduce.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/binary_search.h>
#include <thrust/reduce.h>

#include <algorithm>
#include <bit>

#include "algorithms.cuh"
#include "backend/slice_writer.h"
#include "layout.cuh"
#include "tuning.cuh"

namespace pr_gpu::gpu {
namespace {

// The rows of one piece, which take 30 bytes of workspace each.
constexpr std::uint32_t kPieceRows = 1 << 22;

static_assert(Border::kAlignment % Tuning::kMostTileRows == 0);

constexpr unsigned kScanThreads = 1024;
constexpr unsigned kCutThreads = 256;

struct TileRange {
  std::uint32_t begin;
  std::uint32_t end;
};

// An array of the canonical graph, whose front is given out as its edges are done with.
struct Reused {
  std::byte* front;
  std::size_t edge_bytes;
  std::size_t used = 0;

  // Null if there is no room.
  std::byte* take(std::size_t bytes, EdgeIndex edges_done) {
    return used + bytes <= edges_done * edge_bytes ? front + std::exchange(used, used + bytes) : nullptr;
  }
};

template <class T>
void grow(DeviceArray<T>& array, std::size_t used, std::size_t needed, const Stream& stream) {
  if (needed <= array.size()) return;
  DeviceArray<T> larger(needed + needed / 2);
  if (used > 0) stream.copy(larger.data(), array.data(), used);
  stream.wait();
  array = std::move(larger);
}

// A block for each segment from `first` on. It fetches the lengths, and one thread cuts. A writer without
// outputs leaves each segment's counts in the next one's place.
template <class Writer>
__global__ __launch_bounds__(kCutThreads) void cut_segments(Writer writer, std::uint32_t first,
                                                            SliceCounts* starts) {
  extern __shared__ std::uint32_t lengths[];
  const std::uint32_t segment = first + blockIdx.x;
  const NodeId begin = writer.first_row(segment);
  const NodeId rows = writer.first_row(segment + 1) - begin;
#pragma unroll 4
  for (unsigned i = threadIdx.x; i < rows; i += kCutThreads) lengths[i] = writer.length_at(begin + i);
  __syncthreads();
  if (threadIdx.x > 0) return;
  const auto length_at = [&](NodeId position) { return lengths[position - begin]; };
  if (writer.cuts == nullptr) {
    starts[blockIdx.x + 1] = writer.cut(segment, {}, length_at);
    return;
  }
  SliceCounts at = starts[blockIdx.x];
  at.slices -= starts[0].slices;
  at.bytes -= starts[0].bytes;
  writer.cut(segment, at, length_at);
}

// Slices one part of the rows, a piece at a time: first plan(), then write().
template <Part kPart>
class Slicer {
 public:
  using Writer = SliceWriter<Shape, kPart>;

  Slicer(const TileGrid& grid, SlicedEdges& sliced, const Stream& stream)
      : writer_{grid, {}, nullptr},
        sliced_(sliced),
        stream_(stream),
        order_(std::min(grid.nodes, kPieceRows)) {
    sliced.starts = DeviceArray<SliceCounts>(std::size_t{grid.tiles()} * writer_.segments_per_tile() + 1);
    stream.zero(sliced.starts.data(), 1);
    allow_shared(cut_segments<Writer>, tile_policy().most_rows * sizeof(std::uint32_t));
  }

  // Returns the bytes that the piece needs.
  std::uint64_t plan(const RowParts& parts, TileRange tiles, cub::DoubleBuffer<std::uint64_t> keys) {
    writer_ = {writer_.grid, parts, order_.data()};
    first_ = tiles.begin * writer_.segments_per_tile();
    segments_ = (tiles.end - tiles.begin) * writer_.segments_per_tile();
    sort_rows(keys);

    SliceCounts* const starts = sliced_.starts.data() + first_;
    cut_segments<<<segments_, kCutThreads, lengths_bytes(), stream_>>>(writer_, first_, starts);
    check_launch("cutting slices");
    workspace_.run("counting slices", [&](void* storage, std::size_t& bytes) {
      return cub::DeviceScan::InclusiveSum(storage, bytes, starts, starts, segments_ + 1, stream_);
    });
    begin_ = end_;
    end_ = stream_.read(starts + segments_);
    return end_.bytes - begin_.bytes;
  }

  void write(std::byte* room) {
    if (end_.slices == begin_.slices) return;
    grow(sliced_.slices, begin_.slices, end_.slices, stream_);
    grow(sliced_.hubs, begin_.hubs, end_.hubs, stream_);
    grow(cuts_, 0, end_.slices - begin_.slices, stream_);
    Writer writer = writer_;
    writer.bytes = room;
    writer.slices = sliced_.slices.data() + begin_.slices;
    writer.hubs = sliced_.hubs.data();
    writer.cuts = cuts_.data();
    cut_segments<<<segments_, kCutThreads, lengths_bytes(), stream_>>>(writer, first_,
                                                                       sliced_.starts.data() + first_);
    check_launch("cutting slices");
    for_each_index(stream_, (end_.slices - begin_.slices) * kLanes,
                   [=] __device__(std::uint64_t i) { writer.fill(i / kLanes, i % kLanes); });
  }

  void finish() {
    const Buffer<SliceCounts> starts = stream_.download(sliced_.starts);
    for (std::size_t i = 0; i < starts.size(); i += writer_.segments_per_tile())
      sliced_.tile_starts.push_back(starts[i]);
  }

  // A key is the segment, then the sort key, then the row's offset in its tile. The sort is stable.
  void sort_rows(cub::DoubleBuffer<std::uint64_t> keys) {
    constexpr int kSegmentShift = 16 + std::bit_width(Writer::kAlone);
    const Writer writer = writer_;
    const std::uint32_t first = first_;
    const NodeId first_row = writer.parts.first_row;
    const auto rows = static_cast<int>(writer.first_row(first + segments_) - first_row);
    std::uint64_t* const listed = keys.Current();
    for_each_index(stream_, rows, [=] __device__(std::uint64_t i) {
      const auto row = static_cast<NodeId>(first_row + i);
      std::uint32_t segment = row / writer.grid.tile_rows * writer.segments_per_tile();
      while (writer.first_row(segment + 1) <= row) ++segment;
      listed[i] = std::uint64_t{segment - first} << kSegmentShift | writer.sort_key(row) << 16 |
                  row % writer.grid.tile_rows;
    });
    workspace_.run("sorting rows", [&](void* storage, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortKeys(storage, bytes, keys, rows, 16,
                                            kSegmentShift + std::bit_width(segments_), stream_);
    });
    const std::uint64_t* const sorted = keys.Current();
    std::uint16_t* const order = order_.data();
    for_each_index(stream_, rows,
                   [=] __device__(std::uint64_t i) { order[i] = static_cast<std::uint16_t>(sorted[i]); });
  }

 private:
  std::size_t lengths_bytes() const {
    return writer_.grid.tile_rows / writer_.segments_per_tile() * sizeof(std::uint32_t);
  }

  Writer writer_;
  SlicedEdges& sliced_;
  const Stream& stream_;
  DeviceArray<std::uint16_t> order_;
  DeviceArray<Cut> cuts_;
  Workspace workspace_;
  std::uint32_t first_ = 0;  // the piece's segments
  std::uint32_t segments_ = 0;
  SliceCounts begin_{};
  SliceCounts end_{};
};

// A block for each tile from the parts' first on. Adds the local edges that the core's tiles keep to
// `in_core`.
__global__ __launch_bounds__(kScanThreads) void find_local_edges(RowParts parts, TileGrid grid,
                                                                 std::uint32_t core_tiles, EdgeIndex edges,
                                                                 std::uint8_t* self_loop,
                                                                 unsigned long long* in_core) {
  const std::uint32_t tile = parts.first_row / grid.tile_rows + blockIdx.x;
  const NodeId first_row = grid.first_row(tile);
  unsigned count = 0;
  for (unsigned i = threadIdx.x; i < grid.rows(tile); i += kScanThreads) {
    const NodeId row = first_row + i;
    const NodeId* const sources = parts.sources + parts.offsets[row];
    const NodeId* const end = parts.sources + parts.offsets[row + 1];
    const NodeId* const first = thrust::lower_bound(thrust::seq, sources, end, first_row);
    const NodeId* const last = thrust::upper_bound(thrust::seq, first, end, row | (grid.tile_rows - 1));
    parts.range(row) = {static_cast<std::uint32_t>(first - sources),
                        static_cast<std::uint32_t>(last - first)};
    const NodeId* const own = thrust::lower_bound(thrust::seq, first, last, row);
    self_loop[row] = own == last || *own != row ? 0
                     : parts.weights == nullptr ? 1
                                                : loop_part(parts.weights[own - parts.sources]);
    count += static_cast<unsigned>(last - first);
  }
  using BlockReduce = cub::BlockReduce<unsigned, kScanThreads>;
  __shared__ BlockReduce::TempStorage storage;
  count = BlockReduce(storage).Sum(count);
  const bool keeps = threadIdx.x == 0 && keeps_local_edges(count, grid, edges);
  if (keeps && tile < core_tiles) atomicAdd(in_core, count);
  if (__syncthreads_or(keeps) != 0) return;
  for (unsigned i = threadIdx.x; i < grid.rows(tile); i += kScanThreads) parts.range(first_row + i) = {};
}

NodeId count_hot_rows(const Layout& layout, const Stream& stream) {
  if (!layout.ordering.has_hot_rows()) return 0;
  const NodeId rows = std::min(tile_policy().hot_rows, layout.size.nodes);
  const NodeId* const out_degree = layout.out_degree.data();
  const EdgeIndex edges = thrust::reduce(on(stream), out_degree, out_degree + rows, EdgeIndex{0});
  // Each SM reads them all before it starts.
  const EdgeIndex cost = EdgeIndex{rows} * card_attribute(cudaDevAttrMultiProcessorCount) / 4;
  return edges >= cost + layout.size.edges / 16 ? rows : 0;
}

Buffer<EdgeIndex> first_edges_of_tiles(const DeviceCsc& graph, const TileGrid grid, const Stream& stream) {
  const DeviceArray<EdgeIndex> firsts(grid.tiles() + 1);
  EdgeIndex* const first = firsts.data();
  const EdgeIndex* const offsets = graph.offsets.data();
  for_each_index(stream, firsts.size(),
                 [=] __device__(std::uint64_t tile) { first[tile] = offsets[grid.first_row(tile)]; });
  return stream.download(firsts);
}

}  // namespace

std::size_t hot_bytes() {
  return std::min<std::size_t>(Tuning::kMostHotBytes,
                               card_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) / 4 * 3);
}

TilePolicy tile_policy() {
  constexpr std::size_t kBlockOverhead = 1536;  // the driver's share of shared memory, and the reduction's
  const std::size_t room =
      card_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / Tuning::kTilesPerSm - kBlockOverhead;
  std::uint32_t rows = Tuning::kMostTileRows;
  while (rows > Tuning::kFewestTileRows && Tuning::shared_bytes(rows, sizeof(double)) > room) rows /= 2;
  return {Tuning::kFewestTileRows, rows,
          Tuning::kBands,          card_attribute(cudaDevAttrMultiProcessorCount) * Tuning::kTilesPerSm,
          Tuning::kMostStages,     static_cast<NodeId>(hot_bytes() / sizeof(float))};
}

Layout lay_out(DeviceCsc graph, EdgeIndex piece, const Stream& stream) {
  Layout layout{std::move(graph.order), graph.size, graph.border, graph.weights.data() != nullptr};
  const std::uint32_t own_tiles = layout.ordering.grid.tiles();
  const TileGrid grid = layout.ordering.grid.extended_to(graph.border.end());
  layout.out_degree = std::move(graph.out_degree);
  layout.self_loop = DeviceArray<std::uint8_t>(grid.nodes);
  const Buffer<EdgeIndex> first_edges = first_edges_of_tiles(graph, grid, stream);
  layout.size = {graph.border.own, first_edges[own_tiles], graph.size.dead_ends};
  layout.hot_rows = count_hot_rows(layout, stream);
  layout.core_edges.all = first_edges[layout.ordering.core_tiles];
  const std::uint32_t most_tiles = kPieceRows / grid.tile_rows;
  const std::size_t most_rows = std::min(grid.nodes, kPieceRows);
  const DeviceArray<LocalRange> ranges(most_rows);
  const DeviceArray<unsigned long long> local_in_core(1);
  stream.zero(local_in_core.data(), 1);
  const DeviceArray<std::uint64_t> key_room(2 * most_rows);
  const cub::DoubleBuffer<std::uint64_t> keys(key_room.data(), key_room.data() + most_rows);
  Slicer<Part::kLocal> local(layout.ordering.grid, layout.local, stream);
  Slicer<Part::kRemote> remote(grid, layout.remote, stream);

  Reused sources{reinterpret_cast<std::byte*>(graph.sources.data()), sizeof(NodeId)};
  Reused weights{reinterpret_cast<std::byte*>(graph.weights.data()), layout.is_weighted ? sizeof(double) : 0};
  for (TileRange tiles{0, 0}; (tiles.begin = tiles.end++) < grid.tiles();) {
    while (tiles.end < grid.tiles() && tiles.end != own_tiles && tiles.end - tiles.begin < most_tiles &&
           first_edges[tiles.end + 1] - first_edges[tiles.begin] <= piece) {
      ++tiles.end;
    }
    const RowParts parts{graph.offsets.data(), graph.sources.data(), graph.weights.data(),
                         grid.first_row(tiles.begin), ranges.data()};
    find_local_edges<<<tiles.end - tiles.begin, kScanThreads, 0, stream>>>(
        parts, grid, layout.ordering.core_tiles, layout.size.edges, layout.self_loop.data(),
        local_in_core.data());
    check_launch("finding local edges");
    const bool is_own = tiles.begin < own_tiles;
    const std::uint64_t local_bytes = is_own ? local.plan(parts, tiles, keys) : 0;
    const std::uint64_t bytes = local_bytes + remote.plan(parts, tiles, keys);
    std::byte* room = sources.take(bytes, first_edges[tiles.begin]);
    if (room == nullptr) room = weights.take(bytes, first_edges[tiles.begin]);
    if (room == nullptr)
      room = reinterpret_cast<std::byte*>(layout.storage.emplace_back(bytes / sizeof(NodeId)).data());
    if (is_own) local.write(room);
    remote.write(room + local_bytes);
  }
  layout.core_edges.local = stream.read(local_in_core.data());
  local.finish();
  remote.finish();
  if (sources.used > 0) layout.storage.push_back(std::move(graph.sources));
  if (weights.used > 0) layout.weight_storage = std::move(graph.weights);
  return layout;
}

}  // namespace pr_gpu::gpu
