// From a process's band to its part: a graph with a border (graph/border.h), which any backend can build.
#pragma once

#include "cluster/division.h"
#include "cluster/team.h"

namespace pr_gpu::cluster {

struct Part {
  StoredGraph graph;  // without labels
  // To each other process go the shares that it needs, in the order of their nodes, and then its hubs' sums.
  Shares sent;
  Shares received;
  EdgeIndex held_edges;  // of the whole graph's
};

// A collective.
Part cut_part(Team& team, const StoredGraph& graph, const Division& division);

}  // namespace pr_gpu::cluster
