#include "io/table/lookalikes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "graph/numbering.h"
#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

// With fewer rows, one such sign may be a coincidence.
constexpr std::size_t kBeyondChance = 20;

constexpr std::array<std::string_view, 10> kConnectors = {
    "->", "-->", "=>", "\xE2\x86\x92", "--", "<-", "<->", "-", "|", ":"};

constexpr std::string_view kListProblem =
    "has a list where its target should be; give --input-format adjacency, or --input-format edges if that "
    "is one label";

struct SampleRow {
  std::string_view line;
  Row row;
};

class Rows {
 public:
  Rows(std::span<const std::string_view> sample, const Dialect& dialect) : dialect_(dialect) {
    for (const std::string_view line : sample) {
      Row row;
      if (dialect.is_heading(line) || !dialect.split(line, row)) continue;
      sources_.insert(row[dialect.ends.source]);
      targets_.insert(row[dialect.ends.target]);
      rows_.push_back({line, std::move(row)});
    }
  }

  const std::vector<SampleRow>& all() const { return rows_; }

  void refuse_drawings() const {
    const auto is_connector = [](std::string_view field) {
      return std::ranges::count(kConnectors, field) > 0;
    };
    const auto is_tuple = [](std::string_view line) {
      line = trimmed(line.substr(0, line.find_last_not_of(", \t") + 1));
      return line.size() > 2 && (line[0] == '(' || line[0] == '[') &&
             line.find_first_of(")]") >= line.size() - 2 && holds_any(line.substr(line.size() - 1), ")]");
    };
    if (std::ranges::all_of(rows_, is_tuple, &SampleRow::line)) {
      throw BadLine{
          rows_[0].line,
          "is in brackets; take them away, or give --input-format edges if they are part of the labels"};
    }
    for (const auto& [line, row] : rows_) {
      const std::string_view target = row[dialect_.ends.target];
      if (row.fields.size() <= 2) continue;
      if (is_connector(target) && !sources_.contains(target)) {
        throw BadLine{line, "has " + excerpt(target) + " where its target should be; give --columns 1,3"};
      }
      if (sources_.size() == 1 && is_connector(row[0]))
        throw BadLine{line, "starts with a border; give --columns 2,4 or the like"};
    }
  }

  void refuse_lists() const {
    std::size_t loose_lists = 0;
    for (const auto& [line, row] : rows_) {
      const Field& target = row.fields[dialect_.ends.target];
      const bool numeric = all_digits(row[dialect_.ends.source]);
      // "Mexico City" may be one label though both words are others, so such rows count only in numbers.
      const bool loose = !numeric && (target.quoted || holds_any(target.raw, " "));
      if (!sources_.contains(target.raw) && nodes_listed(target, numeric) > 1 &&
          (!loose || 2 * ++loose_lists >= rows_.size() + 1)) {
        throw BadLine{line, std::string(kListProblem)};
      }
    }
    // A crawl's lists may lead to pages that have no row yet.
    const auto lists_urls = [&](const SampleRow& sample) {
      return sample.row[dialect_.ends.target].find(",http") != std::string_view::npos;
    };
    if (dialect_.separator != Separator::kComma && sources_.size() == rows_.size() &&
        2 * count(lists_urls) > rows_.size()) {
      throw BadLine{std::ranges::find_if(rows_, lists_urls)->line, std::string(kListProblem)};
    }
  }

  // "A 0.25 B,C" and "ann knows bob".
  void refuse_middle_column() const {
    if (std::ranges::any_of(targets_, [&](std::string_view target) { return sources_.contains(target); }))
      return;
    const auto links = [&](const SampleRow& sample) {
      const Row& row = sample.row;
      if (row.fields.size() < 3) return false;
      const bool is_fraction = !all_digits(row[1]) && parse_number<double>(row[1]);
      const std::size_t nodes = nodes_listed(row.fields[2], false);
      return nodes > 1 || (nodes == 1 && (is_fraction || !all_digits(row[2]))) ||
             (is_fraction && !parse_number<double>(row[2]));
    };
    if (2 * count(links) < rows_.size()) return;
    throw BadLine{std::ranges::find_if(rows_, links)->line,
                  "has its links in column 3; give --columns 1,3, with --input-format adjacency if they are "
                  "lists, or else --columns 1,2"};
  }

  bool numbers_its_rows() const {
    const std::optional<std::uint64_t> first = whole_number(rows_[0].row[0]);
    if (!first || *first > 1 || rows_.size() < 2 || dialect_.width < 3) return false;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (whole_number(rows_[i].row[0]) != *first + i) return false;
    }
    return true;
  }

  bool columns_2_and_3_meet() const {
    return 2 * count([&](const SampleRow& sample) { return targets_.contains(sample.row[2]); }) >=
           rows_.size();
  }

 private:
  template <class Test>
  std::size_t count(Test test) const {
    return std::ranges::count_if(rows_, test);
  }

  // 0 unless all of its parts are sources, or numbers if those count.
  std::size_t nodes_listed(const Field& field, bool numbers) const {
    Row parts;
    std::string_view list = field.quoted ? field.inside_quotes() : field.raw;
    if (list.starts_with('[') && list.ends_with(']')) list = list.substr(1, list.size() - 2);
    parts.split(list, Separator::kAny);
    const auto is_node = [&](const Field& part) {
      return sources_.contains(part.raw) || (numbers && all_digits(part.raw));
    };
    if (std::ranges::all_of(parts.fields, is_node)) return parts.fields.size();
    // Dead ends have no rows, but "Washington,_D.C." is seldom made of two sources.
    const std::size_t known = std::ranges::count_if(parts.fields, is_node);
    return known > 1 && !holds_any(list, " ") ? known : 0;
  }

  const Dialect& dialect_;
  std::vector<SampleRow> rows_;
  std::set<std::string_view> sources_;
  std::set<std::string_view> targets_;
};

// The edges of one file, once all are numbered.
template <class Visit>
void for_each_edge(const Collected& collected, const Reading& reading, Visit visit) {
  for (std::size_t run = 0; run < collected.places.size(); ++run) {
    const Place place = collected.places[run];
    if (place.input == reading.place().input && place.member == reading.place().member)
      std::ranges::for_each(collected.graph.edges.runs[run], visit);
  }
}

void refuse_row_numbers(const Collected& collected, const Reading& reading, const std::string& first_row) {
  std::vector<bool> is_source(collected.graph.edges.nodes);
  bool repeats = false;
  for_each_edge(collected, reading, [&](Edge edge) {
    repeats = repeats || is_source[edge.source];
    is_source[edge.source] = true;
  });
  for_each_edge(collected, reading, [&](Edge edge) { repeats = repeats || is_source[edge.target]; });
  if (repeats) return;
  throw Error(
      fmt::format("{}: the first column, as in {}, only numbers the rows; give --columns 2,3, or --columns "
                  "1,2 if it holds the sources",
                  reading.report.name, excerpt(first_row)));
}

void refuse_count_line(const Collected& collected, const Reading& reading, const std::string& line) {
  Row row;
  row.split(line, Separator::kAny);
  const auto number = [&](std::size_t column) {
    return parse_number<std::uint64_t>(row[column]).value_or(UINT64_MAX);
  };
  const std::uint64_t rows = reading.edges() - 1;
  const std::uint64_t all_nodes = collected.graph.edges.nodes;
  const std::uint64_t skip = reading.preamble.lines + 1;
  const auto refuse = [&](std::uint64_t lines) {
    throw Error(
        fmt::format("{}:{}: {} may count the nodes and edges; give --skip {}, or --skip 0 if it is an edge",
                    reading.report.name, skip, excerpt(line), lines));
  };
  // A matrix's size, without the banner above it.
  if (row.fields.size() == 3 && number(0) == number(1) && number(2) == rows && rows >= 3) refuse(skip);
  const bool names_follow = number(0) > 0 && number(0) < rows && number(0) + number(1) == rows &&
                            number(0) < all_nodes / 2 + 2 && all_nodes <= 2 * number(0) + 2;
  if (number(1) != rows && !names_follow && (number(0) > all_nodes || number(0) + 2 < all_nodes)) return;

  std::array<std::uint64_t, 2> uses{};
  const std::array nodes = {find_node(collected.graph.labels, row[0]),
                            find_node(collected.graph.labels, row[1])};
  for (const std::span<Edge> run : collected.graph.edges.runs) {
    for (const Edge edge : run) {
      for (std::size_t i = 0; i < 2; ++i)
        uses[i] += edge.source == nodes[i] || edge.target == nodes[i] ? 1 : 0;
    }
  }
  const bool second_is_no_node = uses[1] == 1;
  const bool counts_nodes =
      number(0) == all_nodes - (uses[0] == 1 ? 1 : 0) - (second_is_no_node && nodes[0] != nodes[1] ? 1 : 0);
  const bool counts_rows = number(1) == rows;
  const int signs = (counts_nodes ? 1 : 0) + (counts_rows ? 1 : 0) + (second_is_no_node ? 1 : 0) +
                    (rows >= kBeyondChance ? 1 : 0);
  if (signs >= 3 && rows >= 3) refuse(skip);
  if (names_follow && second_is_no_node && rows >= kBeyondChance) refuse(skip + number(0));
}

}  // namespace

void refuse_lookalikes(std::span<const std::string_view> sample, const Dialect& dialect, Reading& reading) {
  const Rows rows(sample, dialect);
  if (rows.all().empty()) return;
  const SampleRow& first = rows.all()[0];
  const ReadOptions& options = reading.options();
  bool may_be_numbered = false;
  if (!dialect.is_settled && options.format.empty()) {
    rows.refuse_drawings();
    rows.refuse_lists();
  }
  if (!dialect.is_settled) {
    if (dialect.headings.empty()) rows.refuse_middle_column();
    if (rows.numbers_its_rows()) {
      Row top;
      top.split(without_mark(dialect.headings.empty() ? sample[0] : dialect.headings.back()),
                dialect.separator);
      const std::string name = lower_case(top.fields.empty() ? "" : top.fields[0].unquoted());
      if (name.empty() || name == "index" || name == "row") {
        throw BadLine{
            first.line,
            "starts with the number of its row; give --columns 2,3, or --columns 1,2 if that is its source"};
      }
      may_be_numbered = rows.all().size() >= kBeyondChance || rows.columns_2_and_3_meet();
    }
  }
  const bool may_count = !options.skip && dialect.headings.empty() && first.line.data() == sample[0].data() &&
                         dialect.ends.source + dialect.ends.target == 1 && first.row.fields.size() <= 3 &&
                         std::ranges::all_of(first.row.fields, all_digits, &Field::raw);
  reading.check = [=, &reading, line = std::string(trimmed(first.line))](const Collected& collected) {
    if (may_be_numbered) refuse_row_numbers(collected, reading, line);
    if (may_count) refuse_count_line(collected, reading, line);
  };
}

void refuse_listed_numbers(std::string_view line, const Field& target) {
  if (all_digits(target.raw)) return;
  Row parts;
  parts.split(target.quoted ? target.inside_quotes() : target.raw, Separator::kAny);
  if (parts.fields.size() > 1 && std::ranges::all_of(parts.fields, all_digits, &Field::raw))
    throw BadLine{line, std::string(kListProblem)};
}

}  // namespace pr_gpu
