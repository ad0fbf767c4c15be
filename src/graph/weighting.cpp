#include "graph/weighting.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "graph/csc.h"
#include "graph/link_sums.h"
#include "pr_gpu/error.h"
#include "support/parallel.h"

namespace pr_gpu {

void refuse_weights() { throw UsageError("each edge must have a finite weight, 0 or more"); }

void check_weights(const EdgeList& edges) {
  if (!edges.is_weighted()) return;
  parallel_for(edges.runs.size(), [&](std::size_t run) {
    if (edges.weights.size() != edges.runs.size() || edges.weights[run].size() != edges.runs[run].size() ||
        !std::ranges::all_of(edges.weights[run],
                             [](double weight) { return weight >= 0 && std::isfinite(weight); }))
      refuse_weights();
  });
}

void count_repeats(EdgeList& edges) {
  edges.weights.resize(edges.runs.size());
  parallel_for(edges.runs.size(),
               [&](std::size_t run) { edges.weights[run].assign(edges.runs[run].size(), 1); });
}

EdgeList with_even_weights(EdgeList edges) {
  EdgeList even;
  even.nodes = edges.nodes;
  const Csc links = out_links(std::move(edges));
  const std::vector<NodeId> starts = links.cut_into(1 << 17);
  even.storage.resize(starts.size() - 1);
  even.weights.resize(starts.size() - 1);
  std::atomic<bool> all_one = true;
  parallel_for(even.storage.size(), [&](std::size_t run) {
    const EdgeIndex most = links.offsets[starts[run + 1]] - links.offsets[starts[run]];
    Buffer<Edge>& own = even.storage[run] = Buffer<Edge>(most);
    Buffer<double>& weights = even.weights[run] = Buffer<double>(most);
    std::size_t size = 0;
    bool ones = true;
    for (NodeId node = starts[run]; node < starts[run + 1]; ++node) {
      const EdgeIndex first = links.offsets[node];
      const EdgeIndex count = links.offsets[node + 1] - first;
      for (std::size_t i = 0; i < count; ++i) {
        own[size + i] = {node, links.sources[first + i]};
        weights[size + i] = links.weights[first + i];
      }
      const EvenLinks kept = even_out_links(own.data() + size, weights.data() + size, count);
      size += kept.count;
      ones = ones && kept.are_equal;
    }
    own.resize(size);
    weights.resize(size);
    if (!ones) all_one = false;
  });
  even.runs.assign(even.storage.begin(), even.storage.end());
  if (all_one) even.weights.clear();
  return even;
}

}  // namespace pr_gpu
