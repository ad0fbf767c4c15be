#include "graph/orientation.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "support/parallel.h"

namespace pr_gpu {
namespace {

// Drops those for which drops(edge, weight) holds, and returns how many.
template <class Drops>
EdgeIndex drop_edges(EdgeList& edges, Drops drops) {
  const EdgeIndex before = edges.size();
  parallel_for(edges.runs.size(), [&](std::size_t index) {
    std::span<Edge>& run = edges.runs[index];
    double* const weights = edges.is_weighted() ? edges.weights[index].data() : nullptr;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < run.size(); ++i) {
      if (drops(run[i], weights != nullptr ? weights[i] : 1)) continue;
      if (weights != nullptr) weights[kept] = weights[i];
      run[kept++] = run[i];
    }
    run = run.first(kept);
    if (weights != nullptr) edges.weights[index].resize(kept);
  });
  return before - edges.size();
}

}  // namespace

void reverse(EdgeList& edges) {
  parallel_for(edges.runs.size(), [&](std::size_t run) {
    for (Edge& edge : edges.runs[run]) std::swap(edge.source, edge.target);
  });
}

void mirror(EdgeList& edges, std::span<const std::size_t> runs) {
  std::vector<EdgeIndex> starts = {0};
  for (const std::size_t run : runs) starts.push_back(starts.back() + edges.runs[run].size());
  Edge* const room = edges.storage.emplace_back(starts.back()).data();
  const std::size_t first = edges.runs.size();
  edges.runs.resize(first + runs.size());
  if (edges.is_weighted()) edges.weights.resize(edges.runs.size());
  parallel_for(runs.size(), [&](std::size_t i) {
    Edge* end = room + starts[i];
    for (const Edge edge : edges.runs[runs[i]]) {
      *end = {edge.target, edge.source};
      end += edge.source != edge.target ? 1 : 0;
    }
    edges.runs[first + i] = {room + starts[i], end};
    if (!edges.is_weighted()) return;
    const std::span<const Edge> run = edges.runs[runs[i]];
    edges.weights[first + i].reserve(run.size());
    for (std::size_t k = 0; k < run.size(); ++k) {
      if (run[k].source != run[k].target) edges.weights[first + i].push_back(edges.weights[runs[i]][k]);
    }
  });
}

EdgeIndex drop_loops(EdgeList& edges) {
  return drop_edges(edges, [](Edge edge, double) { return edge.source == edge.target; });
}

EdgeIndex drop_weightless(EdgeList& edges) {
  return edges.is_weighted() ? drop_edges(edges, [](Edge, double weight) { return weight == 0; }) : 0;
}

}  // namespace pr_gpu
