#include "graph/collector.h"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <tuple>
#include <utility>

#include "graph/numbering.h"

namespace pr_gpu {

std::span<Edge> EdgeCollector::Store::take(std::size_t edges) {
  if (room.size() < edges) {
    // Blocks double up to 32 MiB, so a small graph takes little and a large one wastes little.
    const std::size_t next = blocks.empty() ? 0 : std::min<std::size_t>(2 * blocks.back().size(), 1 << 22);
    room = blocks.emplace_back(std::max(edges, next));
  }
  const std::span<Edge> taken = room.first(edges);
  room = room.subspan(edges);
  return taken;
}

void EdgeCollector::store(Place place, EdgeBatch& batch, NodeBatch* nodes) {
  Store& store = stores_.local();
  const auto add_run = [&](std::span<Edge> edges, bool by_value) {
    Buffer<double>& weights = by_value ? batch.value_weights_ : batch.label_weights_;
    store.runs.push_back({place, edges, by_value, nodes != nullptr,
                          nodes != nullptr ? std::exchange(nodes->names_[by_value ? 1 : 0], {}) : Labels(),
                          weights});
    weights.clear();
  };
  if (!batch.by_value_.empty()) {
    const std::span<Edge> edges = store.take(batch.by_value_.size());
    std::uint32_t largest = store.largest_value;
    for (const Edge edge : batch.by_value_) largest = std::max(largest, std::max(edge.source, edge.target));
    store.largest_value = largest;
    std::ranges::copy(batch.by_value_, edges.begin());
    batch.by_value_.clear();
    add_run(edges, true);
  }
  if (!batch.by_label_.empty()) {
    const std::span<Edge> edges = store.take(batch.by_label_.size());
    batch.intern(dictionary_, edges);
    add_run(edges, false);
  }
  batch.kept_.release();
}

Labels EdgeCollector::number_by_dictionary(std::span<const Run> runs) {
  PerThread<EdgeBatch> batches;
  parallel_for(runs.size(), [&](std::size_t index) {
    const Run& run = runs[index];
    if (!run.by_value) return;
    constexpr std::size_t kDigits = 10;
    Buffer<char> text(2 * kDigits * run.edges.size());
    char* end = text.data();
    const auto spell = [&](std::uint32_t value) {
      char* const begin = std::exchange(end, std::to_chars(end, end + kDigits, value).ptr);
      return std::string_view(begin, end);
    };
    for (const Edge edge : run.edges) batches.local().add_text(spell(edge.source), spell(edge.target));
    batches.local().intern(dictionary_, run.edges);
  });

  Dictionary::Sorted sorted = dictionary_.take_sorted();
  parallel_for(runs.size(), [&](std::size_t index) {
    for (Edge& edge : runs[index].edges) {
      edge = {sorted.node_of_id[edge.source], sorted.node_of_id[edge.target]};
    }
  });
  return std::move(sorted.labels);
}

Collected EdgeCollector::finish() && {
  Collected collected;
  LabelledEdges& graph = collected.graph;
  std::vector<Run> runs;
  std::uint32_t largest = 0;
  stores_.for_each([&](Store& store) {
    std::ranges::move(store.runs, std::back_inserter(runs));
    std::ranges::move(store.blocks, std::back_inserter(graph.edges.storage));
    largest = std::max(largest, store.largest_value);
  });
  std::ranges::sort(runs, {},
                    [](const Run& run) { return std::tuple(run.place, run.by_value, run.declares); });
  for (const Run& run : runs) graph.edges.runs.push_back(run.edges);

  // Both ways give the same numbers. The first is faster, and here takes at most 3 bytes an edge.
  if (std::ranges::all_of(runs, &Run::by_value) && largest <= 16 * graph.edges.size() + (1 << 14)) {
    graph.labels = number_by_value(graph.edges, largest);
  } else {
    graph.labels = number_by_dictionary(runs);
    graph.edges.nodes = static_cast<NodeId>(graph.labels.size());
  }

  graph.edges.runs.clear();
  for (Run& run : runs) {
    if (run.names.size() > 0) collected.names.push_back({run.edges, std::move(run.names)});
    if (run.declares) continue;
    graph.edges.runs.push_back(run.edges);
    if (!run.weights.empty()) graph.edges.weights.push_back(std::move(run.weights));
    collected.places.push_back(run.place);
  }
  return collected;
}

}  // namespace pr_gpu
