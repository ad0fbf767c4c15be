// What one thread finds in one piece of input.
#pragma once

#include <algorithm>
#include <array>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "graph/dictionary.h"
#include "pr_gpu/edges.h"

namespace pr_gpu {

class EdgeBatch {
 public:
  // Edges whose labels are the plain decimal spellings of their ends.
  void add(Edge edge) { by_value_.push_back(edge); }
  void add(std::span<const Edge> edges) {
    by_value_.resize(by_value_.size() + edges.size());
    std::copy_backward(edges.begin(), edges.end(), by_value_.end());
  }

  // The bytes must last until the batch is collected.
  void add(std::string_view source, std::string_view target);

  // Gives the edge that was just added a weight, if there is one. All edges of a graph get one, or none.
  void weigh(std::optional<double> weight) {
    if (weight)
      (by_value_.size() > value_weights_.size() ? value_weights_ : label_weights_).push_back(*weight);
  }

  // A copy that lasts until then, for a label that does not stand in the input as it is.
  std::string_view keep(std::string_view label);

  std::size_t size() const { return by_value_.size() + by_label_.size(); }

  // The labels of the edge that was added first.
  std::pair<std::string, std::string> first() const;

 private:
  friend class EdgeCollector;
  friend class NodeBatch;

  void add_text(std::string_view source, std::string_view target);
  void intern(Dictionary& dictionary, std::span<Edge> edges);

  Buffer<Edge> by_value_;
  // Files mostly list a node's links together, so a source is looked up once for each stretch of them.
  std::vector<std::string_view> labels_;
  std::vector<Edge> by_label_;  // edges between positions in labels_
  Buffer<double> value_weights_;
  Buffer<double> label_weights_;
  bool text_came_first_ = false;
  std::pmr::monotonic_buffer_resource kept_;
};

// Nodes that exist whether or not they have edges. Each is numbered as a loop would be.
class NodeBatch {
 public:
  void add(std::uint32_t value) { loops_.add({value, value}); }

  // A name replaces the label in the result. Both are copied.
  void add(std::string_view label, std::string_view name = {});

  std::size_t size() const { return loops_.size(); }

 private:
  friend class EdgeCollector;

  EdgeBatch loops_;
  std::array<Labels, 2> names_;  // for the loops by label and by value; the last ones may be missing
};

}  // namespace pr_gpu
