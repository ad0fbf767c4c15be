#include "blocks/cost_model.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <queue>

#include "blocks/bands.h"

namespace pr_gpu::blocks {
namespace {

double busiest_machine(std::vector<double> work, std::uint32_t machines) {
  std::ranges::sort(work, std::greater());
  std::priority_queue<double, std::vector<double>, std::greater<>> loads(
      {}, std::vector<double>(std::min<std::size_t>(machines, work.size())));
  double most = 0;
  for (const double block : work) {
    const double load = loads.top() + block;
    loads.pop();
    loads.push(load);
    most = std::max(most, load);
  }
  return most;
}

}  // namespace

double bins_hit(double bins, double balls) { return bins > 0 ? -bins * std::expm1(-balls / bins) : 0; }

Census take_census(const StoredGraph& graph, std::uint32_t bands) {
  Census census{graph.nodes, graph.edges(), bands, std::vector<double>(std::size_t{bands} * bands)};
  std::vector<NodeId> starts(bands + 1);
  for (std::uint32_t band = 0; band <= bands; ++band) starts[band] = part_start(graph.nodes, bands, band);
  require_memory("counting the blocks' sources", graph.nodes / 8);
  std::vector<bool> is_source;
  for (std::size_t to = 0; to < bands; ++to) {
    is_source.assign(graph.nodes, false);
    // By band, since a row may go on in the next stripe.
    std::vector<NodeId> last_rows(bands, graph.nodes);
    for (const Stripe& stripe : graph.stripes(starts[to], starts[to + 1], 1 << 19)) {
      const InLinks links = graph.in_links(stripe);
      for (const NodeId source : links.sources) is_source[source] = true;
      const std::vector<Buffer<Stretch>> stretches = split_rows(links, starts);
      for (std::size_t from = 0; from < bands; ++from) {
        for (const Stretch& stretch : stretches[from]) {
          const NodeId row = stripe.first_row + stretch.row;
          census.block_work[to * bands + from] += stretch.length;
          census.combined_records += std::exchange(last_rows[from], row) != row ? 1 : 0;
        }
      }
    }
    census.source_records += static_cast<double>(std::count(is_source.begin(), is_source.end(), true));
  }
  return census;
}

Census expected_census(const GraphShape& shape, std::uint64_t dead_ends, std::uint32_t bands) {
  const auto edges = static_cast<double>(shape.edges);
  const double k = bands;
  return {shape.nodes,
          shape.edges,
          bands,
          std::vector<double>(std::size_t{bands} * bands, edges / k / k),
          std::round(bins_hit(static_cast<double>(shape.nodes - dead_ends) * k, edges)),
          std::round(bins_hit(static_cast<double>(shape.nodes) * k, edges))};
}

TextbookCosts textbook_costs(const Census& census, std::uint32_t machines) {
  const auto n = static_cast<double>(census.nodes);
  const auto m = static_cast<double>(census.edges);
  const double k = census.bands;
  const double p = machines;
  TextbookCosts costs{};
  costs.dense = 8 * n * n;
  costs.adjacency = 4 * (n + m);
  costs.blocks = 8 * census.source_records + 4 * m;
  costs.task_vectors = 16 * n / k;
  costs.task_input = costs.blocks + 8 * k * n;
  costs.reduce_input = 12 * m;
  costs.combined_reduce_input = 12 * census.combined_records;
  costs.map_work = busiest_machine(census.block_work, machines);
  costs.speed_up = m > 0 ? m / costs.map_work : 1;
  costs.network = costs.combined_reduce_input * (1 - 1 / p);
  costs.seconds = {n / p / Cluster::kRecordsPerSecond, costs.map_work / Cluster::kEdgesPerSecond,
                   costs.network / p / Cluster::kNetworkBytesPerSecond,
                   (census.combined_records + n) / p / Cluster::kRecordsPerSecond,
                   // δ goes up a tree of the machines and down again, and so does Δ.
                   4 * static_cast<double>(std::bit_width(machines - 1)) * Cluster::kMessageSeconds};
  return costs;
}

}  // namespace pr_gpu::blocks
