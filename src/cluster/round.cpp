#include "cluster/round.h"

#include <algorithm>
#include <bit>

#include "blocks/cost_model.h"
#include "blocks/forecast.h"
#include "cluster/division.h"

namespace pr_gpu::cluster {

std::vector<Load> count_loads(const StoredGraph& graph, int processes) {
  const Division division = divide(graph, processes);
  std::vector<Load> loads;
  for (int process = 0; process < processes; ++process) {
    Load& load = loads.emplace_back();
    if (division.band_size(process) == 0) continue;
    const std::vector<Stripe> stripes = stripes_of(graph, division, process);
    std::uint64_t received = needed_sources(graph, division, process, stripes).size();
    for (int from = 0; from < processes && division.hubs_in(process) > 0; ++from)
      received += division.sums(from, process);
    load = {static_cast<double>(division.band_size(process)), static_cast<double>(edges_in(stripes)),
            static_cast<double>(received)};
  }
  return loads;
}

std::vector<Load> expected_loads(const GraphShape& shape, std::uint64_t dead_ends, int processes) {
  const double edges = static_cast<double>(shape.edges) / processes;
  const double sources = blocks::bins_hit(static_cast<double>(shape.nodes - dead_ends), edges);
  return std::vector(
      processes, Load{static_cast<double>(shape.nodes) / processes, edges, sources * (1 - 1.0 / processes)});
}

// A GPU's are those of an H100 on R-MAT, with a 200 Gbit/s link of its own.
Rates Rates::of(Device device, int threads) {
  if (device == Device::kGpu) return {8e-12, 20e-12, 25e9, 5e-6};
  return {blocks::kEdgeSeconds / threads, blocks::kNodeSeconds / threads,
          blocks::Cluster::kNetworkBytesPerSecond, blocks::Cluster::kMessageSeconds};
}

Round predict_round(std::span<const Load> loads, const Rates& rates) {
  // Three collectives and their roll calls, each through a tree of the processes.
  constexpr double kCollectives = 6;
  const std::uint64_t others = loads.size() - 1;
  Round round{};
  for (const Load& load : loads) {
    // A process is taken to send as much as it receives.
    round.combine = std::max(round.combine, load.received * (rates.edge_seconds + rates.node_seconds));
    round.exchange = std::max(round.exchange, load.received * sizeof(double) / rates.network_bytes);
    round.gather = std::max(round.gather, load.edges * rates.edge_seconds + load.nodes * rates.node_seconds);
    round.exchanged_bytes += load.received * sizeof(double);
  }
  round.synchronise = kCollectives * static_cast<double>(std::bit_width(others)) * rates.message_seconds;
  round.synchronised_bytes = bytes_to_synchronise(loads.size());
  return round;
}

}  // namespace pr_gpu::cluster
