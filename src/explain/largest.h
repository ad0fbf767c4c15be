// Keeping the few rows with the most rank out of very many.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace pr_gpu {

// Of rows with equal `rank`, the one that came first is ahead.
template <class Row>
class Largest {
 public:
  explicit Largest(std::size_t most) : most_(most) {}

  void offer(const Row& row) {
    if (row.rank <= floor_) return;
    rows_.push_back(row);
    if (rows_.size() / 2 > most_) trim();
  }

  // In falling order.
  std::vector<Row> take() {
    trim();
    return std::move(rows_);
  }

 private:
  void trim() {
    std::stable_sort(rows_.begin(), rows_.end(), [](const Row& a, const Row& b) { return a.rank > b.rank; });
    if (rows_.size() <= most_) return;
    floor_ = rows_[most_].rank;
    rows_.erase(rows_.begin() + most_, rows_.end());
  }

  std::size_t most_;
  std::vector<Row> rows_;
  double floor_ = -1;
};

}  // namespace pr_gpu
