// A list of nodes: a label on each line, or a numeric id and its name. Further columns are ignored.
#include <algorithm>
#include <array>
#include <atomic>

#include "io/fields.h"
#include "io/formats/formats.h"
#include "io/line_chunks.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

constexpr std::array kIdHeadings = {"id",   "node_id", "nodeid", "vertex_id", "page_id", "index", "idx", "",
                                    "node", "nodes",   "vertex", "name",      "label",   "page",  "url"};
constexpr std::array kNameHeadings = {"label", "name", "title", "url", "page", "host", "domain"};

struct NodeStyle {
  Separator separator = Separator::kTab;
  std::size_t id_column = 0;
  std::optional<std::size_t> name_column;
  std::vector<std::string> headings;  // any title rows, then the header
  bool numeric = false;

  LineRules rules() const {
    return {kLongestLine, separator == Separator::kComma || separator == Separator::kSemicolon
                              ? static_cast<char>(separator)
                              : '\0'};
  }
};

template <class Names>
std::optional<std::size_t> find_column(const Row& header, const Names& names,
                                       std::optional<std::size_t> other_than = {}) {
  for (const std::string_view name : names) {
    for (std::size_t column = 0; column < header.fields.size(); ++column) {
      if (column != other_than && (column == 0 || !name.empty()) &&
          lower_case(header.fields[column].unquoted()) == name)
        return column;
    }
  }
  return std::nullopt;
}

using Lines = std::span<const std::string_view>;

Row cut(std::string_view line, Separator separator) {
  Row row;
  row.split(without_mark(line), separator);
  return row;
}

bool is_number(const Row& row, std::size_t column) {
  return column < row.fields.size() && all_digits(row.fields[column].unquoted());
}

// Blanks, commas and the like may be part of a label, unless they cut every row or follow a number in most.
Separator find_separator(Lines lines) {
  using enum Separator;
  for (const Separator separator : {kTab, kBar, kSemicolon, kComma, kBlanks}) {
    const auto follows_number = [&](std::string_view line) {
      const Row row = cut(line, separator);
      return row.columns > 1 && is_number(row, 0);
    };
    if (3 * std::ranges::count_if(lines, follows_number) >= std::ssize(lines)) return separator;
  }
  for (const Separator separator : {kTab, kBar, kSemicolon, kComma}) {
    const auto is_cut = [&](std::string_view line) { return cut(trimmed(line), separator).columns > 1; };
    if (separator == kTab ? std::ranges::any_of(lines, is_cut) : std::ranges::all_of(lines, is_cut))
      return separator;
  }
  return kTab;
}

NodeStyle find_style(Source& source) {
  constexpr std::size_t kMostHeadings = 9;
  NodeStyle style;
  style.separator = find_separator(Sample(source, {}).rows);
  const Sample sample(source, style.rules());
  std::vector<Row> rows;
  for (const std::string_view line : sample.rows) rows.push_back(cut(line, style.separator));
  if (rows.empty()) return style;

  std::size_t headings = 0;
  for (std::size_t i = 0; i < std::min(rows.size(), kMostHeadings) &&
                          std::ranges::none_of(rows[i].fields, all_digits, &Field::raw);
       ++i) {
    const std::optional<std::size_t> named = find_column(rows[i], kIdHeadings);
    const bool above_ids = i + 1 < rows.size() && is_number(rows[i + 1], named.value_or(0)) &&
                           (named || rows[i + 1].columns > 1);
    if (!above_ids && !(named && i == 0)) continue;
    headings = i + 1;
    style.id_column = named.value_or(0);
  }
  for (std::size_t i = 0; i < headings; ++i) style.headings.emplace_back(trimmed(sample.rows[i]));
  // Web Data Commons puts a name first, and the number of its row after it.
  std::optional<std::uint64_t> next = parse_number<std::uint64_t>(rows[0][1]);
  const auto counts_on = [&](const Row& row) {
    return !is_number(row, 0) && parse_number<std::uint64_t>(row[1]) == (*next)++;
  };
  if (next && rows.size() > 1 && std::ranges::all_of(rows, counts_on)) style.id_column = 1;

  const std::size_t ids =
      std::ranges::count_if(rows, [&](const Row& row) { return is_number(row, style.id_column); });
  style.numeric = 2 * ids > rows.size() - headings;
  if (style.numeric)
    style.name_column =
        headings == 0 ? 1 - style.id_column : find_column(rows[headings - 1], kNameHeadings, style.id_column);
  return style;
}

}  // namespace

void read_nodes(Source& source, Reading& reading) {
  const NodeStyle style = find_style(source);
  const LineRules rules = style.rules();
  const bool marks_are_labels = reading.options().marked_rows_are_data.value_or(!style.numeric);
  PerThread<NodeBatch> batches;
  std::atomic<std::uint64_t> nodes = 0;
  std::atomic<bool> has_names = false;
  parse_in_chunks(source, rules, [&](const Chunk& chunk) {
    NodeBatch& batch = batches.local();
    Row row;
    for (std::string_view text = chunk.text; !text.empty();) {
      const std::string_view line = rules.take(text);
      const std::string_view content = trimmed(line);
      if (is_blank_row(content) || std::ranges::count(style.headings, content) > 0 ||
          (marks_are_labels ? is_comment(content) : is_marked(content)))
        continue;
      refuse_binary(line);
      row.split(without_mark(line), style.separator);
      if (row[style.id_column].empty() || row[style.id_column] == "\"\"" ||
          (rules.separator != 0 && std::ranges::any_of(row.fields, &Field::open_quote))) {
        throw BadLine{line, "has no node, or a quote that it does not close; correct it"};
      }
      if (style.numeric && style.separator != Separator::kTab && !is_number(row, style.id_column))
        throw BadLine{line, "has no numeric id as the other rows do; correct it, or put # before it"};
      std::string name;
      if (const std::size_t column = style.name_column.value_or(SIZE_MAX); column < row.fields.size()) {
        const Field& field = row.fields[column];
        // Blanks end no name.
        name = style.separator == Separator::kBlanks && !field.quoted
                   ? std::string(field.raw.data(), content.end())
                   : field.unquoted();
        if (!has_names) has_names = true;
      }
      batch.add(row.fields[style.id_column].unquoted(), name);
    }
    nodes += batch.size();
    reading.collect(chunk.index, batch);
    return count_line_ends(chunk.text);
  });
  reading.note(nodes, "node", has_names ? " with names" : "");
  if (!style.headings.empty()) reading.report.notes.emplace_back("with a header");
}

}  // namespace pr_gpu
