// From rows that are sorted already to the same rows in a backend's order.
#include <numeric>

#include "graph/csc.h"
#include "graph/source_sums.h"
#include "support/parallel.h"

namespace pr_gpu {

void even_out_weights(InLinks& links, std::span<const NodeId> out_degree) {
  SourceSums sums(out_degree.size());
  for (std::size_t edge = 0; edge < links.weights.size(); ++edge)
    sums.add(links.sources[edge], links.weights[edge]);
  sums.close(0, out_degree);
  parallel_ranges(links.weights.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t edge = begin; edge < end; ++edge)
      links.weights[edge] = sums.even(links.sources[edge], links.weights[edge]);
  });
}

Csc arrange_csc(InLinks links, std::span<const NodeId> out_degree, const RowMap& rows) {
  const std::size_t nodes = rows.of_node.size();
  const NodeId* const row_of_node = rows.of_node.data();
  const bool is_weighted = !links.weights.empty();
  Csc graph{Buffer<EdgeIndex>(nodes + 1),
            Buffer<NodeId>(links.sources.size()),
            Buffer<double>(links.weights.size()),
            Buffer<LocalRange>(nodes),
            Buffer<NodeId>(nodes),
            Buffer<std::uint8_t>(nodes)};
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
      if (is_weighted) {
        std::size_t next_local = 0;
        std::size_t next_remote = local;
        const double* weight = links.weights.data() + links.offsets[node];
        for (const NodeId source : sources) {
          const std::size_t place = is_local(source) ? next_local++ : next_remote++;
          if (source == row) graph.self_loop[row] = loop_part(*weight);
          to[place] = source;
          graph.weights[graph.offsets[row] + place] = *weight++;
        }
      } else if (local == 0 || local == sources.size()) {
        std::ranges::copy(sources, to);
      } else {
        std::ranges::partition_copy(sources, to, to + local, is_local);
      }
    }
  });
  return graph;
}

}  // namespace pr_gpu
