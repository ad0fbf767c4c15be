#include "graph/weighting.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "graph/csc.h"
#include "pr_gpu/error.h"
#include "support/arithmetic.h"
#include "support/parallel.h"

namespace pr_gpu {
namespace {

// Appends one node's links, whose repeats lie side by side. Returns whether their weights are all 1.
bool even_out(NodeId source, std::span<const NodeId> targets, std::span<const double> listed,
              Buffer<Edge>& edges, Buffer<double>& weights) {
  const double largest = listed.empty() ? 0 : std::ranges::max(listed);
  if (largest == 0) return true;
  // A power of two changes no digit, and keeps the sums and their inverses in range.
  const double scale = largest > 0x1p500 ? 0x1p-600 : largest < 0x1p-500 ? 0x1p600 : 1;
  const std::size_t first = weights.size();
  CarefulSum total{};
  for (std::size_t i = 0; i < targets.size();) {
    const NodeId target = targets[i];
    CarefulSum sum{};
    bool has_weight = false;
    for (; i < targets.size() && targets[i] == target; ++i) {
      sum.add(listed[i] * scale);
      has_weight = has_weight || listed[i] > 0;
    }
    if (!has_weight) continue;
    edges.push_back({source, target});
    weights.push_back(sum.value());
    total.add(sum.value());
  }
  const std::span<double> own = std::span(weights).subspan(first);
  const bool are_equal = std::ranges::count(own, own[0]) == std::ssize(own);
  const double mean = are_equal ? own[0] : total.value() / static_cast<double>(own.size());
  for (double& weight : own) weight /= mean;
  return are_equal;
}

}  // namespace

void check_weights(const EdgeList& edges) {
  if (!edges.is_weighted()) return;
  parallel_for(edges.runs.size(), [&](std::size_t run) {
    if (edges.weights.size() != edges.runs.size() || edges.weights[run].size() != edges.runs[run].size() ||
        !std::ranges::all_of(edges.weights[run],
                             [](double weight) { return weight >= 0 && std::isfinite(weight); }))
      throw UsageError("each edge must have a finite weight, 0 or more");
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
    even.storage[run].reserve(most);
    even.weights[run].reserve(most);
    bool ones = true;
    for (NodeId node = starts[run]; node < starts[run + 1]; ++node) {
      const EdgeIndex first = links.offsets[node];
      const EdgeIndex count = links.offsets[node + 1] - first;
      ones = even_out(node, std::span(links.sources).subspan(first, count),
                      std::span(links.weights).subspan(first, count), even.storage[run], even.weights[run]) &&
             ones;
    }
    if (!ones) all_one = false;
  });
  even.runs.assign(even.storage.begin(), even.storage.end());
  if (all_one) even.weights.clear();
  return even;
}

}  // namespace pr_gpu
