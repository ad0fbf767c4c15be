// Estimating the ranks by counting where simulated random surfers go.
#pragma once

#include <cstdint>
#include <functional>

#include "pr_gpu/graph.h"

namespace pr_gpu {

inline constexpr std::uint64_t kMostSurfSteps = 1'000'000'000'000;

struct SurfOptions {
  std::uint64_t steps = 10'000'000;  // of all surfers together
  std::uint64_t seed = 0;
  double beta = SolveOptions().beta;
  Surfer surfer{};  // its start has no effect, and it may have no batch
  DeviceOptions device{};

  // Throws UsageError for a value out of range.
  void check() const;
};

struct Estimate {
  Buffer<double> ranks;  // by node: its share of the steps
  std::uint64_t surfers = 0;
  Placement placement;  // of the surfers

  // From the ranks that Graph::solve() gives.
  double l1 = 0;
  double largest = 0;
  NodeId largest_at = 0;

  // As write_ranks() wants it: never converged, with NaN for Δ, and with a bound that is true of these ranks.
  Solution solution;

  // As Graph::ranking().
  Ranking ranking(const Labels& labels, std::size_t top) const;
};

// Told the steps so far.
using SurfObserver = std::function<void(std::uint64_t steps)>;

// The ranks are unbiased, and follow from the graph, the model, the steps and the seed alone.
Estimate surf(EdgeList edges, const SurfOptions& options, const SurfObserver& observer = {});

}  // namespace pr_gpu
