// Where a process's *part* of a graph meets the other parts. A part is a graph of its own: first the nodes
// that the process ranks, and then *border* nodes, which are never ranked. A border node's in-links make a
// sum that is sent, and its out-links carry a value that was received. The two have nothing else in common.
#pragma once

#include <algorithm>
#include <functional>

#include "pr_gpu/edges.h"

namespace pr_gpu {

struct Border {
  // No tile holds nodes of both kinds. Those in the gap have no links.
  static constexpr NodeId kAlignment = 8192;

  NodeId own = 0;
  NodeId first = 0;
  NodeId sent = 0;
  NodeId received = 0;
  NodeId all_nodes = 0;  // of the whole graph

  // That of a whole graph.
  static Border none(NodeId nodes) { return {nodes, nodes, 0, 0, nodes}; }

  NodeId end() const { return first + std::max(sent, received); }
};

// Sends the sums of a part's border nodes, and returns once it has filled in their values.
struct Courier {
  bool takes_device_memory;
  std::function<void(const void* sums, void* values)> trade;
};

}  // namespace pr_gpu
