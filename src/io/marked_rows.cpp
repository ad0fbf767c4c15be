#include "io/marked_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "io/fields.h"
#include "io/reading.h"
#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {

void MarkedRows::add(std::vector<MarkedRow>& rows) {
  if (rows.empty()) return;
  const std::scoped_lock lock(mutex_);
  std::ranges::move(rows, std::back_inserter(rows_));
  rows.clear();
}

std::vector<MarkedRow> MarkedRows::settle(Reading& reading, const EdgeCollector& collector) {
  std::ranges::stable_sort(rows_, {}, &MarkedRow::chunk);
  const auto known = [&](std::string_view label) { return collector.has_text(label); };
  const auto targets = [](const MarkedRow& row) { return std::span(row.labels).subspan(1); };
  const auto is_proven = [&](const MarkedRow& row) {
    return known(row.labels[0]) || std::ranges::any_of(targets(row), [&](const std::string& label) {
             return is_marked(label) && !is_comment(label);
           });
  };
  const bool marks_are_labels = std::ranges::any_of(rows_, is_proven);

  const auto is_data = [&](const MarkedRow& row) {
    if (reading.options().marked_rows_are_data) return *reading.options().marked_rows_are_data;
    if (is_proven(row)) return true;
    const bool joins = std::ranges::any_of(targets(row), known);
    if (marks_are_labels && (joins || (row.tabular && !row.at_top))) return true;
    // An edge that was commented out.
    if (!marks_are_labels && known(std::string_view(row.labels[0]).substr(1))) return false;
    if (joins && row.tabular) return true;
    const bool prose =
        std::ranges::any_of(row.labels, [](const std::string& label) { return holds_any(label, " "); });
    if (!joins && !marks_are_labels && (!row.tabular || row.at_top || prose)) return false;
    throw Error(fmt::format(
        "{}: {} may be a comment or an edge; give --marked-rows data or --marked-rows comments, or put a "
        "space after a comment's {}",
        reading.report.name, excerpt(fmt::to_string(fmt::join(row.labels, " "))), row.labels[0][0]));
  };
  const std::size_t comments = std::erase_if(rows_, [&](const MarkedRow& row) { return !is_data(row); });
  reading.note(comments, "row", " with # or % taken for comments");
  reading.note(rows_.size(), "row", " with # or % taken for data");
  return std::move(rows_);
}

}  // namespace pr_gpu
