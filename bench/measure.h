// Timing the contenders on one graph. A time is reported only for a result that passed its check.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform.h"

namespace pr_gpu::bench {

struct Timing {
  double median = 0;  // in seconds
  double spread = 0;  // the slowest less the fastest, over the median
};

Timing timing_of(std::vector<double> seconds);

struct Measurement {
  std::string contender;
  std::string failure;  // if it is set, there are no times
  double build_seconds = 0;
  Timing pass;
  std::optional<Timing> solve;  // of the baselines, only the one with the fastest pass solves
  std::uint64_t steps = 0;
};

struct GraphResult {
  std::string graph;
  GraphSize size;
  Measurement product;
  std::vector<Measurement> baselines;

  // That with the fastest pass, or null.
  const Measurement* best_baseline() const;
  // What any pass must move: 4 bytes an edge and 32 a node.
  double floor_bytes() const { return 4.0 * static_cast<double>(size.edges) + 32.0 * size.nodes; }
};

// Each time is taken `runs` times, after a run to warm up.
GraphResult measure(const std::string& name, const EdgeList& edges, const Platform& platform,
                    const SolveOptions& options, std::size_t runs);

}  // namespace pr_gpu::bench
