#include "cpu/layout.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <numeric>

#include "backend/slice_writer.h"
#include "graph/csc.h"
#include "support/parallel.h"

namespace pr_gpu::cpu {
namespace {

// A stable counting sort of the segment's rows.
template <class Writer>
void sort_rows(const Writer& writer, std::uint32_t segment, std::uint16_t* order) {
  const NodeId begin = writer.first_row(segment);
  const NodeId end = writer.first_row(segment + 1);
  std::array<std::uint8_t, kTiles.most_rows> keys;
  std::array<NodeId, Writer::kAlone + 1> starts{};
  static_assert(Writer::kAlone <= UINT8_MAX);
  for (NodeId row = begin; row < end; ++row) ++starts[keys[row - begin] = writer.sort_key(row)];
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), begin);
  for (NodeId row = begin; row < end; ++row)
    order[starts[keys[row - begin]]++] = row & (writer.grid.tile_rows - 1);
}

template <Part kPart>
SlicedEdges slice_edges(const TileGrid& grid, const RowParts& parts) {
  Buffer<std::uint16_t> order(grid.nodes);
  SliceWriter<Shape, kPart> writer{grid, parts, order.data()};
  const auto for_each_segment = [&](auto visit) {
    parallel_for(grid.tiles(), [&](std::size_t tile) {
      for (std::uint32_t i = 0; i < writer.segments_per_tile(); ++i)
        visit(tile * writer.segments_per_tile() + i);
    });
  };
  const auto lengths = [&](NodeId position) { return writer.length_at(position); };

  SlicedEdges sliced;
  sliced.starts.resize(std::size_t{grid.tiles()} * writer.segments_per_tile() + 1);
  for_each_segment([&](std::uint32_t segment) {
    sort_rows(writer, segment, order.data());
    sliced.starts[segment + 1] = writer.cut(segment, {}, lengths);
  });
  std::inclusive_scan(sliced.starts.begin(), sliced.starts.end(), sliced.starts.begin());

  const SliceCounts total = sliced.starts.back();
  sliced.bytes.resize(total.bytes + kPrefetchBytes);
  sliced.slices.resize(total.slices);
  sliced.hubs.resize(total.hubs);
  Buffer<Cut> cuts(total.slices);
  writer.bytes = sliced.bytes.data();
  writer.slices = sliced.slices.data();
  writer.hubs = sliced.hubs.data();
  writer.cuts = cuts.data();
  for_each_segment([&](std::uint32_t segment) { writer.cut(segment, sliced.starts[segment], lengths); });
  std::fill_n(sliced.bytes.data() + total.bytes, kPrefetchBytes, std::byte{});
  parallel_slices(sliced, 0, sliced.starts.size() - 1, [&](std::span<const Slice> slices) {
    for (const Slice& slice : slices) {
      for (std::uint32_t lane = 0; lane < Shape::kLanes; ++lane) writer.fill(&slice - writer.slices, lane);
    }
  });
  return sliced;
}

}  // namespace

void parallel_slices(const SlicedEdges& edges, std::size_t begin, std::size_t end,
                     const std::function<void(std::span<const Slice>)>& body) {
  const auto start = [&](std::size_t segment) { return edges.slices.data() + edges.starts[segment].slices; };
  const std::uint64_t first_byte = edges.starts[begin].bytes;
  const std::uint64_t bytes = edges.starts[end].bytes - first_byte;
  if (bytes == 0) return;
  // A small graph stays in the cores' own caches, if a tile's sums are made where they are used.
  constexpr std::uint64_t kTaskBytes = 1 << 17;
  if (edges.bytes.size() <= 64 * kTaskBytes) {
    return parallel_at_home(begin, end, [&](std::size_t segment) {
      body({start(segment), start(segment + 1)});
    });
  }
  const auto start_of_task = [&](std::size_t task) {
    const void* const at = edges.bytes.data() + first_byte + std::min(task * kTaskBytes, bytes);
    return std::ranges::lower_bound(start(begin), start(end), at, {}, &Slice::entries);
  };
  parallel_for(ceil_div(bytes, kTaskBytes), [&](std::size_t task) {
    body({start_of_task(task), start_of_task(task + 1)});
  });
}

Layout lay_out(EdgeList edges) {
  Layout layout;
  layout.is_weighted = edges.is_weighted();
  static_cast<NodeOrder&>(layout) = order_nodes(edges, kTiles);
  const TileGrid grid = layout.ordering.grid;
  Csc graph = build_csc(std::move(edges), {layout.row_of_node, grid.tile_rows});
  layout.out_degree = std::move(graph.out_degree);
  layout.size = {grid.nodes, graph.offsets.back(),
                 static_cast<NodeId>(std::ranges::count(layout.out_degree, 0))};

  layout.self_loop = std::move(graph.self_loop);

  const RowParts parts{graph.offsets.data(), graph.sources.data(),
                       layout.is_weighted ? graph.weights.data() : nullptr, 0, graph.local.data()};
  std::atomic<EdgeIndex> core_local = 0;
  parallel_for(grid.tiles(), [&](std::size_t tile) {
    const std::span<LocalRange> ranges =
        std::span(graph.local).subspan(grid.first_row(tile), grid.rows(tile));
    EdgeIndex local = 0;
    for (const LocalRange range : ranges) local += range.length;
    if (!keeps_local_edges(local, grid, layout.size.edges)) {
      std::ranges::fill(ranges, LocalRange{});
    } else if (tile < layout.ordering.core_tiles) {
      core_local += local;
    }
  });
  layout.core_edges = {graph.offsets[layout.ordering.core_rows()], core_local};
  layout.local = slice_edges<Part::kLocal>(grid, parts);
  layout.remote = slice_edges<Part::kRemote>(grid, parts);
  return layout;
}

}  // namespace pr_gpu::cpu
