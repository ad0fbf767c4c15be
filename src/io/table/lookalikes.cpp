#include "io/table/lookalikes.h"

#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "graph/numbering.h"
#include "io/table/late_checks.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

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
        const bool lists = std::ranges::any_of(rows_, [](const SampleRow& other) {
          return other.row.fields.size() > 3 && !parse_number<double>(other.row[3]);
        });
        const std::string_view also = target == "<-" ? " and --reverse"
                                      : target == "--" || target == "-" || target == "<->"
                                          ? " and --undirected"
                                          : "";
        throw BadLine{line, "has " + excerpt(target) + " where its target should be; give " +
                                (lists || target == ":" ? "--input-format adjacency" : "--columns 1,3") +
                                std::string(also)};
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
    // Lists mostly lead to nodes whose rows come later, or that have none.
    if (rows_.size() < 2 || !has_unique_sources()) return;
    const auto is_cut = [&](std::string_view label) {
      const std::size_t cut = label.find_first_of(",|");
      return cut < label.size() - 1 &&
             (!holds_any(label.substr(cut + 1, 1), " _") || sources_.contains(label.substr(0, cut)));
    };
    const auto has_list = [&](const SampleRow& sample) {
      const Field& target = sample.row.fields[dialect_.ends.target];
      const std::string_view text = target.quoted ? target.inside_quotes() : target.raw;
      return is_cut(text) || (text.starts_with('[') && text.ends_with(']'));
    };
    if (4 * count(has_list) >= rows_.size() &&
        20 * std::ranges::count_if(sources_, is_cut) < std::ssize(rows_)) {
      throw BadLine{std::ranges::find_if(rows_, has_list)->line, std::string(kListProblem)};
    }
  }

  // "1:2,3" and "New York: Boston".
  void refuse_colons() const {
    std::set<std::string_view> heads;
    for (const auto& [line, row] : rows_) {
      if (std::ranges::count(line, ':') != 1 || !heads.insert(trimmed(line.substr(0, line.find(':')))).second)
        return;
    }
    const auto leads_to_head = [&](const SampleRow& sample) {
      const std::string_view list = trimmed(sample.line.substr(sample.line.find(':') + 1));
      const std::string_view first = list.substr(0, list.find_first_of(",;"));
      return heads.contains(first) || heads.contains(first.substr(0, first.find(' '))) ||
             (all_digits(first) && all_digits(*heads.begin()));
    };
    if (rows_.size() > 1 && 2 * count(leads_to_head) >= rows_.size()) {
      throw BadLine{rows_[0].line,
                    "has a colon after its source; give --input-format adjacency, or --input-format edges if "
                    "it is part of a label"};
    }
  }

  // A spreadsheet pads ragged rows with empty cells.
  void refuse_padded_lists() const {
    const auto has_third = [](const SampleRow& sample) { return sample.row.fields.size() > 2; };
    const auto has_third_node = [&](const SampleRow& sample) {
      const std::string_view third = sample.row[2];
      return sources_.contains(third) || targets_.contains(third) ||
             (rows_.size() >= kBeyondChance &&
              (dialect_.numeric ? all_digits(third) : !third.empty() && !parse_number<double>(third)));
    };
    if (!has_unique_sources() || count(has_third) == rows_.size() ||
        2 * count(has_third_node) <= count(has_third))
      return;
    throw BadLine{std::ranges::find_if(rows_, has_third_node)->line,
                  "has more targets than other rows; give --input-format adjacency, or --columns 1,2 if the "
                  "rest are attributes"};
  }

  void refuse_dense_matrix() const {
    const std::size_t width = dialect_.columns;
    if (width < 3 || (width < kBeyondChance && rows_.size() != width && rows_.size() + 1 != width)) return;
    std::size_t zeros = 0;
    for (const auto& [line, row] : rows_) {
      if (row.fields.size() != width) return;
      for (std::size_t column = 0; column < width; ++column) {
        const std::optional<double> cell = parse_number<double>(row[column]);
        if (!cell && column > 0) return;
        zeros += cell == 0.0 ? 1 : 0;
      }
    }
    const bool few_targets = std::ranges::any_of(
        targets_, [](std::string_view cell) { return parse_number<double>(cell) == 0.0; });
    if (few_targets && 3 * zeros >= rows_.size() * (width - 1) + 3) {
      throw BadLine{rows_[0].line,
                    "looks like a row of a dense matrix; save that as Matrix Market or an edge list, or give "
                    "--columns 1,2 if it is an edge"};
    }
  }

  // What pandas writes for unnamed columns, and for whole numbers in a column with a gap.
  void refuse_data_frame_slips(bool first_is_in_doubt) const {
    const auto has_number = [](const SampleRow& sample) {
      return all_digits(sample.row[0]) || all_digits(sample.row[1]);
    };
    if (first_is_in_doubt && rows_.size() > 2 && rows_[0].row[0] == "0" && rows_[0].row[1] == "1" &&
        count(has_number) == 1) {
      throw BadLine{rows_[0].line, "may number the columns; give --skip 1, or --skip 0 if it is an edge"};
    }
    const auto is_padded = [](std::string_view label) {
      return label.ends_with(".0") && all_digits(label.substr(0, label.size() - 2));
    };
    const auto differ = [&](const auto& padded, const auto& whole) {
      return std::ranges::all_of(padded, is_padded) && std::ranges::all_of(whole, all_digits);
    };
    if (differ(sources_, targets_) || differ(targets_, sources_)) {
      throw BadLine{rows_[0].line,
                    "has .0 after the numbers of one column only, so that 1.0 and 1 would be two nodes; save "
                    "both as integers, or give --columns if they are"};
    }
  }

  void refuse_html_targets() const {
    if (std::ranges::none_of(std::array{"_blank", "_self", "_top"},
                             [&](const char* value) { return targets_.contains(value); }))
      return;
    throw BadLine{
        rows_[0].line,
        "has HTML's target attribute where its target should be; name the links' columns with --columns A,B"};
  }

  bool has_unique_sources() const { return sources_.size() == rows_.size(); }

  // "A 0.25 B,C" and "ann knows bob".
  void refuse_middle_column() const {
    const std::string problem =
        "has its links in column 3; give --columns 1,3, with --input-format adjacency if they are lists, or "
        "else --columns 1,2";
    // Two numbers with a comma between them may be a fraction, unless a rank or a degree stands before them.
    const auto has_list = [&](const SampleRow& sample) {
      const std::size_t nodes =
          sample.row.fields.size() < 3 ? 0 : nodes_listed(sample.row.fields[2], all_digits(sample.row[0]));
      return nodes > 2 || (nodes == 2 && (targets_.size() == 1 || sample.row[1] == "2") &&
                           !sample.row[2].starts_with("0,") && rows_.size() > 2);
    };
    if (has_unique_sources() && count(has_list) > 0)
      throw BadLine{std::ranges::find_if(rows_, has_list)->line, problem};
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
    throw BadLine{std::ranges::find_if(rows_, links)->line, problem};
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

}  // namespace

void refuse_lookalikes(std::span<const std::string_view> sample, const Dialect& dialect, Reading& reading) {
  const Rows rows(sample, dialect);
  if (rows.all().empty()) return;
  const SampleRow& first = rows.all()[0];
  const ReadOptions& options = reading.options();
  bool may_be_numbered = false;
  const bool may_hold_lists = !dialect.is_settled && options.format.empty();
  if (options.columns.empty()) {
    if (dialect.is_settled) rows.refuse_html_targets();
    rows.refuse_data_frame_slips(!options.skip && dialect.headings.empty());
  }
  if (may_hold_lists) {
    rows.refuse_drawings();
    rows.refuse_colons();
    rows.refuse_lists();
  }
  if (!dialect.is_settled) {
    rows.refuse_dense_matrix();
    if (dialect.headings.empty()) {
      rows.refuse_middle_column();
      rows.refuse_padded_lists();
    }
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
  const bool may_list = may_hold_lists && !dialect.numeric && rows.has_unique_sources();
  reading.check = [=, &reading, line = std::string(trimmed(first.line))](const Collected& collected) {
    if (may_be_numbered) refuse_row_numbers(collected, reading, line);
    if (may_list) refuse_listed_nodes(collected, reading);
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
