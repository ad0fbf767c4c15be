#include "graph/orientation.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "support/parallel.h"

namespace pr_gpu {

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
  parallel_for(runs.size(), [&](std::size_t i) {
    Edge* end = room + starts[i];
    for (const Edge edge : edges.runs[runs[i]]) {
      *end = {edge.target, edge.source};
      end += edge.source != edge.target ? 1 : 0;
    }
    edges.runs[first + i] = {room + starts[i], end};
  });
}

EdgeIndex drop_loops(EdgeList& edges) {
  const EdgeIndex before = edges.size();
  parallel_for(edges.runs.size(), [&](std::size_t index) {
    std::span<Edge>& run = edges.runs[index];
    run = {run.begin(),
           std::remove_if(run.begin(), run.end(), [](Edge edge) { return edge.source == edge.target; })};
  });
  return before - edges.size();
}

}  // namespace pr_gpu
