// The rank that a power step brings a node other than along links.
#pragma once

#include "explain/link_table.h"
#include "pr_gpu/solve.h"

namespace pr_gpu {

class Arrivals {
 public:
  Arrivals(const LinkTable& links, std::span<const double> ranks, const SolveOptions& model);

  double from_jumps(NodeId node) const { return (1 - model_.beta) * teleport(node); }
  double from_dead_ends(NodeId node) const;

 private:
  double teleport(NodeId node) const {
    return seeded_.empty() ? chance(model_.surfer.teleport, node) : seeded_[node];
  }
  double chance(std::span<const double> vector, NodeId node) const {
    return vector.empty() ? 1.0 / links_.nodes() : vector[node];
  }

  const LinkTable& links_;
  std::span<const double> ranks_;
  const SolveOptions& model_;
  Buffer<double> seeded_;  // the teleport vector, if the model has it as seeds
  double dead_end_mass_;
};

}  // namespace pr_gpu
