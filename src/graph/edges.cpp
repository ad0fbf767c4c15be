#include "pr_gpu/edges.h"

#include <algorithm>
#include <utility>

#include "support/parallel.h"

namespace pr_gpu {

EdgeList::EdgeList(NodeId node_count, Buffer<Edge> edges) : nodes(node_count) {
  constexpr std::size_t kRun = 1 << 17;  // fits a core's L2 cache
  const std::span<Edge> all = storage.emplace_back(std::move(edges));
  for (std::size_t first = 0; first < all.size(); first += kRun) {
    runs.push_back(all.subspan(first, std::min(kRun, all.size() - first)));
  }
}

EdgeList EdgeList::copy() const {
  EdgeList other;
  other.nodes = nodes;
  std::span<Edge> room = other.storage.emplace_back(size());
  for (const std::span<Edge> run : runs) {
    other.runs.push_back(room.first(run.size()));
    room = room.subspan(run.size());
  }
  other.weights.resize(weights.size());
  parallel_for(runs.size(), [&](std::size_t run) {
    std::ranges::copy(runs[run], other.runs[run].begin());
    if (is_weighted()) other.weights[run] = weights[run];
  });
  return other;
}

EdgeIndex EdgeList::size() const {
  EdgeIndex total = 0;
  for (const std::span<Edge> run : runs) total += run.size();
  return total;
}

}  // namespace pr_gpu
