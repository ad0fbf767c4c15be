// The power step as it is written, on one thread, with compensated sums:
//
//     r'(i) = β · Σ over edges j→i of r(j)·p(j→i)  +  β·δ·w(i) + (1 − β)·v(i)          Δ = Σ |r'(i) − r(i)|
//
// where p is the edge's share of its source's weights. It shares no building or arithmetic with the tuned
// backends, so that it can catch their mistakes.
#include "reference/backend.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace pr_gpu::reference {
namespace {

template <class Real = double>
class KahanSum {
 public:
  void add(Real term) {
    const Real corrected = term - lost_;
    const Real next = sum_ + corrected;
    lost_ = (next - sum_) - corrected;
    sum_ = next;
  }
  Real value() const { return sum_; }

 private:
  Real sum_ = 0;
  Real lost_ = 0;
};

struct Link : Edge {
  double weight;  // once the graph is built, its share of its source's
};

class ReferenceBackend final : public Backend {
 public:
  explicit ReferenceBackend(const EdgeList& edges) : is_dead_end_(edges.nodes) {
    Buffer<Link> listed;
    listed.reserve(edges.size());
    for (std::size_t run = 0; run < edges.runs.size(); ++run) {
      for (std::size_t i = 0; i < edges.runs[run].size(); ++i)
        listed.push_back({edges.runs[run][i], edges.is_weighted() ? edges.weights[run][i] : 1});
    }
    std::erase_if(listed, [](const Link& link) { return link.weight == 0; });
    const auto key = [](const Link& link) { return std::uint64_t{link.target} << 32 | link.source; };
    std::ranges::sort(listed, {}, key);
    const auto same = [&](const Link& a, const Link& b) { return key(a) == key(b); };
    if (!edges.is_weighted()) listed.erase(std::unique(listed.begin(), listed.end(), same), listed.end());
    links_ = std::move(listed);

    std::vector<KahanSum<long double>> sums(edges.nodes);
    for (std::size_t i = 0; i < links_.size(); ++i) {
      sums[links_[i].source].add(links_[i].weight);
      size_.edges += i == 0 || !same(links_[i], links_[i - 1]) ? 1 : 0;
    }
    for (Link& link : links_) link.weight = static_cast<double>(link.weight / sums[link.source].value());
    for (NodeId node = 0; node < edges.nodes; ++node) is_dead_end_[node] = sums[node].value() == 0;
    size_.nodes = edges.nodes;
    size_.dead_ends = static_cast<NodeId>(std::ranges::count(is_dead_end_, true));
  }

  Totals reset(const Surfer& surfer) override {
    surfer_ = surfer;
    rank_.resize(size_.nodes);
    KahanSum rank_sum;
    for (NodeId node = 0; node < size_.nodes; ++node) {
      rank_[node] = chance(surfer.start.empty() ? surfer.teleport : surfer.start, node);
      rank_sum.add(rank_[node]);
    }
    return {{dead_end_mass(), 0, rank_sum.value()}};
  }

  std::vector<Totals> advance(const StepRequest& request) override {
    const double beta = request.beta;
    const double mass = dead_end_mass();
    Buffer<double> next(size_.nodes);
    KahanSum delta;
    KahanSum rank_sum;
    auto edge = links_.begin();
    for (NodeId node = 0; node < size_.nodes; ++node) {
      KahanSum incoming;
      for (; edge != links_.end() && edge->target == node; ++edge) {
        incoming.add(rank_[edge->source] * edge->weight);
      }
      next[node] = beta * (incoming.value() + from_dead_ends(node, mass)) +
                   (1 - beta) * chance(surfer_.teleport, node);
      delta.add(std::abs(next[node] - rank_[node]));
      rank_sum.add(next[node]);
    }
    rank_ = std::move(next);
    return {Totals{{dead_end_mass(), delta.value(), rank_sum.value()}}};
  }

  Buffer<double> ranks(std::size_t /*vector*/) const override { return rank_; }

 private:
  double chance(std::span<const double> vector, NodeId node) const {
    return vector.empty() ? 1.0 / size_.nodes : vector[node];
  }

  double from_dead_ends(NodeId node, double mass) const {
    if (surfer_.dangling == Dangling::kTeleport) return mass * chance(surfer_.teleport, node);
    if (surfer_.dangling == Dangling::kSpread) return mass * chance(surfer_.spread, node);
    return surfer_.dangling == Dangling::kSelf && is_dead_end_[node] ? rank_[node] : 0;
  }

  double dead_end_mass() const {
    KahanSum mass;
    for (NodeId node = 0; node < size_.nodes; ++node) {
      if (is_dead_end_[node]) mass.add(rank_[node]);
    }
    return mass.value();
  }

  Buffer<Link> links_;  // by target, then source
  std::vector<bool> is_dead_end_;
  Buffer<double> rank_;
  Surfer surfer_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(const EdgeList& edges) {
  return std::make_unique<ReferenceBackend>(edges);
}

}  // namespace pr_gpu::reference
