// What the driver needs from a device. A backend owns the graph and the vectors, and takes power steps; it
// decides nothing.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "graph/border.h"
#include "pr_gpu/graph.h"

namespace pr_gpu {

// ρ = 256 units of roundoff bounds the L1 error that rounding adds in one step, that of Δ included, provided
// no term goes through more than kDeepestSum uncompensated additions. docs/method.md has the derivation.
inline constexpr double kStepRounding = 0x1p-45;
inline constexpr int kDeepestSum = 72;

// The vectors that a batch solves in one pass over the edges.
inline constexpr std::size_t kBatchWidth = 8;

// Of each of a backend's vectors.
using Totals = std::vector<StepTotals>;

struct StepRequest {
  double beta;
  std::uint64_t most_steps;
  double halt_at_delta;  // no step follows one whose Δ is at most this in all vectors; negative for never
  // The first step starts from each vector times this.
  std::array<double, kBatchWidth> rescale = {1, 1, 1, 1, 1, 1, 1, 1};
  std::array<double, kBatchWidth> dead_end_mass{};  // of that product, over the whole graph
  float* residual = nullptr;                        // a corrector's, to be filled
};

class Corrector;

class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  const GraphSize& size() const { return size_; }

  // One that shares this one's graph, with kBatchWidth vectors for a Surfer's batch. Null
  // if there is none, or no room.
  virtual std::unique_ptr<Backend> make_batch() { return nullptr; }

  virtual double step_rounding() const { return kStepRounding; }

  // Whether reset() needs a SpelledSurfer.
  virtual bool holds_vectors() const { return true; }

  // Starts a solve, for which the surfer's vectors must last. Returns the start's totals, but for Δ.
  virtual Totals reset(const Surfer& surfer) = 0;

  // For a process's part, before each step.
  virtual void trade(const Courier& /*courier*/) {}

  // Takes at least one step, and as many more as it pays to take without looking up. Returns their totals.
  virtual std::vector<Totals> advance(const StepRequest& request) = 0;

  // One with that many slots of history, which must not outlive the backend. Null if there is none, or no
  // room.
  virtual std::unique_ptr<Corrector> make_corrector(unsigned history);

  virtual Buffer<double> ranks(std::size_t vector) const = 0;
  // Of the first vector, until it changes. By default it holds a copy.
  virtual VectorReader rank_reader() const;

  // The `top` highest ranks and all that tie with the last of them, ties in any order. By default it sorts
  // ranks() on the host.
  virtual Ranking leaders(std::size_t vector, std::size_t top);
  // At least the first `count` of their ranks.
  virtual Buffer<double> highest_ranks(std::size_t vector, std::size_t count) {
    return leaders(vector, count).ranks;
  }
  // Graph::ranking(), for a backend that has the labels. Returns whether it has.
  virtual bool rank_own_labels(std::size_t /*top*/, const Selection& /*selection*/,
                               const RankSink& /*sink*/) {
    return false;
  }

 protected:
  GraphSize size_;
};

// Backend::leaders() on the host.
Ranking leaders_among(std::span<const double> rank, std::size_t top);

}  // namespace pr_gpu
