// Where a collector's runs go when they outgrow the memory, and how their nodes are then numbered. The labels
// that a dictionary held between two spills are an *epoch*; merging the sorted epochs numbers them all.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "graph/row_merger.h"
#include "graph/run.h"
#include "graph/value_set.h"

namespace pr_gpu {

class Spill {
 public:
  // The runs by label that follow have positions among these for their ends.
  void begin_epoch(const Labels& sorted);
  void add(const Run& run);

  bool has_text(std::string_view label) const;

  // Takes out those by value, a few at a time. They last until `visit` returns, which may add runs.
  void take_runs_by_value(const std::function<void(std::span<Run>)>& visit);

  // One of these follows the last run. The first is for runs that are all by value.
  void number_by_value(std::uint32_t largest);
  void number_by_label();

  const StoredLabels& labels() const { return labels_; }

  // Numbered runs, some at a time. After a last pass they are gone.
  void for_each_piece(bool is_last, const std::function<void(RunPiece&)>& visit) const;

 private:
  struct Record {
    Place place;
    std::uint64_t first_edge;
    std::uint64_t first_weight;
    std::uint64_t first_name;
    std::uint32_t edges;
    std::uint32_t names;
    std::uint32_t epoch;
    bool by_value;
    bool declares;
    bool is_weighted;
  };

  void load_pieces(std::span<const Record> records, bool is_last,
                   const std::function<void(RunPiece&, std::uint32_t epoch)>& visit) const;

  std::vector<Record> records_;
  DiskArray<Edge> edges_ = DiskArray<Edge>::scratch();
  DiskArray<double> weights_ = DiskArray<double>::scratch();
  StoredLabels names_ = StoredLabels::scratch();
  std::optional<RowMerger> epochs_ = RowMerger();
  std::vector<std::uint64_t> epoch_starts_ = {0};

  StoredLabels labels_ = StoredLabels::scratch();
  std::optional<ValueSet> values_;
  DiskArray<NodeId> node_of_row_;  // of the epochs
};

}  // namespace pr_gpu
