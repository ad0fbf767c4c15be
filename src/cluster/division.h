// How a graph is divided among processes. Each ranks one *band* of consecutive nodes, and holds their
// in-links, so it needs the shares of their sources in other bands. A *hub* has too many in-links for that:
// each process holds those that start in its band, and sends their sum.
#pragma once

#include <vector>

#include "graph/stored.h"
#include "graph/value_set.h"

namespace pr_gpu::cluster {

struct Division {
  std::vector<NodeId> starts;       // of the bands, which may be empty, and then the number of nodes
  std::vector<NodeId> hubs;         // ascending
  std::vector<EdgeIndex> hub_cuts;  // for each hub, where its in-links from each band start, and their end

  int processes() const { return static_cast<int>(starts.size() - 1); }
  NodeId band_size(int process) const { return starts[process + 1] - starts[process]; }
  bool is_in_band(int process, NodeId node) const { return node - starts[process] < band_size(process); }
  int owner(NodeId node) const;

  // Among `hubs`, of any band up to one past the last.
  std::size_t first_hub(int process) const;
  std::size_t hubs_in(int process) const { return first_hub(process + 1) - first_hub(process); }
  // The sums that one process sends to another.
  std::size_t sums(int from, int to) const { return from != to && band_size(from) > 0 ? hubs_in(to) : 0; }

  // A hub's in-links from one band.
  Stripe hub_links(std::size_t hub, int process) const;
};

// Into bands of equal work.
Division divide(const StoredGraph& graph, int processes);

// All edges that a process holds, by row. Those of a hub are parts of its row, and no others are.
std::vector<Stripe> stripes_of(const StoredGraph& graph, const Division& division, int process);

// The nodes of other bands whose shares it needs.
ValueSet needed_sources(const StoredGraph& graph, const Division& division, int process,
                        std::span<const Stripe> stripes);

}  // namespace pr_gpu::cluster
