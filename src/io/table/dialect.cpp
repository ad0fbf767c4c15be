#include "io/table/dialect.h"

#include <strings.h>

#include <algorithm>
#include <set>
#include <utility>

#include "io/table/weight_column.h"
#include "io/weights.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

// Whether the row was cut in the wrong places: "1 2 0,5" or "a b {'x': 1, 'y': 2}" at commas, "a, b" at
// blanks.
bool is_miscut(const Row& row, Separator separator) {
  const std::string_view first = row.fields[0].raw;
  const std::string_view second = row.fields[1].raw;
  if (separator == Separator::kBlanks) {
    return first.ends_with(',') || first.ends_with(';') || second.starts_with(',') || second.starts_with(';');
  }
  if ((separator == Separator::kSemicolon || separator == Separator::kBar) && !row.fields[0].quoted &&
      std::ranges::count(first, ',') > 1)
    return true;
  const std::size_t blank = first.find(' ');
  if (blank == std::string_view::npos || row.fields[0].quoted) return false;
  const std::string_view rest = trimmed(first.substr(blank));
  if (all_digits(first.substr(0, blank)) && all_digits(rest.substr(0, rest.find(' ')))) return true;
  if (separator == Separator::kTab) return false;
  const std::size_t last = rest.rfind(' ');
  return rest.find(" {") != std::string_view::npos || rest.find(" [") != std::string_view::npos ||
         rest.find(" # ") != std::string_view::npos ||
         (last != std::string_view::npos && all_digits(rest.substr(last + 1)) && all_digits(second));
}

// How many rows the separator cuts into an edge, and how many of those are borne out: by two numbers, by a
// target that is another row's source, or all of them by a header.
struct Evidence {
  std::size_t cut = 0;
  std::size_t borne_out = 0;

  Evidence(std::span<const std::string_view> sample, Separator separator, const ReadOptions& options) {
    std::vector<Row> rows(sample.size());
    std::set<std::string_view> sources;
    for (std::size_t i = 0; i < sample.size(); ++i) rows[i].split(without_mark(sample[i]), separator);
    const bool header = has_named_header(rows, options.columns);
    const bool first_is_an_end = !header && options.columns.empty();
    const bool is_declared = header && separator != Separator::kBlanks;
    const auto spans_lines = [](const Row& row) {
      return std::ranges::any_of(row.fields, &Field::open_quote);
    };
    if (is_declared && std::ranges::any_of(rows, spans_lines)) {
      cut = borne_out = rows.size();
      return;
    }
    std::erase_if(rows, [&](const Row& row) {
      return row.fields.size() < 2 || (first_is_an_end && row[0].empty()) ||
             (!is_declared && is_miscut(row, separator));
    });
    for (const Row& row : rows) sources.insert(row.fields[0].raw);
    cut = rows.size();
    borne_out = std::ranges::count_if(rows, [&](const Row& row) {
      const std::string_view source = row.fields[0].raw;
      const std::string_view target = row.fields[1].raw;
      return header || (target != source && sources.contains(target)) ||
             (all_digits(source) && all_digits(target));
    });
  }
};

// Where blanks separate, a field that starts with # after both ends starts a comment.
void split_before_comment(std::string_view line, Separator separator, Row& row) {
  row.split(line, separator);
  if (separator != Separator::kBlanks && separator != Separator::kAny) return;
  for (std::size_t column = 2; column < row.fields.size(); ++column) {
    if (row.fields[column].raw.starts_with('#')) row.fields.resize(column);
  }
}

// Elsewhere " #" may be part of a label, so it starts a comment only after a row of numbers.
std::string_view before_comment(std::string_view line) {
  if (line.find('#') == std::string_view::npos) return line;
  const std::size_t text = line.find_first_not_of("0123456789 \t,;");
  const bool comment =
      text != std::string_view::npos && text > 1 && line[text] == '#' && line[text - 1] == ' ' &&
      all_digits(trimmed(line.substr(0, text).substr(line.find_last_of("\t,;", text) + 1))) &&
      holds_any(line.substr(0, text), "\t,;");
  return comment ? line.substr(0, text) : line;
}

void describe_labels(std::span<const std::string_view> sample, Dialect& dialect) {
  bool numeric = true;
  bool single_words = true;
  bool text_is_quoted = true;
  bool any_quoted = false;
  bool has_width = false;
  bool three_columns = dialect.separator != Separator::kBlanks;
  bool third_is_optional = false;
  Row row;
  for (const std::string_view line : sample) {
    if (dialect.is_heading(line) || !dialect.split(line, row)) continue;
    if (dialect.separator == Separator::kBlanks && is_miscut(row, dialect.separator)) continue;

    if (!std::exchange(has_width, true)) {
      dialect.width = row.fields.size();
      dialect.columns = row.columns;
    }
    three_columns = three_columns && row.columns == 3;
    third_is_optional = third_is_optional || row.fields.size() == 2;
    dialect.is_table = dialect.is_table || Dialect::has_attribute(row);
    for (const Field& field : {row.fields[dialect.ends.source], row.fields[dialect.ends.target]}) {
      numeric = numeric && all_digits(field.raw);
      single_words = single_words && (field.quoted || !holds_any(field.raw, " \t,;"));
      text_is_quoted = text_is_quoted && (field.quoted || all_digits(field.raw));
      any_quoted = any_quoted || field.quoted;
    }
  }
  dialect.is_table = dialect.is_table || (three_columns && third_is_optional);
  dialect.numeric = numeric && has_width;
  dialect.single_words = single_words;
  dialect.quotes_text = dialect.line_rules().separator != 0 || (any_quoted && text_is_quoted);
}

// R's write.table() starts each row with its number, and has no name for that column.
bool has_row_names(std::span<const std::string_view> sample, const Header& header, Separator separator) {
  Row row;
  row.split(without_mark(sample[header.row]), separator);
  const std::size_t names = row.columns;
  const auto rows = sample.subspan(header.row + 1);
  std::set<std::string_view> quoted;
  std::size_t numbered = 0;
  for (const std::string_view line : rows) {
    row.split(line, separator);
    if (row.fields.size() != names + 1) return false;
    if (row.fields[0].quoted && all_digits(row.fields[0].inside_quotes())) quoted.insert(row[0]);
    numbered += row[0] == std::to_string(numbered + 1) ? 1 : 0;
  }
  if (numbered < 3 || numbered < rows.size()) return !rows.empty() && quoted.size() == rows.size();
  throw BadLine{rows[0],
                "has one field more than its header, and may start with its own number; give --columns 2,3, "
                "or --columns 1,2 if that is its source"};
}

}  // namespace

std::string_view Dialect::weight_text(std::string_view line, const Row& row) const {
  if (weight_column) return row[*weight_column];
  return holds_any(line, "{") ? dict_value(line, weight_key).value_or("1") : "";
}

Row Dialect::column_names() const {
  Row names;
  names.split(header, separator);
  const std::size_t unnamed = has_row_names ? 1 : 0;
  names.fields.insert(names.fields.begin(), unnamed, Field{});
  names.columns += unnamed;
  return names;
}

LineRules Dialect::line_rules() const {
  const bool is_csv = separator == Separator::kComma || separator == Separator::kSemicolon;
  return {kLongestLine, is_csv || is_own ? static_cast<char>(separator) : '\0'};
}

bool Dialect::split(std::string_view line, Row& row) const {
  line = without_mark(line);
  const auto has_ends = [&] {
    const auto holds = [&](std::size_t column) { return !row[column].empty() && row[column] != "\"\""; };
    return holds(ends.source) && holds(ends.target);
  };
  const bool blanks = separator == Separator::kBlanks;
  split_before_comment(blanks || is_own ? line : before_comment(line), separator, row);
  if (!single_words || (!blanks && row.columns > 1)) return has_ends();
  if (has_ends() && !is_miscut(row, separator)) return true;
  split_before_comment(line, Separator::kAny, row);
  return row.fields.size() == width && has_ends() &&
         (!numeric || (all_digits(row[ends.source]) && all_digits(row[ends.target])));
}

bool Dialect::unquotes(const Field& field) const {
  if (!field.quoted) return false;
  const std::string_view inside = field.inside_quotes();
  return quotes_text || is_marked(inside) || holds_any(inside, "\"\t") ||
         inside.find(static_cast<char>(separator)) != std::string_view::npos;
}

bool Dialect::is_heading(std::string_view line) const {
  return !headings.empty() && std::ranges::count(headings, trimmed(line)) > 0;
}

bool Dialect::has_attribute(const Row& row) {
  if (row.fields.size() < 3) return false;
  const std::string_view third = row.fields[2].raw;
  if (all_digits(row.fields[0].raw) && all_digits(row.fields[1].raw))
    return !all_digits(third) && third != "-1";
  return third.empty() || third.starts_with('{') || parse_number<double>(third).has_value();
}

bool is_undirected_type(std::string_view type) {
  const auto is = [&](std::string_view word) {
    return type.size() == word.size() && strncasecmp(type.data(), word.data(), word.size()) == 0;
  };
  return is("undirected") || is("mutual");
}

// The first, in the order of how seldom labels hold them, that cuts at least half of the rows; unless a later
// one is borne out far better, as when the first occurs within a further column.
Separator find_separator(std::span<const std::string_view> sample, const ReadOptions& options) {
  std::optional<Separator> chosen;
  std::size_t to_beat = 0;
  for (const Separator separator :
       {Separator::kTab, Separator::kBar, Separator::kSemicolon, Separator::kComma, Separator::kBlanks}) {
    const Evidence evidence(sample, separator, options);
    if (2 * evidence.cut < sample.size() || (chosen && evidence.borne_out <= to_beat)) continue;
    chosen = separator;
    to_beat = std::max(2 * evidence.borne_out, sample.size() / 4);
  }
  return chosen.value_or(Separator::kBlanks);
}

Dialect find_dialect(std::span<const std::string_view> sample, Separator separator,
                     const ReadOptions& options) {
  Dialect dialect;
  dialect.separator = separator;
  dialect.ends = given_ends(options.columns).value_or(Ends{});
  dialect.is_table = dialect.is_settled = !options.columns.empty();
  std::optional<Header> header = find_header(sample, separator, options.columns, options.skip);
  if (!header) header = header_above_weights(sample, separator, dialect.ends, options);
  if (header) {
    for (const std::string_view line : sample.first(header->row + 1))
      dialect.headings.emplace_back(trimmed(line));
    dialect.header = without_mark(sample[header->row]);
    dialect.has_row_names = !given_ends(options.columns) && has_row_names(sample, *header, separator);
    const std::size_t shift = dialect.has_row_names ? 1 : 0;
    dialect.ends = {header->ends.source + shift, header->ends.target + shift};
  }
  describe_labels(sample, dialect);
  if (!header) return dialect;

  const Row names = dialect.column_names();
  // Other words may be a title, however many there are.
  if (!header->names_ends && names.columns != dialect.columns) return dialect;
  dialect.columns = names.columns;
  dialect.is_table = dialect.is_table || names.fields.size() > 2;
  dialect.is_settled = dialect.is_settled || (header->names_ends && names.fields.size() > 2);
  for (std::size_t column = 0; column < names.fields.size(); ++column) {
    const std::string name = column_name(names[column]);
    if (name == "type" && !options.undirected && column != dialect.ends.source &&
        column != dialect.ends.target)
      dialect.type_column = column;
    dialect.has_weights = dialect.has_weights || name == "weight";
  }
  return dialect;
}

Dialect own_dialect(std::string_view format) {
  Dialect dialect;
  dialect.separator = format == "csv" ? Separator::kComma : Separator::kTab;
  if (format == "csv") dialect.headings = {"source,target", "source,target,weight"};
  dialect.is_own = dialect.is_settled = dialect.quotes_text = true;
  return dialect;
}

}  // namespace pr_gpu
