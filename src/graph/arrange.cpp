// From rows that are sorted already to the same rows in a backend's order.
#include <numeric>

#include "graph/csc.h"
#include "support/parallel.h"

namespace pr_gpu {

Csc arrange_csc(InLinks links, std::span<const NodeId> out_degree, const Rows& rows) {
  const std::size_t nodes = rows.of_node.size();
  const NodeId* const row_of_node = rows.of_node.data();
  Csc graph{Buffer<EdgeIndex>(nodes + 1), Buffer<NodeId>(links.sources.size()), {}, Buffer<LocalRange>(nodes),
            Buffer<NodeId>(nodes),        Buffer<std::uint8_t>(nodes)};
  graph.offsets[0] = 0;
  parallel_ranges(nodes, [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) {
      graph.offsets[row_of_node[node] + std::size_t{1}] = links.offsets[node + 1] - links.offsets[node];
      graph.out_degree[row_of_node[node]] = out_degree[node];
    }
  });
  std::inclusive_scan(graph.offsets.begin(), graph.offsets.end(), graph.offsets.begin());

  parallel_ranges(links.sources.size(), [&](std::size_t begin, std::size_t end) {
    for (NodeId& source : std::span(links.sources).subspan(begin, end - begin)) source = row_of_node[source];
  });
  parallel_ranges(nodes, [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) {
      const NodeId row = row_of_node[node];
      const std::span<const NodeId> sources(links.sources.data() + links.offsets[node],
                                            links.sources.data() + links.offsets[node + 1]);
      const auto is_local = [row, tile_rows = rows.in_tile](NodeId source) {
        return (source ^ row) < tile_rows;
      };
      std::uint32_t local = 0;
      std::uint32_t loops = 0;
      for (const NodeId source : sources) {
        local += is_local(source) ? 1 : 0;
        loops += source == row ? 1 : 0;
      }
      graph.local[row] = {0, local};
      graph.self_loop[row] = static_cast<std::uint8_t>(loops);
      NodeId* const to = graph.sources.data() + graph.offsets[row];
      if (local == 0 || local == sources.size()) {
        std::ranges::copy(sources, to);
      } else {
        std::ranges::partition_copy(sources, to, to + local, is_local);
      }
    }
  });
  return graph;
}

}  // namespace pr_gpu
