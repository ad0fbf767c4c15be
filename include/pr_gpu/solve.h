// What a solve is asked for, and what it reports.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "pr_gpu/edges.h"
#include "pr_gpu/surfer.h"

namespace pr_gpu {

class Keeper;

enum class Method { kAuto, kPower };

struct SolveOptions {
  double beta = 0.85;                          // the chance of following a link
  double tolerance = 1e-12;                    // stop when a step moves the ranks by at most this, in L1
  std::optional<std::uint64_t> max_steps{};    // by default, enough for any run that can converge
  std::optional<std::uint64_t> exact_steps{};  // take this many power steps, whatever the tolerance
  std::optional<std::size_t> prove_order{};    // stop once the order of this many leaders is certain

  Method method = Method::kAuto;
  Surfer surfer{};
  Keeper* keeper = nullptr;             // it goes on from the state that this has, and offers it newer ones
  std::function<void()> before_pass{};  // it may throw to end the solve; a GPU takes up to 16 steps after it

  // Throws UsageError for a value out of range.
  void check() const;
};

// Sums over the vector that one power step wrote.
struct StepTotals {
  double dead_end_mass;  // δ
  double delta;          // Δ, the L1 distance from the vector before
  double rank_sum;
};

// Told of each power step, with its number among all passes.
using StepObserver = std::function<void(std::uint64_t step, const StepTotals&)>;

enum class Stop {
  kConverged,
  kOrderProved,    // prove_order
  kStepsTaken,     // exact_steps
  kStepLimit,      // max_steps
  kRoundingFloor,  // the tolerance is below what fp64 reaches on this graph
  kOscillating,    // max_steps at β = 1, long after Δ stopped falling
};

struct Solution {
  Stop stop = Stop::kStepLimit;
  bool converged = false;  // the last Δ is within the tolerance
  bool accelerated = false;
  std::uint64_t steps = 0;  // passes over the edges: power steps, and sweeps if it was accelerated
  EdgeIndex edge_visits = 0;
  StepTotals last{};
  std::optional<double> error_bound;  // on the L1 distance to the exact ranks; none at β = 1
  std::optional<std::uint64_t> resumed_from_step{};
};

// Why it is not converged, in one sentence; nothing if it ended as it was asked to.
std::optional<std::string> shortfall(const Solution& solution, double tolerance);

// Nodes from the highest rank down, and their ranks.
struct Ranking {
  Buffer<NodeId> nodes;
  Buffer<double> ranks;
};

// Gets a ranking in order, in one piece or more. A piece's nodes are positions among its labels.
using RankSink = std::function<void(const Ranking&, const Labels&)>;

}  // namespace pr_gpu
