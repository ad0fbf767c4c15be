// Labels are compared seven bytes at a time through integer keys, so that a sort of URLs reads each label
// once a level rather than once a comparison.
#include "graph/sorting.h"

#include <ips4o.hpp>

#include <algorithm>
#include <cstring>
#include <vector>

#include "support/parallel.h"

namespace pr_gpu {
namespace {

constexpr std::size_t kKeyBytes = 7;
constexpr std::size_t kWorthThreads = 1 << 16;
constexpr std::size_t kWorthKeys = 8;
constexpr std::size_t kDeepestKey = 64 * kKeyBytes;  // bounds the recursion

// The bytes from `depth` on, then how many there were, so that a label sorts before those that extend it.
std::uint64_t key_at(std::string_view label, std::size_t depth) {
  const std::size_t length = std::min(kKeyBytes, label.size() - std::min(depth, label.size()));
  std::uint64_t bytes = 0;
  if (length > 0) std::memcpy(&bytes, label.data() + depth, length);
  return __builtin_bswap64(bytes) | length;
}

void sort_runs(std::span<KeyedNode> items, std::size_t depth, const LabelOf& label_of);

// Sorts labels that agree in their first `depth` bytes.
void sort_run(std::span<KeyedNode> run, std::size_t depth, const LabelOf& label_of) {
  if (run.size() < kWorthKeys || depth > kDeepestKey) {
    std::ranges::sort(run, {}, [&](const KeyedNode& item) { return label_of(item.node); });
    return;
  }
  const auto load_keys = [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) run[i].key = key_at(label_of(run[i].node), depth);
  };
  if (run.size() < kWorthThreads) {
    load_keys(0, run.size());
  } else {
    parallel_ranges(run.size(), load_keys);
  }
  sort_by_key(run);
  sort_runs(run, depth + kKeyBytes, label_of);
}

void sort_runs(std::span<KeyedNode> items, std::size_t depth, const LabelOf& label_of) {
  if (items.size() <= kWorthThreads) {
    for (std::size_t begin = 0, end = 0; begin < items.size(); begin = end) {
      while (end < items.size() && items[end].key == items[begin].key) ++end;
      if (end - begin > 1) sort_run(items.subspan(begin, end - begin), depth, label_of);
    }
    return;
  }
  // Short runs go to one thread each, in groups; a long run gets all threads.
  std::vector<std::span<KeyedNode>> groups;
  while (!items.empty()) {
    const std::uint64_t key = items[std::min(items.size(), kWorthThreads / 4) - 1].key;
    const std::span<KeyedNode> run(std::ranges::lower_bound(items, key, {}, &KeyedNode::key),
                                   std::ranges::upper_bound(items, key, {}, &KeyedNode::key));
    groups.emplace_back(items.data(), run.data());
    items = {run.data() + run.size(), items.data() + items.size()};
    if (run.size() <= kWorthThreads) {
      groups.push_back(run);
    } else {
      sort_run(run, depth, label_of);
    }
  }
  parallel_for(groups.size(), [&](std::size_t group) { sort_runs(groups[group], depth, label_of); });
}

template <class Item, class Less>
void sort_on_all_threads(std::span<Item> items, Less less) {
  if (items.size() < kWorthThreads || thread_count() == 1) {
    ips4o::sort(items.data(), items.data() + items.size(), less);
  } else {
    ips4o::parallel::sort(items.data(), items.data() + items.size(), less, thread_count());
  }
}

}  // namespace

void sort_by_key(std::span<KeyedNode> items) {
  sort_on_all_threads(items, [](const KeyedNode& a, const KeyedNode& b) { return a.key < b.key; });
}

void sort_keys(std::span<std::uint64_t> keys) { sort_on_all_threads(keys, std::less()); }
void sort_keys(std::span<WeightedKey> keys) { sort_on_all_threads(keys, std::less()); }

void break_ties_by_label(std::span<KeyedNode> items, const LabelOf& label_of) {
  sort_runs(items, 0, label_of);
}

}  // namespace pr_gpu
