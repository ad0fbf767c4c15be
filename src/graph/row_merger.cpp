#include "graph/row_merger.h"

#include <algorithm>
#include <queue>
#include <utility>

#include "support/limits.h"

namespace pr_gpu {
namespace {

struct RunCursor {
  std::uint64_t next;  // the first row that is not loaded
  std::uint64_t end;
  Buffer<KeyedNode> items{};
  Labels labels{};
  std::size_t at = 0;
};

}  // namespace

void RowMerger::add_run(std::size_t rows, const std::function<Row(std::size_t)>& row_at) {
  constexpr std::size_t kRowsPerTask = 1 << 12;
  Appender<KeyedNode> items(items_);
  LabelAppender labels(labels_);
  // The labels lie in no order, so all threads fetch them.
  PerThread<std::vector<Row>> parts;
  parallel_in_order(
      ceil_div(rows, kRowsPerTask),
      [&](std::size_t task) {
        std::vector<Row>& part = parts.local();
        part.clear();
        for (std::size_t i = task * kRowsPerTask; i < std::min(rows, (task + 1) * kRowsPerTask); ++i)
          __builtin_prefetch(part.emplace_back(row_at(i)).label.data());
      },
      [&](std::size_t) {
        for (const Row& row : parts.local()) {
          items.push_back(row.item);
          labels.push_back(row.label);
        }
      });
  items.flush();
  labels.flush();
  starts_.push_back(starts_.back() + rows);
}

bool RowMerger::contains(std::uint64_t key, std::string_view label) const {
  const std::pair wanted(key, std::string(label));
  const auto row = [&](std::uint64_t index) { return std::pair(items_[index].key, labels_[index]); };
  for (std::size_t run = 0; run + 1 < starts_.size(); ++run) {
    const std::uint64_t found = first_where_not(starts_[run], starts_[run + 1],
                                                [&](std::uint64_t index) { return row(index) < wanted; });
    if (found < starts_[run + 1] && row(found) == wanted) return true;
  }
  return false;
}

void RowMerger::merge(const std::function<bool(const Row&)>& visit) const {
  std::vector<RunCursor> cursors;
  for (std::size_t run = 0; run + 1 < starts_.size(); ++run)
    cursors.push_back({starts_[run], starts_[run + 1]});
  const std::uint64_t bytes = std::clamp<std::uint64_t>(memory_left() / 8 / starts_.size(), 1 << 10, 1 << 20);

  using Head = std::pair<Row, RunCursor*>;
  const auto is_later = [](const Head& a, const Head& b) {
    return std::pair(a.first.item.key, a.first.label) > std::pair(b.first.item.key, b.first.label);
  };
  std::priority_queue<Head, std::vector<Head>, decltype(is_later)> heads;
  const auto advance = [&](RunCursor& cursor) {
    if (++cursor.at >= cursor.items.size()) {
      if (cursor.next == cursor.end) return;
      cursor.labels = labels_.load(cursor.next, cursor.end, bytes);
      cursor.items = items_.load(cursor.next, cursor.labels.size());
      cursor.next += cursor.items.size();
      cursor.at = 0;
    }
    heads.emplace(Row{cursor.items[cursor.at], cursor.labels[cursor.at]}, &cursor);
  };
  for (RunCursor& cursor : cursors) advance(cursor);
  while (!heads.empty() && visit(heads.top().first)) {
    RunCursor& cursor = *heads.top().second;
    heads.pop();
    advance(cursor);
  }
}

}  // namespace pr_gpu
