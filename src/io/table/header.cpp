#include "io/table/header.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "io/lines.h"
#include "io/weights.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

constexpr std::size_t kMostTitleRows = 8;
constexpr std::size_t kConvincingRows = 8;
constexpr std::size_t kMostNamedColumns = 256;

// The first that a header has is taken. A crawler's export has a Destination, and a Target that is HTML's.
constexpr std::array<std::string_view, 6> kSourceNames = {"source", "src",    "from",
                                                          "origin", "citing", "referring"};
constexpr std::array<std::string_view, 7> kTargetNames = {"destination", "target", "dest", "dst",
                                                          "tgt",         "to",     "cited"};

// These could as well be labels, so they count only where no other row has them.
constexpr std::array<std::array<std::string_view, 2>, 12> kWeakPairs = {{{"parent", "child"},
                                                                         {"follower", "followee"},
                                                                         {"follower", "followed"},
                                                                         {"sender", "receiver"},
                                                                         {"sender", "recipient"},
                                                                         {"caller", "callee"},
                                                                         {"subject", "object"},
                                                                         {"prev", "curr"},
                                                                         {"node1", "node2"},
                                                                         {"nodea", "nodeb"},
                                                                         {"id1", "id2"},
                                                                         {"vertex1", "vertex2"}}};

std::string letters_of(std::string_view field) {
  std::string name = lower_case(field);
  std::erase_if(name, [](unsigned char c) { return std::isalnum(c) == 0 && c < 0x80; });
  return name;
}

std::vector<std::string> names_in(const Row& row) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(row.fields.size(), kMostNamedColumns); ++i)
    names.push_back(column_name(row[i].substr(0, 64)));
  return names;
}

std::optional<std::size_t> find_column(const std::vector<std::string>& names,
                                       std::span<const std::string_view> wanted) {
  for (const std::string_view name : wanted) {
    if (const auto found = std::ranges::find(names, name); found != names.end()) return found - names.begin();
  }
  return std::nullopt;
}

// One of kWeakPairs, or names that differ by such words alone: "page_id_from" and "page_id_to".
std::optional<Ends> likely_ends(const Row& row) {
  const std::vector<std::string> names = names_in(row);
  const auto find_pair = [&](std::string_view from, std::string_view to) -> std::optional<Ends> {
    const auto source = find_column(names, std::array{from});
    const auto target = find_column(names, std::array{to});
    return source && target ? std::optional(Ends{*source, *target}) : std::nullopt;
  };
  for (const auto& [from, to] : kWeakPairs) {
    if (const auto ends = find_pair(from, to)) return ends;
  }
  if (row.fields.size() > 2 && holds_any(row[0], ":_")) {
    if (const auto ends = find_pair("start", "end")) return ends;  // Neo4j's :START_ID and :END_ID
  }
  for (const std::string& name : names) {
    for (const std::string_view from : kSourceNames) {
      if (!name.starts_with(from) && !name.ends_with(from)) continue;
      for (const std::string_view to : kTargetNames) {
        if (const auto ends =
                find_pair(name, std::string(name).replace(
                                    name.starts_with(from) ? 0 : name.size() - from.size(), from.size(), to)))
          return ends;
      }
    }
  }
  return std::nullopt;
}

bool is_word(std::string_view field) {
  return std::ranges::any_of(field, [](unsigned char c) { return std::isalpha(c) != 0 || c >= 0x80; }) &&
         !parse_number<double>(field);
}

class TopRows {
 public:
  TopRows(std::span<const std::string_view> lines, Separator separator) : lines_(lines), rows_(lines.size()) {
    for (std::size_t i = 0; i < lines.size(); ++i) rows_[i].split(without_mark(lines[i]), separator);
  }

  std::size_t candidates() const { return std::min(rows_.size(), kMostTitleRows + 1); }

  std::optional<Header> given_header(std::span<const std::string> columns) const {
    for (std::size_t index = 0; index < candidates(); ++index) {
      if (const std::optional<Ends> ends = given_ends(columns, rows_[index]))
        return Header{index, *ends, true};
    }
    throw BadLine{lines_[0], fmt::format("is no header with the columns {} and {}; correct --columns, or "
                                         "give --skip N if a header follows",
                                         excerpt(columns[0]), excerpt(columns[1]))};
  }

  std::optional<Header> named_header(std::size_t index) const {
    const Row& row = rows_[index];
    if (const std::optional<Ends> ends = known_ends(row)) {
      // Above a real table it is a header even so, since any word may be a label.
      const bool could_be_edge = index > 0 || (row.fields.size() == 2 && rows_.size() <= kConvincingRows);
      if (could_be_edge && recurs(index, *ends)) return std::nullopt;
      return below_titles({index, *ends, true});
    }
    const std::optional<Ends> ends = index == 0 ? likely_ends(row) : std::nullopt;
    if (!ends || recurs(index, *ends)) return std::nullopt;
    // "node1 node2" may stand above "node3 node4".
    const std::string stem = letters_of(row[ends->source].substr(0, row[ends->source].size() - 1));
    const bool is_like_others = any_other_row(
        index, [&](const Row& other) { return letters_of(other[ends->source]).starts_with(stem); });
    return is_like_others ? std::nullopt : std::optional(Header{index, *ends, true});
  }

  // `skipped` lines were dropped from the file's top, if the user has spoken of them.
  std::optional<Header> words_above_numbers(Ends ends, std::optional<std::uint64_t> skipped) const {
    const auto has_text = [&](const Row& row) {
      const auto is_number = [&](std::size_t column) {
        return column < row.fields.size() && all_digits(row.fields[column].unquoted());
      };
      return !is_number(ends.source) || !is_number(ends.target);
    };
    const std::size_t text_rows = std::ranges::find_if_not(rows_, has_text) - rows_.begin();
    if (text_rows == 0 || text_rows > kMostTitleRows + 1 || text_rows == rows_.size()) return std::nullopt;
    for (std::size_t i = text_rows; i < rows_.size(); ++i) {
      const bool has_both = !rows_[i][ends.source].empty() && !rows_[i][ends.target].empty();
      if (has_both && has_text(rows_[i]) && trimmed(lines_[i]) != trimmed(lines_[text_rows - 1]))
        return std::nullopt;
    }
    const auto has_words = [&](const Row& row) {
      return is_word(row[ends.source]) && is_word(row[ends.target]);
    };
    const std::size_t first = std::ranges::find_if(rows_, has_words) - rows_.begin();
    if (first >= text_rows) {
      if (skipped || !is_word(rows_[0][ends.source]) ||
          rows_[0].fields.size() <= rows_[text_rows].fields.size())
        return std::nullopt;
      throw BadLine{lines_[0],
                    "is unlike the rows below it; give --skip N to drop the first N lines, or --skip 0 if it "
                    "is an edge"};
    }
    if (any_other_row(first, [&](const Row& row) { return row[ends.source] == rows_[first][ends.target]; }))
      return std::nullopt;
    if (rows_.size() - text_rows >= kConvincingRows && first + 1 == text_rows)
      return Header{first, ends, false};
    if (skipped) return std::nullopt;
    throw BadLine{
        lines_[first],
        "may be a header or an edge; give --skip N to drop the first N lines, or --skip 0 if it is an edge"};
  }

  void refuse_half_named() const {
    const std::vector<std::string> names = names_in(rows_[0]);
    const std::optional<std::size_t> column =
        find_column(names, std::array<std::string_view, 3>{"source", "target", "destination"});
    if (!column || (*column < 2 && std::ranges::count(names, "weight") == 0) || rows_.size() < 2 ||
        any_other_row(0, [&](const Row& other) { return other[*column] == rows_[0][*column]; }))
      return;
    throw BadLine{lines_[0],
                  "names only one end of the edges; give --columns A,B, or --skip 0 if it is an edge"};
  }

  // "user,friend,since" above "ann,bob,2019".
  std::optional<Header> word_above_attribute(Ends ends) const {
    const Row& row = rows_[0];
    if (rows_.size() < 3 || !is_word(row[ends.source]) || !is_word(row[ends.target]) || recurs(0, ends))
      return std::nullopt;
    for (std::size_t column = 0; column < std::min(row.fields.size(), kMostNamedColumns); ++column) {
      const auto has_text = [&](const Row& other) { return !parse_number<double>(other[column]); };
      if (column != ends.source && column != ends.target && is_word(row[column]) &&
          !any_other_row(0, has_text))
        return Header{0, ends, false};
    }
    return std::nullopt;
  }

 private:
  // Whether another row has one of this one's ends.
  bool recurs(std::size_t index, Ends ends) const {
    const auto is_end = [&](std::string_view label) {
      return !label.empty() && (label == rows_[index][ends.source] || label == rows_[index][ends.target]);
    };
    return any_other_row(
        index, [&](const Row& other) { return is_end(other[ends.source]) || is_end(other[ends.target]); });
  }

  Header below_titles(const Header& header) const {
    for (std::size_t title = 0; title < header.row; ++title) {
      const Row& row = rows_[title];
      if (row.fields.size() != rows_[header.row].fields.size()) continue;
      if (!recurs(title, header.ends) && is_word(row[header.ends.source])) continue;
      throw BadLine{lines_[title],
                    "stands above the header, and may be an edge; give --skip N to drop the first N lines"};
    }
    return header;
  }

  // Files that were joined repeat their header.
  template <class Test>
  bool any_other_row(std::size_t index, Test test) const {
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (trimmed(lines_[i]) != trimmed(lines_[index]) && test(rows_[i])) return true;
    }
    return false;
  }

  std::span<const std::string_view> lines_;
  std::vector<Row> rows_;
};

}  // namespace

std::string column_name(std::string_view field) {
  std::string name = letters_of(field);
  for (const std::string_view noun : {"id", "url", "name", "node", "vertex", "page"}) {
    if (name.ends_with(noun)) name.resize(name.size() - noun.size());
  }
  return name;
}

std::optional<Ends> known_ends(const Row& row) {
  const std::vector<std::string> names = names_in(row);
  const std::optional<std::size_t> source = find_column(names, kSourceNames);
  const std::optional<std::size_t> target = find_column(names, kTargetNames);
  return source && target ? std::optional(Ends{*source, *target}) : std::nullopt;
}

std::optional<std::size_t> given_column(const std::string& column, const Row& row) {
  if (const std::optional<std::size_t> number = numbered_column(column)) return number;
  auto found = std::ranges::find(row.fields, column, &Field::unquoted);
  if (found == row.fields.end()) {
    found = std::ranges::find(row.fields, lower_case(column),
                              [](const Field& field) { return lower_case(field.unquoted()); });
  }
  return found == row.fields.end() ? std::nullopt : std::optional<std::size_t>(found - row.fields.begin());
}

std::optional<Ends> given_ends(std::span<const std::string> columns, const Row& row) {
  if (columns.empty()) return std::nullopt;
  const std::optional<std::size_t> source = given_column(columns[0], row);
  const std::optional<std::size_t> target = given_column(columns[1], row);
  return source && target ? std::optional(Ends{*source, *target}) : std::nullopt;
}

std::optional<Ends> commented_ends(std::string_view comment, std::string_view first_line, Separator separator,
                                   std::span<const std::string> columns) {
  Row first;
  Row names;
  first.split(first_line, separator);
  if (given_ends(columns) || (columns.empty() ? known_ends(first) : given_ends(columns, first)))
    return std::nullopt;
  for (const Separator between : {separator, Separator::kAny}) {
    names.split(trimmed(comment.substr(std::min(comment.size(), comment.find_first_not_of("#%")))), between);
    if (names.columns != first.columns) continue;
    if (!columns.empty()) return given_ends(columns, names);
    // "from here to there" is prose.
    const std::optional<Ends> ends = known_ends(names);
    return ends && names[ends->target] == "to" && !holds_any(comment, "\t,;|") ? std::nullopt : ends;
  }
  return std::nullopt;
}

bool has_named_header(std::span<const Row> rows, std::span<const std::string> columns) {
  const bool by_name = !columns.empty() && !given_ends(columns);
  return std::ranges::any_of(rows.first(std::min(rows.size(), kMostTitleRows + 1)), [&](const Row& row) {
    return (by_name ? given_ends(columns, row) : known_ends(row)).has_value();
  });
}

std::optional<Header> find_header(std::span<const std::string_view> sample, Separator separator,
                                  std::span<const std::string> columns, std::optional<std::uint64_t> skip) {
  const TopRows rows(sample, separator);
  const std::optional<Ends> numbered = given_ends(columns);
  if (!columns.empty() && !numbered) return rows.given_header(columns);
  for (std::size_t index = 0; index < rows.candidates(); ++index) {
    if (const std::optional<Header> header = rows.named_header(index))
      return Header{index, numbered.value_or(header->ends), true};
  }
  if (skip == 0U) return std::nullopt;
  if (!numbered) rows.refuse_half_named();
  const std::optional<Header> header = rows.word_above_attribute(numbered.value_or(Ends{}));
  return header ? header : rows.words_above_numbers(numbered.value_or(Ends{}), skip);
}

}  // namespace pr_gpu
