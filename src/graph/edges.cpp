#include "pr_gpu/edges.h"

#include <algorithm>
#include <utility>

namespace pr_gpu {

EdgeList::EdgeList(NodeId node_count, Buffer<Edge> edges) : nodes(node_count) {
  constexpr std::size_t kRun = 1 << 17;  // fits a core's L2 cache
  const std::span<Edge> all = storage.emplace_back(std::move(edges));
  for (std::size_t first = 0; first < all.size(); first += kRun) {
    runs.push_back(all.subspan(first, std::min(kRun, all.size() - first)));
  }
}

EdgeIndex EdgeList::size() const {
  EdgeIndex total = 0;
  for (const std::span<Edge> run : runs) total += run.size();
  return total;
}

}  // namespace pr_gpu
