// The random surfer, for the host and the device alike. Each has its own random stream, and no floating-point
// value is ever added, so its path is the same wherever it is simulated.
#pragma once

#include "pr_gpu/surfer.h"
#include "support/random.h"

namespace pr_gpu {

// Where a surfer is whom a dead end has leaked, until its next jump.
inline constexpr NodeId kLeaked = kMaxNodes + 1;

// A random choice among some nodes.
struct Lottery {
  const NodeId* nodes;   // null for those from 0 on
  const double* totals;  // the running sums of their weights; null if all are equal
  std::uint64_t size;

  PR_GPU_HOST_DEVICE NodeId draw(Random& random) const {
    const NodeId index = totals != nullptr
                             ? first_above(random.fraction() * totals[size - 1])
                             : static_cast<NodeId>(random.fraction() * static_cast<NodeId>(size));
    return nodes != nullptr ? nodes[index] : index;
  }

  // A binary search without branches, which could not be predicted.
  PR_GPU_HOST_DEVICE NodeId first_above(double point) const {
    std::uint64_t first = 0;
    for (std::uint64_t left = size; left > 1; left -= left / 2)
      first += totals[first + left / 2 - 1] <= point ? left / 2 : 0;
    return static_cast<NodeId>(first);
  }
};

struct Walk {
  NodeId nodes;
  const EdgeIndex* offsets;  // node j has the links from offsets[j] to offsets[j + 1]
  Lottery links;             // of all nodes; the totals start again with each
  Lottery teleport;
  Lottery spread;  // from a dead end, unless it keeps or leaks its rank
  Dangling dangling;
  double beta;
  std::uint64_t seed;
  std::uint64_t steps;
  std::uint64_t steps_each;  // the last surfer takes what is left

  PR_GPU_HOST_DEVICE std::uint64_t surfers() const { return ceil_div(steps, steps_each); }
  PR_GPU_HOST_DEVICE std::uint64_t steps_of(std::uint64_t surfer) const {
    return smaller(steps_each, steps - surfer * steps_each);
  }

  PR_GPU_HOST_DEVICE NodeId follow_link(NodeId node, Random& random) const {
    if (node == kLeaked) return node;
    const EdgeIndex first = offsets[node];
    const Lottery own{links.nodes + first, links.totals != nullptr ? links.totals + first : nullptr,
                      offsets[node + 1] - first};
    if (own.size > 0) return own.draw(random);
    if (dangling == Dangling::kSelf) return node;
    return dangling == Dangling::kLeak ? kLeaked : spread.draw(random);
  }

  PR_GPU_HOST_DEVICE NodeId step(NodeId node, Random& random) const {
    return random.fraction() < beta ? follow_link(node, random) : teleport.draw(random);
  }

  // A surfer who has been at it for ever made its last jump k steps ago with the chance (1 − β)·β^k. So this
  // is a draw from the exact ranks, as is each step after it, and there is no burn-in to leave a bias.
  PR_GPU_HOST_DEVICE NodeId start(Random& random) const {
    NodeId node = teleport.draw(random);
    while (random.fraction() < beta) node = follow_link(node, random);
    return node;
  }

  // Calls visit(node) for each of the surfer's steps that ends on one.
  template <class Visit>
  PR_GPU_HOST_DEVICE void run(std::uint64_t surfer, Visit visit) const {
    Random random(seed, surfer);
    NodeId node = start(random);
    for (std::uint64_t left = steps_of(surfer); left > 0; --left) {
      node = step(node, random);
      if (node != kLeaked) visit(node);
    }
  }
};

}  // namespace pr_gpu
