#include "solve/order_proof.h"

#include <algorithm>
#include <cmath>

namespace pr_gpu {

// Ranks that are a gap g apart sum to g·k·(k − 1)/2 or more, so no proof can come sooner.
OrderProof::OrderProof(std::size_t leaders, NodeId nodes)
    : compared_(std::min<std::size_t>(leaders, nodes - 1) + 1),
      next_look_(2 / (static_cast<double>(compared_) * static_cast<double>(compared_ - 1))) {}

bool OrderProof::holds(Backend& backend, std::size_t vectors, double error_bound) {
  double gap = INFINITY;
  for (std::size_t vector = 0; vector < vectors; ++vector) {
    const Buffer<double> ranks = backend.highest_ranks(vector, compared_);
    for (std::size_t i = 1; i < compared_; ++i) gap = std::min(gap, ranks[i - 1] - ranks[i]);
  }
  // A gap far below the bound may still widen.
  next_look_ = std::clamp(0.9 * gap, error_bound / 100, error_bound / 2);
  return gap > error_bound;
}

}  // namespace pr_gpu
