// Graphs that a program holds in arrays of numbers, on the host or on a GPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pr_gpu/read.h"

namespace pr_gpu {

struct Column {
  enum class Type { kInt32, kUint32, kInt64, kUint64, kFloat32, kFloat64 };

  const void* data = nullptr;
  Type type = Type::kInt64;
  std::ptrdiff_t stride = 1;  // in items
};

struct EdgeArrays {
  EdgeIndex size = 0;
  Column sources;  // whole numbers
  Column targets;
  std::optional<Column> weights{};
  // With it, the numbers are the nodes, from 0. Without, they are labels, and one that never appears is no
  // node.
  std::optional<NodeId> nodes{};
};

// Each node's number in the arrays, in ascending order. They are int64, unless a column is uint64. Empty if
// the number of nodes was given.
using NodeNumbers = Buffer<std::uint64_t>;

// From the host's memory. Throws UsageError for a number that is no node.
EdgeList edges_of(const EdgeArrays& arrays, NodeNumbers& numbers);

// A square matrix in compressed rows, without repeats, whose entry (i, j) links i to j. It goes through
// shape_edges().
EdgeList edges_of_matrix(NodeId nodes, const Column& offsets, const Column& columns,
                         const std::optional<Column>& values, const ReadOptions& shape = {});

// Obeys `undirected`, `reverse`, `drop_loops` and `count_repeats`, and drops edges of weight 0.
void shape_edges(EdgeList& edges, const ReadOptions& options);

// Among a table's columns, the source's, the target's and any weight's, as `columns` and `weight` say or
// their names tell. Throws Error, which speaks of `table`, if they do not.
std::vector<std::size_t> edge_columns(const std::string& table, std::span<const std::string> names,
                                      const ReadOptions& options);

}  // namespace pr_gpu
