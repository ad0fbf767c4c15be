#pragma once

#include <cmath>
#include <span>

#include "support/arithmetic.h"

namespace pr_gpu {

struct Distance {
  double l1 = 0;  // NaN if either vector holds one
  double largest = 0;
  std::size_t largest_at = 0;
};

// Between two vectors of one length.
inline Distance distance_between(std::span<const double> a, std::span<const double> b) {
  Distance distance;
  CarefulSum l1{};
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double difference = std::abs(a[i] - b[i]);
    l1.add(difference);
    if (difference > distance.largest) distance = {0, difference, i};
  }
  distance.l1 = l1.value();
  return distance;
}

}  // namespace pr_gpu
