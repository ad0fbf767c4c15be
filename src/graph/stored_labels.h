// Labels on disk.
#pragma once

#include <string>

#include "pr_gpu/label_table.h"
#include "support/disk_array.h"

namespace pr_gpu {

class StoredLabels {
 public:
  static StoredLabels scratch();
  // What to load at a time in a pass over all of them.
  static std::uint64_t piece_bytes();

  std::uint64_t size() const { return starts.size() - 1; }
  std::string operator[](std::uint64_t index) const { return std::string(load(index, index + 1)[0]); }

  // From `first` on, as many before `end` as take about `most_bytes`, and at least one.
  Labels load(std::uint64_t first, std::uint64_t end, std::uint64_t most_bytes = UINT64_MAX) const;

  // Nodes [first, end), in order.
  void for_each_piece(std::uint64_t first, std::uint64_t end, const LabelTable::PieceVisitor& visit) const;

  // By one thread at a time. Returns the first one's index.
  std::uint64_t append(const Labels& labels);

  DiskArray<std::uint64_t> starts;  // as in Labels
  DiskArray<char> text;
};

// Appends a label at a time.
class LabelAppender {
 public:
  explicit LabelAppender(StoredLabels& labels) : stored_(labels) {}

  void push_back(std::string_view label) {
    held_.push_back(label);
    if (held_.text.size() + 8 * held_.size() >= 1 << 18) flush();
  }
  // Also at the end.
  void flush() { stored_.append(std::exchange(held_, {})); }

 private:
  StoredLabels& stored_;
  Labels held_;
};

}  // namespace pr_gpu
