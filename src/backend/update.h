// The power step as one node sees it, for both tuned backends:
//
//     r'(i) = β · Σ over edges j→i of r(j)/d(j)  +  β·δ·w(i) + (1 − β)·v(i)
//
// The last two terms are its *inflow*. A node's *share* r(j)/d(j) is stored when its rank is, so that a pass
// reads one index and one share an edge. Where edges have weights, a node's average 1, and multiply its
// share.
#pragma once

#include <cmath>
#include <cstddef>

#include "pr_gpu/graph.h"
#include "support/arithmetic.h"

namespace pr_gpu {

struct NodeState {
  double rank;
  double share;
};

// Nothing gathers a dead end's share.
PR_GPU_HOST_DEVICE inline NodeState with_share(double rank, NodeId out_degree) {
  return {rank, rank / larger(out_degree, NodeId{1})};
}

PR_GPU_HOST_DEVICE inline NodeState add_node(double rank, NodeId out_degree, StepTotals& totals) {
  totals.dead_end_mass += out_degree == 0 ? rank : 0;
  totals.rank_sum += rank;
  return with_share(rank, out_degree);
}

// A Surfer's, laid out as the ranks are. A null vector is uniform.
struct Jumps {
  const double* teleport = nullptr;
  const double* spread = nullptr;
  Dangling dangling = Dangling::kTeleport;

  // Whether all nodes have the same inflow.
  bool are_even() const { return teleport == nullptr && spread == nullptr && dangling != Dangling::kSelf; }
};

// A step from the stored ranks times `rescale`, whose dead ends hold `dead_end_mass`.
struct UpdateRule {
  Jumps jumps;
  double rescale;
  double damping;  // of the stored shares
  double teleported;
  double spread;
  double common;  // the part of the inflow that all nodes have

  UpdateRule() = default;
  PR_GPU_HOST_DEVICE UpdateRule(double beta, double factor, double dead_end_mass, NodeId nodes,
                                const Jumps& to)
      : jumps(to),
        rescale(factor),
        damping(beta * factor),
        teleported(1 - beta + (to.dangling == Dangling::kTeleport ? beta * dead_end_mass : 0)),
        spread(to.dangling == Dangling::kSpread ? beta * dead_end_mass : 0),
        common(((to.teleport == nullptr ? teleported : 0) + (to.spread == nullptr ? spread : 0)) / nodes) {}

  PR_GPU_HOST_DEVICE double inflow(std::size_t index, double old_rank, NodeId out_degree) const {
    double sum = common;
    if (jumps.teleport != nullptr) sum += teleported * jumps.teleport[index];
    if (jumps.spread != nullptr) sum += spread * jumps.spread[index];
    if (jumps.dangling == Dangling::kSelf) sum += out_degree == 0 ? damping * old_rank : 0;
    return sum;
  }

  // The node's new state, from the sum of the shares that link to it. Adds the node to `totals`.
  PR_GPU_HOST_DEVICE NodeState operator()(double gathered, double its_inflow, double old_rank,
                                          NodeId out_degree, double& residual, StepTotals& totals) const {
    const double rank = damping * gathered + its_inflow;
    residual = rank - old_rank * rescale;
    totals.delta += std::fabs(residual);
    return add_node(rank, out_degree, totals);
  }
};

// Totals over any number of short plain sums.
struct CarefulTotals {
  CarefulSum dead_end_mass;
  CarefulSum delta;
  CarefulSum rank_sum;

  PR_GPU_HOST_DEVICE static CarefulTotals of(const StepTotals& part) {
    return {{part.dead_end_mass, 0}, {part.delta, 0}, {part.rank_sum, 0}};
  }
  PR_GPU_HOST_DEVICE void add(const CarefulTotals& other) {
    dead_end_mass.add(other.dead_end_mass);
    delta.add(other.delta);
    rank_sum.add(other.rank_sum);
  }
  PR_GPU_HOST_DEVICE StepTotals value() const {
    return {dead_end_mass.value(), delta.value(), rank_sum.value()};
  }
};

}  // namespace pr_gpu
