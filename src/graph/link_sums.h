// One node's weights, from those that were listed to those that average 1, for host and device alike.
#pragma once

#include <cstddef>

#include "pr_gpu/edges.h"
#include "support/arithmetic.h"

namespace pr_gpu {

struct EvenLinks {
  std::size_t count;
  bool are_equal;
};

// Repeats lie side by side. The links that have any weight close up at the front of both arrays.
PR_GPU_HOST_DEVICE inline EvenLinks even_out_links(Edge* links, double* weights, std::size_t listed) {
  double largest = 0;
  for (std::size_t i = 0; i < listed; ++i) largest = larger(largest, weights[i]);
  // A power of two changes no digit, and keeps the sums and their inverses in range.
  const double scale = largest > 0x1p500 ? 0x1p-600 : largest < 0x1p-500 ? 0x1p600 : 1;
  EvenLinks kept{0, true};
  CarefulSum total{};
  for (std::size_t i = 0; i < listed;) {
    const Edge link = links[i];
    CarefulSum sum{};
    bool has_weight = false;
    for (; i < listed && links[i].target == link.target; ++i) {
      sum.add(weights[i] * scale);
      has_weight = has_weight || weights[i] > 0;
    }
    if (!has_weight) continue;
    links[kept.count] = link;
    weights[kept.count++] = sum.value();
    total.add(sum.value());
    kept.are_equal = kept.are_equal && sum.value() == weights[0];
  }
  if (kept.count == 0) return kept;
  const double mean = kept.are_equal ? weights[0] : total.value() / static_cast<double>(kept.count);
  for (std::size_t i = 0; i < kept.count; ++i) weights[i] /= mean;
  return kept;
}

}  // namespace pr_gpu
