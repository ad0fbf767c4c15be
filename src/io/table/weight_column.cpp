#include "io/table/weight_column.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/weights.h"
#include "support/text.h"

namespace pr_gpu {

std::optional<Header> header_above_weights(std::span<const std::string_view> sample, Separator separator,
                                           Ends ends, const ReadOptions& options) {
  if (options.weight.empty() || options.skip == 0U || sample.size() < 2) return std::nullopt;
  std::array<Row, 2> rows;
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i].split(without_mark(sample[i]), separator);
  const std::size_t column = given_column(options.weight, rows[0]).value_or(SIZE_MAX);
  const auto is_name = [&](std::size_t at) {
    return !rows[0][at].empty() && !weight_number(rows[0][at], true) &&
           std::ranges::none_of(sample.subspan(1), [&, row = Row()](std::string_view line) mutable {
             row.split(line, separator);
             return row[ends.source] == rows[0][at] || row[ends.target] == rows[0][at];
           });
  };
  const bool is_header = is_name(column) && weight_number(rows[1][column], true) &&
                         (!numbered_column(options.weight) || (is_name(ends.source) && is_name(ends.target)));
  return is_header ? std::optional(Header{0, ends, false}) : std::nullopt;
}

void find_weights(std::span<const std::string_view> sample, std::string_view comment,
                  const std::string& weight, Dialect& dialect) {
  const auto first =
      std::ranges::find_if_not(sample, [&](std::string_view line) { return dialect.is_heading(line); });
  const std::string_view line = first == sample.end() ? sample[0] : *first;
  Row row;
  dialect.split(line, row);
  dialect.is_table = true;
  if (row[2].starts_with('{')) {
    dialect.weight_key = weight == "3" ? "weight" : weight;
    if (std::ranges::any_of(sample, [&](std::string_view other) {
          return dict_value(other, dialect.weight_key).has_value();
        }))
      return;
    throw BadLine{line, fmt::format("has no attribute {}, nor have the rows below it; correct --weight",
                                    excerpt(dialect.weight_key))};
  }
  Row names;
  if (!dialect.headings.empty()) {
    names = dialect.column_names();
  } else {
    names.split(trimmed(comment.substr(std::min(comment.size(), comment.find_first_not_of("#%")))),
                Separator::kAny);
    if (names.fields.size() != row.fields.size()) names = {};
  }
  dialect.weight_column = given_column(weight, names);
  if (!dialect.weight_column) {
    throw BadLine{sample[0],
                  fmt::format("does not name a column {}; correct --weight, or give it the column's number",
                              excerpt(weight))};
  }
  if (dialect.weight_column == dialect.ends.source || dialect.weight_column == dialect.ends.target)
    throw BadLine{line, "has an end of the edge in the column of --weight; give another, or --columns A,B"};

  // The rows say which mark is the decimal one; where they do not, semicolons suggest the comma.
  const auto shows = [&](char mark) {
    return std::ranges::any_of(sample, [&](std::string_view other) {
      const std::string_view text = dialect.split(other, row) ? row[dialect.weight_column.value_or(0)] : "";
      return text.find(mark) != std::string_view::npos && weight_number(text, true) &&
             !may_group_thousands(text, mark);
    });
  };
  dialect.has_decimal_comma = shows(',') || (dialect.separator == Separator::kSemicolon && !shows('.'));
}

}  // namespace pr_gpu
