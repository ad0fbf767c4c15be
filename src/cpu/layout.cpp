#include "cpu/layout.h"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "graph/csc.h"
#include "support/parallel.h"

namespace pr_gpu::cpu {
namespace {

Layout slice_rows(NodeOrder order, Csc graph, const Border& border) {
  Layout layout;
  layout.border = border;
  layout.is_weighted = !graph.weights.empty();
  static_cast<NodeOrder&>(layout) = std::move(order);
  const TileGrid grid = layout.ordering.grid;
  layout.out_degree = std::move(graph.out_degree);
  layout.out_degree.resize(grid.nodes);
  layout.size = {grid.nodes, graph.offsets[grid.nodes],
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
  layout.local = slice_edges<Shape, Part::kLocal>(grid, parts);
  layout.remote = slice_edges<Shape, Part::kRemote>(grid.extended_to(border.end()), parts);
  return layout;
}

}  // namespace

Layout lay_out(EdgeList edges) {
  const Border border = Border::none(edges.nodes);
  NodeOrder order = order_nodes(edges, kTiles);
  Csc graph = build_csc(std::move(edges), {order.row_of_node, order.ordering.grid.tile_rows});
  return slice_rows(std::move(order), std::move(graph), border);
}

Layout lay_out(const StoredGraph& stored) {
  InLinks links = stored.in_links(stored.whole());
  const Buffer<NodeId> out_degree = stored.out_degree.load(0, stored.nodes);
  if (stored.has_uneven_weights()) even_out_weights(links, out_degree);
  const Border border = stored.border();
  NodeOrder order = order_nodes(links, std::span(out_degree).first(border.own), kTiles);
  order.row_of_node.resize(border.end());
  std::iota(order.row_of_node.begin() + border.own, order.row_of_node.end(), border.own);
  Csc graph = arrange_csc(std::move(links), out_degree, {order.row_of_node, order.ordering.grid.tile_rows});
  order.row_of_node.resize(border.own);
  return slice_rows(std::move(order), std::move(graph), border);
}

}  // namespace pr_gpu::cpu
