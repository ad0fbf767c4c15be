// Where a format puts the edges that it parses. All that follows from here is the same for every format.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "graph/dictionary.h"
#include "pr_gpu/edges.h"
#include "support/parallel.h"

namespace pr_gpu {

// The edges of one piece of input, as one thread found them.
class EdgeBatch {
 public:
  // Edges whose labels are the plain decimal spellings of their ends.
  void add(std::span<const Edge> edges) {
    by_value_.resize(by_value_.size() + edges.size());
    std::copy_backward(edges.begin(), edges.end(), by_value_.end());
  }

  // The bytes must last until the batch is collected.
  void add(std::string_view source, std::string_view target);

  // A copy that lasts until then, for a label that does not stand in the input as it is.
  std::string_view keep(std::string label) { return kept_.emplace_back(std::move(label)); }

  std::size_t size() const { return by_value_.size() + by_label_.size(); }

 private:
  friend class EdgeCollector;

  void add_text(std::string_view source, std::string_view target);
  void intern(Dictionary& dictionary, std::span<Edge> edges);

  Buffer<Edge> by_value_;
  // Files mostly list a node's links together, so a source is looked up once for each stretch of them.
  std::vector<std::string_view> labels_;
  std::vector<Edge> by_label_;  // edges between positions in labels_
  std::deque<std::string> kept_;
};

class EdgeCollector {
 public:
  // Takes the batch's edges and empties it. Thread-safe. `place` is the batch's position in the input,
  // whose order the runs keep: the layout samples them by position, and the builder is spared a sort.
  void collect(std::uint64_t place, EdgeBatch& batch);

  // Numbers the nodes.
  LabelledEdges finish() &&;

 private:
  struct Run {
    std::uint64_t place;
    std::span<Edge> edges;
    bool by_value;  // its ends are label values, not dictionary ids
  };

  struct Store {
    std::vector<Run> runs;
    std::vector<Buffer<Edge>> blocks;
    std::span<Edge> room;
    std::uint32_t largest_value = 0;

    std::span<Edge> take(std::size_t edges);
  };

  Labels number_by_dictionary(std::span<const Run> runs);

  PerThread<Store> stores_;
  Dictionary dictionary_;
};

}  // namespace pr_gpu
