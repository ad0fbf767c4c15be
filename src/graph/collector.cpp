#include "graph/collector.h"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <utility>

#include "graph/numbering.h"

namespace pr_gpu {

void EdgeBatch::add(std::string_view source, std::string_view target) {
  const auto small_value = [](std::string_view label) {
    return label.size() > 10 ? UINT64_MAX : whole_number(label).value_or(UINT64_MAX);
  };
  const std::uint64_t from = small_value(source);
  const std::uint64_t to = from > UINT32_MAX ? from : small_value(target);
  if (to > UINT32_MAX) return add_text(source, target);
  by_value_.push_back({static_cast<std::uint32_t>(from), static_cast<std::uint32_t>(to)});
}

void EdgeBatch::add_text(std::string_view source, std::string_view target) {
  const bool same_source = !by_label_.empty() && labels_[by_label_.back().source] == source;
  const auto from = same_source ? by_label_.back().source : static_cast<NodeId>(labels_.size());
  if (!same_source) labels_.push_back(source);
  by_label_.push_back({from, static_cast<NodeId>(labels_.size())});
  labels_.push_back(target);
}

void EdgeBatch::intern(Dictionary& dictionary, std::span<Edge> edges) {
  Buffer<NodeId> ids(labels_.size());
  dictionary.intern(labels_, ids);
  std::ranges::transform(by_label_, edges.begin(), [&](Edge edge) {
    return Edge{ids[edge.source], ids[edge.target]};
  });
  labels_.clear();
  by_label_.clear();
  kept_.clear();
}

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

void EdgeCollector::collect(std::uint64_t place, EdgeBatch& batch) {
  Store& store = stores_.local();
  if (!batch.by_value_.empty()) {
    const std::span<Edge> edges = store.take(batch.by_value_.size());
    std::uint32_t largest = store.largest_value;
    for (const Edge edge : batch.by_value_) largest = std::max(largest, std::max(edge.source, edge.target));
    store.largest_value = largest;
    std::ranges::copy(batch.by_value_, edges.begin());
    batch.by_value_.clear();
    store.runs.push_back({place, edges, true});
  }
  if (!batch.by_label_.empty()) {
    const std::span<Edge> edges = store.take(batch.by_label_.size());
    batch.intern(dictionary_, edges);
    store.runs.push_back({place, edges, false});
  }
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

LabelledEdges EdgeCollector::finish() && {
  LabelledEdges graph;
  std::vector<Run> runs;
  std::uint32_t largest = 0;
  stores_.for_each([&](Store& store) {
    runs.insert(runs.end(), store.runs.begin(), store.runs.end());
    std::ranges::move(store.blocks, std::back_inserter(graph.edges.storage));
    largest = std::max(largest, store.largest_value);
  });
  std::ranges::sort(runs, {}, [](const Run& run) { return std::pair(run.place, run.by_value); });
  for (const Run& run : runs) graph.edges.runs.push_back(run.edges);

  // Both ways give the same numbers. The first is faster, and here takes at most 3 bytes an edge.
  if (std::ranges::all_of(runs, &Run::by_value) && largest <= 16 * graph.edges.size() + (1 << 14)) {
    graph.labels = number_by_value(graph.edges, largest);
  } else {
    graph.labels = number_by_dictionary(runs);
    graph.edges.nodes = static_cast<NodeId>(graph.labels.size());
  }
  return graph;
}

}  // namespace pr_gpu
