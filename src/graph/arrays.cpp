#include "pr_gpu/arrays.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "graph/columns.h"
#include "graph/dictionary.h"
#include "graph/numbering.h"
#include "graph/sorting.h"
#include "graph/value_set.h"

namespace pr_gpu {
namespace {

// Calls visit(run, the number of its first edge).
template <class Visit>
void for_each_run(EdgeList& edges, Visit visit) {
  parallel_for(edges.runs.size(),
               [&](std::size_t run) { visit(run, edges.runs[run].data() - edges.storage[0].data()); });
}

void copy_weights(const Column& weights, EdgeList& edges) {
  edges.weights.resize(edges.runs.size());
  for_each_run(edges, [&](std::size_t run, EdgeIndex first) {
    edges.weights[run].resize(edges.runs[run].size());
    for (double& weight : edges.weights[run]) weight = item_of<double>(weights, first++);
  });
}

// Cut to 32 bits. Returns the largest, among which a negative one is huge.
std::uint64_t copy_ends(const EdgeArrays& arrays, EdgeList& edges) {
  std::vector<std::uint64_t> largest(edges.runs.size() + 1);
  for_each_run(edges, [&](std::size_t run, EdgeIndex index) {
    std::uint64_t most = 0;
    for (Edge& edge : edges.runs[run]) {
      const auto source = item_of<std::uint64_t>(arrays.sources, index);
      const auto target = item_of<std::uint64_t>(arrays.targets, index++);
      most = std::max({most, source, target});
      edge = {static_cast<NodeId>(source), static_cast<NodeId>(target)};
    }
    largest[run] = most;
  });
  return std::ranges::max(largest);
}

// Each number's bytes are a label.
NodeNumbers number_by_hashing(const EdgeArrays& arrays, std::uint64_t flip, EdgeList& edges) {
  Dictionary dictionary;
  for_each_run(edges, [&](std::size_t run, EdgeIndex first) {
    const std::size_t ends = 2 * edges.runs[run].size();
    Buffer<std::uint64_t> numbers(ends);
    std::vector<std::string_view> labels(ends);
    for (std::size_t i = 0; i < ends; ++i) {
      numbers[i] = item_of<std::uint64_t>(i % 2 == 0 ? arrays.sources : arrays.targets, first + i / 2);
      labels[i] = {reinterpret_cast<const char*>(&numbers[i]), sizeof(numbers[i])};
    }
    dictionary.intern(labels, {reinterpret_cast<NodeId*>(edges.runs[run].data()), ends});
  });
  Dictionary::Sorted sorted = dictionary.take_sorted();
  Buffer<KeyedNode> by_value(sorted.labels.size());
  for (NodeId place = 0; place < by_value.size(); ++place) {
    std::uint64_t number = 0;
    std::memcpy(&number, sorted.labels[place].data(), sizeof(number));
    by_value[place] = {number ^ flip, place};
  }
  sort_by_key(by_value);
  NodeNumbers numbers(by_value.size());
  Buffer<NodeId> node_of_place(by_value.size());
  for (NodeId node = 0; node < by_value.size(); ++node) {
    numbers[node] = by_value[node].key ^ flip;
    node_of_place[by_value[node].node] = node;
  }
  for (NodeId& node : sorted.node_of_id) node = node_of_place[node];
  parallel_for(edges.runs.size(), [&](std::size_t run) { renumber(edges.runs[run], sorted.node_of_id); });
  edges.nodes = static_cast<NodeId>(numbers.size());
  return numbers;
}

}  // namespace

EdgeList edges_of(const EdgeArrays& arrays, NodeNumbers& numbers) {
  const std::uint64_t flip = sign_flip(arrays);
  EdgeList edges(arrays.nodes.value_or(0), Buffer<Edge>(arrays.size));
  numbers.clear();
  if (arrays.size == 0) return edges;
  const std::uint64_t largest = copy_ends(arrays, edges);
  if (arrays.nodes) {
    if (largest >= edges.nodes) refuse_number_past(edges.nodes);
  } else if (are_dense_values(largest, arrays.size)) {
    const Buffer<std::uint32_t> values = number_values(edges, static_cast<std::uint32_t>(largest)).members();
    numbers.assign(values.begin(), values.end());
  } else {
    numbers = number_by_hashing(arrays, flip, edges);
  }
  if (arrays.weights) copy_weights(*arrays.weights, edges);
  return edges;
}

EdgeList edges_of_matrix(NodeId nodes, const Column& offsets, const Column& columns,
                         const std::optional<Column>& values, const ReadOptions& shape) {
  const auto start = [&](std::uint64_t row) { return item_of<EdgeIndex>(offsets, row); };
  EdgeList edges(nodes, Buffer<Edge>(start(nodes)));
  std::atomic<bool> are_equal = true;
  for_each_run(edges, [&](std::size_t run, EdgeIndex first) {
    auto row = static_cast<NodeId>(
        first_where_not(0, nodes, [&](std::uint64_t i) { return start(i + 1) <= first; }));
    const std::span<Edge> own = edges.runs[run];
    for (std::size_t i = 0; i < own.size(); ++row) {
      for (const std::size_t end = std::min(start(row + 1) - first, own.size()); i < end; ++i) {
        const auto column = item_of<std::uint64_t>(columns, first + i);
        if (column >= nodes) refuse_number_past(nodes);
        own[i] = {row, static_cast<NodeId>(column)};
      }
    }
    for (std::size_t i = 0; values && i < own.size() && are_equal; ++i) {
      if (item_of<double>(*values, first + i) != 1) are_equal = false;
    }
  });
  // Ones would cost a sort, and say nothing unless opposite edges are to add up.
  if (values && (!are_equal || shape.undirected)) copy_weights(*values, edges);
  shape_edges(edges, shape);
  return edges;
}

}  // namespace pr_gpu
