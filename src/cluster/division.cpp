#include "cluster/division.h"

#include <algorithm>

namespace pr_gpu::cluster {
namespace {

constexpr EdgeIndex kStripeSize = 1 << 18;
// A node's update, in edges.
constexpr double kUpdateWork = 4;

void cut_into_stripes(const Stripe& row, std::vector<Stripe>& stripes) {
  for (EdgeIndex edge = row.first_edge; edge < row.end_edge; edge += kStripeSize)
    stripes.push_back({row.first_row, row.end_row, edge, std::min(edge + kStripeSize, row.end_edge), true});
}

void cut_hub(const StoredGraph& graph, const Stripe& row, Division& division) {
  std::vector<EdgeIndex> cuts(division.starts.size(), row.first_edge);
  std::vector<Stripe> stripes;
  cut_into_stripes(row, stripes);
  for (const Stripe& stripe : stripes) {
    const Buffer<NodeId> sources = graph.in_links(stripe).sources;
    for (std::size_t band = 0; band < cuts.size(); ++band)
      cuts[band] += std::ranges::lower_bound(sources, division.starts[band]) - sources.begin();
  }
  division.hubs.push_back(row.first_row);
  division.hub_cuts.insert(division.hub_cuts.end(), cuts.begin(), cuts.end());
}

}  // namespace

int Division::owner(NodeId node) const {
  return static_cast<int>(std::ranges::upper_bound(starts, node) - starts.begin() - 1);
}

std::size_t Division::first_hub(int process) const {
  return std::ranges::lower_bound(hubs, starts[process]) - hubs.begin();
}

Stripe Division::hub_links(std::size_t hub, int process) const {
  const EdgeIndex* const cut = &hub_cuts[hub * starts.size() + process];
  return {hubs[hub], hubs[hub] + 1, cut[0], cut[1], true};
}

Division divide(const StoredGraph& graph, int processes) {
  // Any other row is a small part of a band's work, and fits a stripe.
  const EdgeIndex hub_length = std::clamp<EdgeIndex>(graph.edges() / 8 / processes, 4, kStripeSize);
  std::vector<Stripe> hubs;
  std::vector<EdgeIndex> hub_edges = {0};  // before each
  graph.for_each_row(0, graph.nodes, [&](NodeId row, EdgeIndex first, EdgeIndex end) {
    if (end - first < hub_length) return;
    hubs.push_back({row, row + 1, first, end, true});
    hub_edges.push_back(hub_edges.back() + end - first);
  });

  // The hubs' in-links are taken to start at all nodes alike.
  const double node_work = kUpdateWork + static_cast<double>(hub_edges.back()) / graph.nodes;
  const auto work_before = [&](std::uint64_t node) {
    const auto hub = std::ranges::lower_bound(hubs, node, {}, &Stripe::first_row) - hubs.begin();
    return static_cast<double>(graph.offsets[node] - hub_edges[hub]) + node_work * static_cast<double>(node);
  };
  const double share = work_before(graph.nodes) / processes;
  Division division{{0}, {}, {}};
  for (int process = 1; process < processes; ++process) {
    division.starts.push_back(
        static_cast<NodeId>(first_where_not(division.starts.back(), graph.nodes, [&](std::uint64_t node) {
          return work_before(node) < share * process;
        })));
  }
  division.starts.push_back(graph.nodes);
  for (const Stripe& hub : hubs) cut_hub(graph, hub, division);
  return division;
}

std::vector<Stripe> stripes_of(const StoredGraph& graph, const Division& division, int process) {
  std::vector<Stripe> all;
  NodeId next = division.starts[process];
  const auto add_rows_before = [&](NodeId end) {
    std::ranges::copy(graph.stripes(next, std::min(end, division.starts[process + 1]), kStripeSize),
                      std::back_inserter(all));
    next = std::max(next, end + 1);
  };
  for (std::size_t hub = 0; hub < division.hubs.size(); ++hub) {
    add_rows_before(division.hubs[hub]);
    cut_into_stripes(division.hub_links(hub, process), all);
  }
  add_rows_before(graph.nodes);
  return all;
}

ValueSet needed_sources(const StoredGraph& graph, const Division& division, int process,
                        std::span<const Stripe> stripes) {
  require_memory("finding the ranks that a process needs", ValueSet::bytes_for(graph.nodes));
  Bitmap needed(graph.nodes);
  const NodeId first = division.starts[process];
  const NodeId size = division.band_size(process);
  parallel_for(stripes.size(), [&](std::size_t index) {
    if (stripes[index].is_part_of_row) return;
    for (const NodeId source : graph.in_links(stripes[index]).sources) {
      if (source - first >= size) needed.insert(source);
    }
  });
  return ValueSet(std::move(needed));
}

}  // namespace pr_gpu::cluster
