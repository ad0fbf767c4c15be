#include <cub/device/device_radix_sort.cuh>
#include <thrust/binary_search.h>
#include <thrust/scan.h>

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

struct TileRange {
  std::uint32_t begin;
  std::uint32_t end;
};

template <class T>
void grow(DeviceArray<T>& array, std::size_t used, std::size_t needed, const Stream& stream) {
  if (needed <= array.size()) return;
  DeviceArray<T> larger(needed + needed / 4);
  if (used > 0) stream.copy(larger.data(), array.data(), used);
  stream.wait();
  array = std::move(larger);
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
  }

  // Returns the bytes that the piece needs.
  std::uint64_t plan(const RowParts& parts, TileRange tiles, cub::DoubleBuffer<std::uint64_t> keys) {
    writer_ = {writer_.grid, parts, order_.data()};
    first_ = tiles.begin * writer_.segments_per_tile();
    segments_ = (tiles.end - tiles.begin) * writer_.segments_per_tile();
    sort_rows(keys);

    const Writer writer = writer_;
    const std::uint32_t first = first_;
    SliceCounts* const starts = sliced_.starts.data() + first;
    for_each_index(stream_, segments_,
                   [=] __device__(std::uint64_t i) { starts[i + 1] = writer.cut(first + i, {}); });
    thrust::inclusive_scan(on(stream_), starts, starts + segments_ + 1, starts);
    begin_ = end_;
    end_ = stream_.read(starts + segments_);
    return end_.bytes - begin_.bytes;
  }

  void write(std::byte* room) {
    grow(sliced_.slices, begin_.slices, end_.slices, stream_);
    grow(sliced_.hubs, begin_.hubs, end_.hubs, stream_);
    grow(cuts_, 0, end_.slices - begin_.slices, stream_);
    Writer writer = writer_;
    writer.bytes = room;
    writer.slices = sliced_.slices.data() + begin_.slices;
    writer.hubs = sliced_.hubs.data();
    writer.cuts = cuts_.data();
    const std::uint32_t first = first_;
    const SliceCounts* const starts = sliced_.starts.data() + first;
    for_each_index(stream_, segments_, [=] __device__(std::uint64_t i) {
      SliceCounts at = starts[i];
      at.slices -= starts[0].slices;
      at.bytes -= starts[0].bytes;
      writer.cut(first + i, at);
    });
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

void find_local_edges(const RowParts& parts, TileRange tiles, Layout& layout, unsigned* local_edges,
                      const Stream& stream) {
  const TileGrid grid = layout.ordering.grid;
  const EdgeIndex edges = layout.size.edges;
  const NodeId rows = grid.first_row(tiles.end) - parts.first_row;
  std::uint8_t* const self_loop = layout.self_loop.data() + parts.first_row;
  stream.zero(local_edges, tiles.end - tiles.begin);
  for_each_index(stream, rows, [=] __device__(std::uint64_t i) {
    const auto row = static_cast<NodeId>(parts.first_row + i);
    const NodeId* const sources = parts.sources + parts.offsets[row];
    const NodeId* const end = parts.sources + parts.offsets[row + 1];
    const NodeId* const first = thrust::lower_bound(thrust::seq, sources, end, row & ~(grid.tile_rows - 1));
    const NodeId* const last = thrust::upper_bound(thrust::seq, first, end, row | (grid.tile_rows - 1));
    parts.local[i] = {static_cast<std::uint32_t>(first - sources), static_cast<std::uint32_t>(last - first)};
    self_loop[i] = thrust::binary_search(thrust::seq, first, last, row) ? 1 : 0;
    if (parts.local[i].length > 0) atomicAdd(local_edges + i / grid.tile_rows, parts.local[i].length);
  });
  for_each_index(stream, rows, [=] __device__(std::uint64_t i) {
    if (!keeps_local_edges(local_edges[i / grid.tile_rows], grid, edges)) parts.local[i] = {};
  });
  std::vector<unsigned> counts(tiles.end - tiles.begin);
  stream.download(counts.data(), local_edges, counts.size());
  for (std::uint32_t tile = tiles.begin; tile < std::min(tiles.end, layout.ordering.core_tiles()); ++tile) {
    if (const unsigned count = counts[tile - tiles.begin]; keeps_local_edges(count, grid, edges))
      layout.core_edges.local += count;
  }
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

TilePolicy tile_policy() {
  const auto attribute = [](cudaDeviceAttr which) {
    int card = 0;
    int value = 0;
    check(cudaGetDevice(&card), "describing itself");
    check(cudaDeviceGetAttribute(&value, which, card), "describing itself");
    return static_cast<std::uint32_t>(value);
  };
  constexpr std::size_t kBlockOverhead = 1536;  // the driver's share of shared memory, and the reduction's
  const std::size_t room =
      attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / Tuning::kTilesPerSm - kBlockOverhead;
  std::uint32_t rows = Tuning::kMostTileRows;
  while (rows > Tuning::kFewestTileRows && Tuning::shared_bytes(rows, sizeof(double)) > room) rows /= 2;
  return {Tuning::kFewestTileRows, rows, Tuning::kBands,
          attribute(cudaDevAttrMultiProcessorCount) * Tuning::kTilesPerSm, Tuning::kMostStages};
}

Layout lay_out(DeviceCsc graph, Ordering ordering, EdgeIndex piece, const Stream& stream) {
  const TileGrid grid = ordering.grid;
  Layout layout{.size = graph.size,
                .ordering = std::move(ordering),
                .out_degree = std::move(graph.out_degree),
                .self_loop = DeviceArray<std::uint8_t>(grid.nodes)};
  const Buffer<EdgeIndex> first_edges = first_edges_of_tiles(graph, grid, stream);
  layout.core_edges.all = first_edges[layout.ordering.core_tiles()];
  const std::uint32_t most_tiles = kPieceRows / grid.tile_rows;
  const std::size_t most_rows = std::min(grid.nodes, kPieceRows);
  const DeviceArray<LocalRange> ranges(most_rows);
  const DeviceArray<unsigned> local_edges(most_tiles);
  const DeviceArray<std::uint64_t> key_room(2 * most_rows);
  const cub::DoubleBuffer<std::uint64_t> keys(key_room.data(), key_room.data() + most_rows);
  Slicer<Part::kLocal> local(grid, layout.local, stream);
  Slicer<Part::kRemote> remote(grid, layout.remote, stream);

  EdgeIndex reused = 0;  // words at the front of the sources
  for (TileRange tiles{0, 0}; (tiles.begin = tiles.end++) < grid.tiles();) {
    while (tiles.end < grid.tiles() && tiles.end - tiles.begin < most_tiles &&
           first_edges[tiles.end + 1] - first_edges[tiles.begin] <= piece) {
      ++tiles.end;
    }
    const RowParts parts{graph.offsets.data(), graph.sources.data(), grid.first_row(tiles.begin),
                         ranges.data()};
    find_local_edges(parts, tiles, layout, local_edges.data(), stream);
    const std::uint64_t local_bytes = local.plan(parts, tiles, keys);
    const std::uint64_t words = (local_bytes + remote.plan(parts, tiles, keys)) / sizeof(NodeId);
    const bool fits = reused + words <= first_edges[tiles.begin];
    auto* const room = reinterpret_cast<std::byte*>(fits ? graph.sources.data() + reused
                                                         : layout.storage.emplace_back(words).data());
    reused += fits ? words : 0;
    local.write(room);
    remote.write(room + local_bytes);
  }
  local.finish();
  remote.finish();
  if (reused > 0) layout.storage.push_back(std::move(graph.sources));
  return layout;
}

}  // namespace pr_gpu::gpu
