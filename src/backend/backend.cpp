#include "backend/backend.h"

#include <algorithm>
#include <functional>

#include "backend/corrector.h"
#include "graph/sorting.h"
#include "support/parallel.h"
#include "support/vector_reader.h"

namespace pr_gpu {

std::unique_ptr<Corrector> Backend::make_corrector(unsigned /*history*/) { return nullptr; }

VectorReader Backend::rank_reader() const {
  const auto all = std::make_shared<Buffer<double>>(ranks(0));
  return [all](NodeId first, std::size_t count) { return reader_of(*all)(first, count); };
}

Ranking Backend::leaders(std::size_t vector, std::size_t top) { return leaders_among(ranks(vector), top); }

Ranking leaders_among(std::span<const double> rank, std::size_t top) {
  Buffer<KeyedNode> items;
  if (top >= rank.size()) {
    items.resize(rank.size());
    parallel_ranges(rank.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t node = begin; node < end; ++node) {
        items[node] = {rank_key(rank[node]), static_cast<NodeId>(node)};
      }
    });
  } else if (top > 0) {
    // Few ranks get past a short list of the highest so far.
    Buffer<double> highest;
    double lowest = -1;
    const auto shorten = [&] {
      std::ranges::nth_element(highest, highest.begin() + static_cast<std::ptrdiff_t>(top - 1),
                               std::greater());
      highest.resize(top);
      lowest = highest.back();
    };
    for (const double value : rank) {
      if (value <= lowest) continue;
      highest.push_back(value);
      if (highest.size() == 2 * top) shorten();
    }
    shorten();
    for (NodeId node = 0; node < rank.size(); ++node) {
      if (rank[node] >= lowest) items.push_back({rank_key(rank[node]), node});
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
