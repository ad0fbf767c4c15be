// The power step as it is written, on one thread, with compensated sums:
//
//     r'(i) = β · Σ over edges j→i of r(j)/d(j)  +  β·δ·w(i) + (1 − β)·v(i)          Δ = Σ |r'(i) − r(i)|
//
// It shares no building or arithmetic with the tuned backends, so that it can catch their mistakes.
#include "reference/backend.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace pr_gpu::reference {
namespace {

class KahanSum {
 public:
  void add(double term) {
    const double corrected = term - lost_;
    const double next = sum_ + corrected;
    lost_ = (next - sum_) - corrected;
    sum_ = next;
  }
  double value() const { return sum_; }

 private:
  double sum_ = 0;
  double lost_ = 0;
};

class ReferenceBackend final : public Backend {
 public:
  explicit ReferenceBackend(const EdgeList& edges) : out_degree_(edges.nodes, 0) {
    edges_.reserve(edges.size());
    for (const std::span<Edge> run : edges.runs) edges_.insert(edges_.end(), run.begin(), run.end());
    const auto key = [](Edge edge) { return std::uint64_t{edge.target} << 32 | edge.source; };
    std::ranges::sort(edges_, {}, key);
    edges_.erase(std::unique(edges_.begin(), edges_.end(), [&](Edge a, Edge b) { return key(a) == key(b); }),
                 edges_.end());
    for (const Edge edge : edges_) ++out_degree_[edge.source];
    size_ = {edges.nodes, edges_.size(), static_cast<NodeId>(std::ranges::count(out_degree_, 0))};
  }

  StepTotals reset(const Surfer& surfer) override {
    surfer_ = surfer;
    rank_.resize(size_.nodes);
    KahanSum rank_sum;
    for (NodeId node = 0; node < size_.nodes; ++node) {
      rank_[node] = chance(surfer.start.empty() ? surfer.teleport : surfer.start, node);
      rank_sum.add(rank_[node]);
    }
    return {dead_end_mass(), 0, rank_sum.value()};
  }

  std::vector<StepTotals> advance(const StepRequest& request) override {
    const double beta = request.beta;
    const double mass = dead_end_mass();
    Buffer<double> next(size_.nodes);
    KahanSum delta;
    KahanSum rank_sum;
    auto edge = edges_.begin();
    for (NodeId node = 0; node < size_.nodes; ++node) {
      KahanSum incoming;
      for (; edge != edges_.end() && edge->target == node; ++edge) {
        incoming.add(rank_[edge->source] / out_degree_[edge->source]);
      }
      next[node] = beta * (incoming.value() + from_dead_ends(node, mass)) +
                   (1 - beta) * chance(surfer_.teleport, node);
      delta.add(std::abs(next[node] - rank_[node]));
      rank_sum.add(next[node]);
    }
    rank_ = std::move(next);
    return {{dead_end_mass(), delta.value(), rank_sum.value()}};
  }

  Buffer<double> ranks() const override { return rank_; }

 private:
  double chance(std::span<const double> vector, NodeId node) const {
    return vector.empty() ? 1.0 / size_.nodes : vector[node];
  }

  double from_dead_ends(NodeId node, double mass) const {
    if (surfer_.dangling == Dangling::kTeleport) return mass * chance(surfer_.teleport, node);
    if (surfer_.dangling == Dangling::kSpread) return mass * chance(surfer_.spread, node);
    return surfer_.dangling == Dangling::kSelf && out_degree_[node] == 0 ? rank_[node] : 0;
  }

  double dead_end_mass() const {
    KahanSum mass;
    for (NodeId node = 0; node < size_.nodes; ++node) {
      if (out_degree_[node] == 0) mass.add(rank_[node]);
    }
    return mass.value();
  }

  Buffer<Edge> edges_;  // by target, then source
  Buffer<NodeId> out_degree_;
  Buffer<double> rank_;
  Surfer surfer_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(const EdgeList& edges) {
  return std::make_unique<ReferenceBackend>(edges);
}

}  // namespace pr_gpu::reference
