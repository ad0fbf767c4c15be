#include "cpu/layout.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "support/parallel.h"

namespace pr_gpu::cpu {
namespace {

void sort_rows(const Tile& tile, const EdgeIndex* offsets, Layout& layout, Buffer<NodeId>& copy) {
  constexpr std::size_t kLongRow = 128;  // from here on one missed branch does not matter
  const auto length = [&](std::size_t row) { return offsets[row + 1] - offsets[row]; };
  std::array<std::uint32_t, kLongRow + 1> starts{};
  for (std::size_t row = 0; row < tile.rows; ++row) ++starts[std::min(length(row), kLongRow)];
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
  const std::span<StoredRow> stored = std::span(layout.rows).subspan(tile.first_row, tile.rows);
  for (std::uint16_t row = 0; row < tile.rows; ++row) {
    stored[starts[std::min(length(row), kLongRow)]++] = {row, static_cast<std::uint16_t>(length(row))};
  }

  NodeId* to = layout.sources.data() + tile.first_edge;
  copy.resize(tile.edges);
  std::copy_n(to, tile.edges, copy.data());
  for (const StoredRow row : stored) {
    to = std::copy_n(copy.data() + (offsets[row.row] - tile.first_edge), row.length, to);
  }
}

}  // namespace

Layout lay_out(Csc graph) {
  Layout layout;
  layout.sources = std::move(graph.sources);
  layout.out_degree = std::move(graph.out_degree);
  layout.rows.resize(layout.out_degree.size());

  TileCutter cutter{graph.offsets.data(), static_cast<NodeId>(layout.rows.size()), kLimits};
  std::vector<TileCounts> starts(cutter.windows() + 1);
  parallel_for(cutter.windows(), [&](std::size_t window) { starts[window + 1] = cutter.cut(window, {}); });
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  layout.tiles.resize(starts.back().tiles);
  layout.hubs.resize(starts.back().hubs);
  cutter.tiles = layout.tiles.data();
  cutter.hubs = layout.hubs.data();
  parallel_for(cutter.windows(), [&](std::size_t window) { cutter.cut(window, starts[window]); });

  PerThread<Buffer<NodeId>> copies;
  parallel_for(layout.tiles.size(), [&](std::size_t index) {
    const Tile& tile = layout.tiles[index];
    if (tile.rows > 0) sort_rows(tile, &graph.offsets[tile.first_row], layout, copies.local());
  });
  return layout;
}

}  // namespace pr_gpu::cpu
