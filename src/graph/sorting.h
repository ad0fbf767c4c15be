// Sorting nodes by a number, and by their labels where the numbers tie. It numbers the nodes, orders the
// output, and matches two rank files.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "pr_gpu/edges.h"

namespace pr_gpu {

struct KeyedNode {
  std::uint64_t key;
  NodeId node;
};

// Keys that put the highest rank first. Doubles that are not negative sort as their bits do.
inline std::uint64_t rank_key(double rank) { return ~std::bit_cast<std::uint64_t>(rank); }
inline double rank_of_key(std::uint64_t key) { return std::bit_cast<double>(~key); }

using LabelOf = std::function<std::string_view(NodeId)>;

// Nodes with equal keys end up in no fixed order.
void sort_by_key(std::span<KeyedNode> items);

// An edge in the out-of-core builder. Its repeats are added up from the lightest on.
struct WeightedKey {
  std::uint64_t key;
  double weight;

  auto operator<=>(const WeightedKey&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

void sort_keys(std::span<std::uint64_t> keys);
void sort_keys(std::span<WeightedKey> keys);

// Puts each run of equal keys in the byte order of its labels. The keys must be sorted, and are used up.
void break_ties_by_label(std::span<KeyedNode> items, const LabelOf& label_of);

}  // namespace pr_gpu
