// Where a format puts the edges that it parses. All that follows from here is the same for every format.
#pragma once

#include <atomic>
#include <cstdint>
#include <shared_mutex>
#include <span>
#include <string_view>
#include <vector>

#include "graph/batches.h"
#include "graph/collected.h"
#include "graph/footprint.h"

namespace pr_gpu {

class EdgeCollector {
 public:
  // It spills whenever what it holds could not be ranked within `room` bytes. Whether it ever does follows
  // from the graph, and not from scheduling.
  EdgeCollector(std::uint64_t room, bool is_weighted) : room_(room), is_weighted_(is_weighted) {}

  // Both empty the batch, and are thread-safe. A place has at most one batch of each kind.
  void collect(Place place, EdgeBatch& batch) { store(place, batch, nullptr); }
  void collect(Place place, NodeBatch& batch) { store(place, batch.loops_, &batch); }

  bool has_spilled() const { return has_spilled_; }

  // Whether an edge so far has this label, if either of its labels is text. Not while others collect.
  bool has_text(std::string_view label) const;

  // Numbers the nodes. `more` edges are still to be added to the graph.
  Collected finish(EdgeIndex more) &&;

 private:
  struct Store {
    RunPiece held;
    std::span<Edge> room;
    std::uint32_t largest_value = 0;

    std::span<Edge> take(std::size_t edges, std::size_t most_in_block);
  };

  void store(Place place, EdgeBatch& batch, NodeBatch* nodes);
  std::span<Edge> take_room(std::size_t edges);
  void spell_out(Run& run);
  bool is_full(const GraphShape& more = {}) const;
  void spill_if_full();
  RunPiece take_held();
  Labels number_by_dictionary(std::span<const Run> runs);
  void spill(const RunPiece& piece);
  void finish_on_disk(bool by_value, std::uint32_t largest);

  std::uint64_t room_;
  bool is_weighted_;
  std::shared_mutex spilling_;
  PerThread<Store> stores_;
  Dictionary dictionary_;
  std::atomic<EdgeIndex> held_edges_ = 0;
  std::atomic<std::uint64_t> held_name_bytes_ = 0;
  std::atomic<EdgeIndex> all_edges_ = 0;
  std::atomic<bool> has_labels_ = false;
  std::atomic<bool> has_spilled_ = false;
  std::unique_ptr<Spill> spill_;
};

}  // namespace pr_gpu
