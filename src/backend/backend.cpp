#include "backend/backend.h"

#include <algorithm>
#include <functional>

#include "backend/corrector.h"
#include "graph/sorting.h"
#include "support/parallel.h"

namespace pr_gpu {

std::unique_ptr<Corrector> Backend::make_corrector(unsigned /*history*/) { return nullptr; }

Ranking Backend::leaders(std::size_t top) {
  const Buffer<double> rank = ranks();
  Buffer<KeyedNode> items;
  if (top >= rank.size()) {
    items.resize(rank.size());
    parallel_ranges(rank.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t node = begin; node < end; ++node) {
        items[node] = {rank_key(rank[node]), static_cast<NodeId>(node)};
      }
    });
  } else if (top > 0) {
    Buffer<double> highest = rank;
    const auto last = highest.begin() + static_cast<std::ptrdiff_t>(top - 1);
    std::ranges::nth_element(highest, last, std::greater());
    for (NodeId node = 0; node < rank.size(); ++node) {
      if (rank[node] >= *last) items.push_back({rank_key(rank[node]), node});
    }
  }
  sort_by_key(items);

  Ranking ranking{Buffer<NodeId>(items.size()), Buffer<double>(items.size())};
  parallel_ranges(items.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      ranking.nodes[i] = items[i].node;
      ranking.ranks[i] = rank_of_key(items[i].key);
    }
  });
  return ranking;
}

}  // namespace pr_gpu
