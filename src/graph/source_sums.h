// Scales each node's weights to average 1, as with_even_weights() does, where its links do not lie together.
#pragma once

#include <span>

#include "pr_gpu/edges.h"
#include "support/disk_array.h"

namespace pr_gpu {

// add() every weight in a fixed order, close() every node, and then take each weight's even().
class SourceSums {
 public:
  explicit SourceSums(std::size_t nodes) : sums_(nodes, CarefulSum{}) {}

  void add(NodeId source, double weight) {
    CarefulSum& sum = sums_[source];
    if (weight > kHuge) sum = shrunk(sum);
    sum.add(weight > kHuge || sum.sum < 0 ? weight * kShrink : weight);
  }

  // Adds a node's sum from another SourceSums.
  void add(NodeId source, const CarefulSum& other) {
    CarefulSum& sum = sums_[source];
    if (other.sum < 0) sum = shrunk(sum);
    sum.add(sum.sum < 0 ? shrunk(other) : other);
  }

  CarefulSum* data() { return sums_.data(); }

  // From here on, `error` holds the out-degree.
  void close(std::size_t first, std::span<const NodeId> out_degrees) {
    for (const NodeId out_degree : out_degrees) {
      CarefulSum& sum = sums_[first++];
      sum = {sum.value(), static_cast<double>(out_degree)};
    }
  }

  // The first `count` nodes, whose out-degrees start at `first`.
  void close(const DiskArray<NodeId>& out_degrees, std::uint64_t first, std::size_t count) {
    parallel_ranges(count, [&](std::size_t begin, std::size_t end) {
      close(begin, out_degrees.load(first + begin, end - begin));
    });
  }

  double even(NodeId source, double weight) const {
    const CarefulSum& sum = sums_[source];
    return (sum.sum < 0 ? weight * kShrink : weight) / sum.sum * sum.error;
  }

 private:
  // A power of two changes no digit, and keeps a sum in range. The sign marks the sums that were shrunk.
  static constexpr double kHuge = 0x1p900;
  static constexpr double kShrink = -0x1p-200;

  static CarefulSum shrunk(const CarefulSum& sum) {
    return sum.sum < 0 ? sum : CarefulSum{sum.sum * kShrink, sum.error * kShrink};
  }

  Buffer<CarefulSum> sums_;
};

}  // namespace pr_gpu
