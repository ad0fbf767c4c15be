// The external sort of whatever has labels: runs that were sorted in memory wait on disk, and are merged.
// Rows are in the order of their keys, and then of their labels' bytes.
#pragma once

#include <functional>
#include <vector>

#include "graph/sorting.h"
#include "graph/stored_labels.h"

namespace pr_gpu {

class RowMerger {
 public:
  struct Row {
    KeyedNode item;
    std::string_view label;
  };

  // row_at is called from many threads.
  void add_run(std::size_t rows, const std::function<Row(std::size_t)>& row_at);

  std::uint64_t rows() const { return items_.size(); }
  bool contains(std::uint64_t key, std::string_view label) const;

  // Until `visit` returns false. It takes a quarter of the memory that is left.
  void merge(const std::function<bool(const Row&)>& visit) const;

 private:
  DiskArray<KeyedNode> items_ = DiskArray<KeyedNode>::scratch();
  StoredLabels labels_ = StoredLabels::scratch();
  std::vector<std::uint64_t> starts_ = {0};  // of the runs
};

}  // namespace pr_gpu
