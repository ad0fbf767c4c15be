// Where a format puts the edges that it parses. All that follows from here is the same for every format.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "graph/batches.h"
#include "graph/naming.h"
#include "support/parallel.h"

namespace pr_gpu {

// A batch's position in the input. The runs keep that order: the layout samples them by position, and the
// builder is spared a sort.
struct Place {
  std::uint32_t input;
  std::uint32_t member;  // of an archive
  std::uint64_t batch;

  auto operator<=>(const Place&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

struct Collected {
  LabelledEdges graph;
  std::vector<Place> places;  // of its runs
  std::vector<NamedNodes> names;
};

class EdgeCollector {
 public:
  // Both empty the batch, and are thread-safe. A place has at most one batch of each kind.
  void collect(Place place, EdgeBatch& batch) { store(place, batch, nullptr); }
  void collect(Place place, NodeBatch& batch) { store(place, batch.loops_, &batch); }

  // Whether an edge so far has this label, if either of its labels is text. Not while others collect.
  bool has_text(std::string_view label) const { return dictionary_.find(label).has_value(); }

  // Numbers the nodes.
  Collected finish() &&;

 private:
  struct Run {
    Place place;
    std::span<Edge> edges;
    bool by_value;  // its ends are label values, not dictionary ids
    bool declares;  // it is a NodeBatch's
    Labels names;
    Buffer<double> weights;
  };

  struct Store {
    std::vector<Run> runs;
    std::vector<Buffer<Edge>> blocks;
    std::span<Edge> room;
    std::uint32_t largest_value = 0;

    std::span<Edge> take(std::size_t edges);
  };

  void store(Place place, EdgeBatch& batch, NodeBatch* nodes);
  Labels number_by_dictionary(std::span<const Run> runs);

  PerThread<Store> stores_;
  Dictionary dictionary_;
};

}  // namespace pr_gpu
