// Small whole numbers, such as a graph's labels, each numbered by the count of those below it.
#pragma once

#include <bit>
#include <span>

#include "graph/bitmap.h"

namespace pr_gpu {

class ValueSet {
 public:
  explicit ValueSet(Bitmap bits);

  static std::uint64_t bytes_for(std::uint32_t largest) { return (largest / 64 + std::uint64_t{1}) * 12; }

  std::uint64_t size() const { return size_; }

  // In ascending order.
  Buffer<std::uint32_t> members() const;

  // From values to node numbers.
  void renumber(std::span<Edge> edges) const;

  // The members from `begin` to before `end`, which is at most one past the largest.
  Labels spell(std::uint64_t begin, std::uint64_t end) const;

  // How many members are smaller.
  NodeId position(std::uint32_t value) const {
    return set_before_[value / 64] + std::popcount(bits_.words()[value / 64] & (Bitmap::bit(value) - 1));
  }

 private:
  std::uint64_t count_below(std::uint64_t value) const;
  std::uint64_t text_below(std::uint64_t value) const;

  Bitmap bits_;
  Buffer<NodeId> set_before_;
  std::uint64_t size_ = 0;
};

}  // namespace pr_gpu
