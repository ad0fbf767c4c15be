// A set of numbers, a bit for each, that many threads fill at once.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "pr_gpu/buffer.h"

namespace pr_gpu {

class Bitmap {
 public:
  explicit Bitmap(std::uint32_t largest) : words_(largest / 64 + 1, 0) {}

  static std::uint64_t bit(std::uint32_t value) { return std::uint64_t{1} << (value % 64); }

  // Most insertions find the bit set, and so leave the cache line shared.
  void insert(std::uint32_t value) {
    const std::atomic_ref word(words_[value / 64]);
    if ((word.load(std::memory_order_relaxed) & bit(value)) == 0)
      word.fetch_or(bit(value), std::memory_order_relaxed);
  }

  bool contains(std::uint32_t value) const { return (words_[value / 64] & bit(value)) != 0; }
  std::span<const std::uint64_t> words() const { return words_; }

 private:
  Buffer<std::uint64_t> words_;
};

}  // namespace pr_gpu
