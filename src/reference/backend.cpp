// The power step as it is written, on one thread, with compensated sums:
//
//     r'(i) = β · Σ over edges j→i of r(j)/d(j)  +  (1 − β + β·δ)/n          Δ = Σ |r'(i) − r(i)|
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

  void reset() override { rank_.assign(size_.nodes, 1.0 / size_.nodes); }

  std::vector<StepTotals> advance(const StepRequest& request) override {
    const double beta = request.beta;
    const double common = (1 - beta + beta * dead_end_mass()) / size_.nodes;
    Buffer<double> next(size_.nodes);
    KahanSum delta;
    KahanSum rank_sum;
    auto edge = edges_.begin();
    for (NodeId node = 0; node < size_.nodes; ++node) {
      KahanSum incoming;
      for (; edge != edges_.end() && edge->target == node; ++edge) {
        incoming.add(rank_[edge->source] / out_degree_[edge->source]);
      }
      next[node] = beta * incoming.value() + common;
      delta.add(std::abs(next[node] - rank_[node]));
      rank_sum.add(next[node]);
    }
    rank_ = std::move(next);
    return {{dead_end_mass(), delta.value(), rank_sum.value()}};
  }

  Buffer<double> ranks() const override { return rank_; }

 private:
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
};

}  // namespace

std::unique_ptr<Backend> make_backend(const EdgeList& edges) {
  return std::make_unique<ReferenceBackend>(edges);
}

}  // namespace pr_gpu::reference
