// What a power step over several processes is expected to cost.
#pragma once

#include <span>

#include "graph/stored.h"
#include "pr_gpu/graph.h"

namespace pr_gpu::cluster {

// Of one process.
struct Load {
  double nodes = 0;
  double edges = 0;
  double received = 0;  // values
};

// The exact ones, in a pass over the graph.
std::vector<Load> count_loads(const StoredGraph& graph, int processes);
// If the edges are spread at random.
std::vector<Load> expected_loads(const GraphShape& shape, std::uint64_t dead_ends, int processes);

// Of one process, and its link to the others.
struct Rates {
  double edge_seconds;
  double node_seconds;
  double network_bytes;  // in a second
  double message_seconds;

  static Rates of(Device device, int threads);
};

// Each process gets the leader's order, and every other's reply.
inline constexpr std::uint64_t kOrderBytes = 256;
inline constexpr std::uint64_t kReplyBytes = 56;

inline double bytes_to_synchronise(std::uint64_t processes) {
  return static_cast<double>((processes - 1) * (kOrderBytes + processes * kReplyBytes));
}

Round predict_round(std::span<const Load> loads, const Rates& rates);

}  // namespace pr_gpu::cluster
