// Scales each node's weights to average 1, as with_even_weights() does, where its links do not lie together.
#pragma once

#include <span>

#include "pr_gpu/edges.h"
#include "support/arithmetic.h"

namespace pr_gpu {

// add() every weight in a fixed order, close() every node, and then take each weight's even().
class SourceSums {
 public:
  explicit SourceSums(std::size_t nodes) : sums_(nodes, CarefulSum{}) {}

  void add(NodeId source, double weight) {
    CarefulSum& sum = sums_[source];
    if (weight > kHuge && sum.sum >= 0) sum = {sum.sum * kShrink, sum.error * kShrink};
    sum.add(weight > kHuge || sum.sum < 0 ? weight * kShrink : weight);
  }

  // From here on, `error` holds the out-degree.
  void close(std::size_t first, std::span<const NodeId> out_degrees) {
    for (const NodeId out_degree : out_degrees) {
      CarefulSum& sum = sums_[first++];
      sum = {sum.value(), static_cast<double>(out_degree)};
    }
  }

  double even(NodeId source, double weight) const {
    const CarefulSum& sum = sums_[source];
    return (sum.sum < 0 ? weight * kShrink : weight) / sum.sum * sum.error;
  }

 private:
  // A power of two changes no digit, and keeps a sum in range. The sign marks the sums that were shrunk.
  static constexpr double kHuge = 0x1p900;
  static constexpr double kShrink = -0x1p-200;

  Buffer<CarefulSum> sums_;
};

}  // namespace pr_gpu
