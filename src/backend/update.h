// The power step as one node sees it, for both tuned backends:
//
//     r'(i) = β · Σ over edges j→i of r(j)/d(j)  +  (1 − β + β·δ)/n
//
// A node's *share* r(j)/d(j) is stored when its rank is, so that a pass reads one index and one share an
// edge.
#pragma once

#include <cmath>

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

// The totals that the first step starts from.
inline StepTotals uniform_totals(const GraphSize& size) {
  return {static_cast<double>(size.dead_ends) / size.nodes, INFINITY, 1};
}

PR_GPU_HOST_DEVICE inline NodeState add_node(double rank, NodeId out_degree, StepTotals& totals) {
  totals.dead_end_mass += out_degree == 0 ? rank : 0;
  totals.rank_sum += rank;
  return with_share(rank, out_degree);
}

// A step from the stored ranks times `rescale`.
struct UpdateRule {
  double rescale;
  double damping;  // of the stored shares
  double common;   // what every node gets from jumps and dead ends

  PR_GPU_HOST_DEVICE UpdateRule(double beta, double factor, double dead_end_mass, NodeId nodes)
      : rescale(factor), damping(beta * factor), common((1 - beta + damping * dead_end_mass) / nodes) {}

  // The node's new state, from the sum of the shares that link to it. Adds the node to `totals`.
  PR_GPU_HOST_DEVICE NodeState operator()(double gathered, double old_rank, NodeId out_degree,
                                          double& residual, StepTotals& totals) const {
    const double rank = damping * gathered + common;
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
