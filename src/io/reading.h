// One file's way into the graph: what a format is given, and what it leaves for after the last file.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "graph/collector.h"
#include "io/marked_rows.h"
#include "io/preamble.h"
#include "pr_gpu/ranks.h"
#include "pr_gpu/read.h"

namespace pr_gpu {

// What all files of one graph share.
struct Destination {
  const ReadOptions& options;
  const ReadObserver& observer;
  std::uint64_t file_bytes = 0;  // 0 if that is not known
  std::atomic<std::uint64_t> bytes_read = 0;
  EdgeCollector collector{options.may_spill ? memory() : UINT64_MAX, options.gives_weights()};
  std::mutex mutex{};
  EdgeIndex edges = 0;
  RankFile stored_ranks{};
  std::once_flag scratch_checked{};

  std::uint64_t memory() const { return options.memory.value_or(working_memory()); }
  // Once the graph spills, throws Error if the rest of its files would not fit in the scratch space.
  void check_scratch();
};

class Reading {
 public:
  Reading(Destination& destination, Place place, const Source& source);

  const ReadOptions& options() const { return destination_.options; }
  const Place& place() const { return place_; }

  // Thread-safe. `index` is the batch's position in the file.
  void collect(std::uint64_t index, EdgeBatch& batch);
  void collect(std::uint64_t index, NodeBatch& batch);
  void collect(const RankFile& stored_ranks);
  // For a batch after all chunks.
  std::uint64_t next_index() { return next_index_++; }
  EdgeIndex edges() const { return edges_; }

  // Each edge stands for both directions.
  void mirror();
  bool is_mirrored() const { return mirrored_; }
  // For a file that says so edge by edge, whose format has added the opposites of `undirected` of `all`.
  void set_direction(std::uint64_t undirected, std::uint64_t all);

  // Adds "3 comment lines" or the like to the report, unless there were none.
  void note(std::uint64_t count, std::string_view noun, std::string_view rest = "");

  bool wants_weights() const { return !options().weight.empty(); }
  // For a format with one value for each edge. Throws UsageError if --weight asks for another.
  void offer_the_value() const;
  // Says in the report what became of the file's weights. Throws Error if some are wanted and it has none.
  void note_weights(bool found);

  // Why a header cannot have that many nodes and edges.
  std::optional<std::string> refusal_of(std::uint64_t nodes, EdgeIndex edges = 0) const;
  // The numbers from `first` on.
  void declare_nodes(std::uint32_t first, std::uint64_t count);

  std::string path;  // once unpacked
  FileReport report;
  Preamble preamble;
  MarkedRows marked_rows;
  bool has_header = false;
  bool needs_header = false;  // it put the ends in other columns
  bool has_own_ids = false;   // they mean nothing in another file
  // Throws Error if the whole graph shows that the file was misread.
  std::function<void(const Collected&)> check;

 private:
  Destination& destination_;
  Place place_;
  EdgeIndex edges_ = 0;
  std::uint64_t first_index_ = UINT64_MAX;
  std::uint64_t next_index_ = UINT64_MAX / 2;
  bool mirrored_ = false;
};

// For a format that is read by one thread.
class SerialBatches {
 public:
  explicit SerialBatches(Reading& reading) : reading_(reading) {}

  void add(NodeId source, NodeId target, std::optional<double> weight = {}) {
    edges_.add({source, target});
    edges_.weigh(weight);
    if (edges_.size() >= kBatch) flush();
  }
  void add(std::string_view source, std::string_view target, std::optional<double> weight = {});
  // For a format that gives each edge's direction.
  template <class Label>
  void add_either(Label source, Label target, bool both_ways, std::optional<double> weight) {
    both_ways = both_ways && !reading_.options().undirected;  // which adds all opposites
    add(source, target, weight);
    if (both_ways && source != target) add(target, source, weight);
    undirected_ += both_ways ? 1 : 0;
    ++directions_;
  }
  template <class... Label>
  void declare(Label... label) {
    nodes_.add(label...);
    if (nodes_.size() >= kBatch) flush();
  }

  // Also at the end.
  void flush();

 private:
  static constexpr std::size_t kBatch = 1 << 16;

  Reading& reading_;
  EdgeBatch edges_;
  NodeBatch nodes_;
  std::uint64_t undirected_ = 0;
  std::uint64_t directions_ = 0;
};

}  // namespace pr_gpu
