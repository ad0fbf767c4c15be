// A set of numbers, a bit for each, that many threads fill at once.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "pr_gpu/edges.h"
#include "support/parallel.h"

namespace pr_gpu {

class Bitmap {
 public:
  explicit Bitmap(std::uint32_t largest) : words_(largest / 64 + 1, 0) {}

  // Empty ones, which together take about a byte for each of `edges` at most.
  static Replicas<Bitmap> replicas(std::uint32_t largest, EdgeIndex edges) {
    return Replicas<Bitmap>(edges / (largest / 8 + (1 << 14)), largest);
  }
  static Bitmap union_of(Replicas<Bitmap> replicas) {
    const std::size_t words = replicas.local().words_.size();
    return std::move(replicas).merged(
        words, [](Bitmap& into, const Bitmap& from, std::size_t begin, std::size_t end) {
          for (std::size_t word = begin; word < end; ++word) into.words_[word] |= from.words_[word];
        });
  }

  static std::uint64_t bit(std::uint32_t value) { return std::uint64_t{1} << (value % 64); }

  void insert(std::uint32_t value) { set(words_.data(), value); }

  // Inserts one end of each edge.
  template <NodeId Edge::*kEnd>
  void insert(std::span<const Edge> edges) {
    std::uint64_t* const words = words_.data();
    for (const Edge& edge : edges) set(words, edge.*kEnd);
  }

  bool contains(std::uint32_t value) const { return (words_[value / 64] & bit(value)) != 0; }
  std::span<const std::uint64_t> words() const { return words_; }

 private:
  // Most find their bit set.
  static void set(std::uint64_t* words, std::uint32_t value) {
    const std::atomic_ref word(words[value / 64]);
    if ((word.load(std::memory_order_relaxed) >> value % 64 & 1) == 0)
      word.fetch_or(bit(value), std::memory_order_relaxed);
  }

  Buffer<std::uint64_t> words_;
};

}  // namespace pr_gpu
