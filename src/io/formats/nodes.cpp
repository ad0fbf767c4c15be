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
  std::string heading;
  bool numeric = false;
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

NodeStyle find_style(std::span<const std::string_view> lines) {
  NodeStyle style;
  if (lines.empty()) return style;
  Row row;
  const auto is_id = [&](std::string_view line, Separator separator, std::size_t column) {
    row.split(without_mark(line), separator);
    return column < row.fields.size() && all_digits(row.fields[column].unquoted());
  };
  // Blanks, commas and the like may be part of a label, unless they cut every row or follow numbers.
  for (const Separator separator :
       {Separator::kBlanks, Separator::kComma, Separator::kSemicolon, Separator::kBar, Separator::kTab}) {
    const auto is_cut = [&](std::string_view line) {
      return row.split(trimmed(line), separator), row.columns > 1;
    };
    const bool follows_numbers =
        std::ranges::all_of(lines.subspan(lines.size() > 1 ? 1 : 0),
                            [&](std::string_view line) { return is_id(line, separator, 0); });
    const bool may_cut_words =
        separator != Separator::kBlanks &&
        !std::ranges::all_of(lines, [&](std::string_view line) { return is_id(line, style.separator, 0); });
    if (follows_numbers || separator == Separator::kTab ? std::ranges::any_of(lines, is_cut)
                                                        : may_cut_words && std::ranges::all_of(lines, is_cut))
      style.separator = separator;
  }

  Row header;
  header.split(without_mark(lines[0]), style.separator);
  const bool has_numbers = std::ranges::any_of(header.fields, all_digits, &Field::raw);
  const std::optional<std::size_t> named = has_numbers ? std::nullopt : find_column(header, kIdHeadings);
  // Web Data Commons puts a name first, and the number of its row after it.
  std::optional<std::uint64_t> next = parse_number<std::uint64_t>(header[1]);
  const auto counts_on = [&](std::string_view line) {
    return !is_id(line, style.separator, 0) && parse_number<std::uint64_t>(row[1]) == (*next)++;
  };
  const bool id_is_second = next && lines.size() > 1 && std::ranges::all_of(lines, counts_on);
  style.id_column = named.value_or(id_is_second ? 1 : 0);
  const auto has_id = [&](std::string_view line) { return is_id(line, style.separator, style.id_column); };
  style.numeric = std::ranges::all_of(lines.subspan(1), has_id) && (lines.size() > 1 || has_id(lines[0]));
  if (named || (style.numeric && !has_id(lines[0]))) style.heading = trimmed(lines[0]);
  if (style.numeric)
    style.name_column =
        style.heading.empty() ? 1 - style.id_column : find_column(header, kNameHeadings, style.id_column);
  return style;
}

}  // namespace

void read_nodes(Source& source, Reading& reading) {
  const NodeStyle style = find_style(Sample(source, {}).rows);
  const bool is_csv = style.separator == Separator::kComma || style.separator == Separator::kSemicolon;
  const LineRules rules{kLongestLine, is_csv ? static_cast<char>(style.separator) : '\0'};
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
      if (is_blank_row(content) || content == style.heading ||
          (marks_are_labels ? is_comment(content) : is_marked(content)))
        continue;
      refuse_binary(line);
      row.split(without_mark(line), style.separator);
      if (row[style.id_column].empty() || row[style.id_column] == "\"\"" ||
          (is_csv && std::ranges::any_of(row.fields, &Field::open_quote))) {
        throw BadLine{line, "has no node, or a quote that it does not close; correct it"};
      }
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
  if (!style.heading.empty()) reading.report.notes.emplace_back("with a header");
}

}  // namespace pr_gpu
