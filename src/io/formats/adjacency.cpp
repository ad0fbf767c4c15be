// Adjacency lists: judging from the first rows how they are cut.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "io/formats/formats.h"
#include "io/formats/lists.h"
#include "io/table/header.h"
#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

using Lines = std::span<const std::string_view>;

constexpr std::size_t kTargetsSeen = 32;  // of each row

constexpr std::array kSourceHeadings = {"", "source", "src", "from"};  // "" is "node", "id", "page" or "url"
constexpr std::array kListHeadings = {"link",          "outlink", "neighbor",  "neighbour", "target",
                                      "destination",   "dst",     "to",        "successor", "adjacency",
                                      "adjacencylist", "degree",  "outdegree", "rank"};

// How well a style explains the rows.
struct Fit {
  std::size_t known = 0;   // targets that are sources too, or numbers
  std::size_t lists = 0;   // rows with a target
  std::size_t longer = 0;  // rows with several
  bool numeric = true;
  bool all_quoted = true;
  bool any_in_brackets = false;
  bool sources_have_blanks = false;

  Fit(Lines lines, const ListStyle& style) {
    std::vector<ListRow> rows;
    std::set<std::string_view> sources;
    const auto bare = [](const Field& field) {
      const bool single = field.raw.size() > 1 && field.raw.starts_with('\'') && field.raw.ends_with('\'');
      return field.quoted || single ? field.inside_quotes() : field.raw;
    };
    for (const std::string_view line : lines) {
      try {
        sources.insert(bare(rows.emplace_back(line, style).source));
      } catch (const BadLine&) {
        numeric = false;
      }
    }
    for (ListRow& row : rows) {
      numeric = numeric && all_digits(row.source.raw);
      sources_have_blanks = sources_have_blanks || (!row.source.quoted && holds_any(row.source.raw, " \t"));
      any_in_brackets = any_in_brackets || row.in_brackets;
      std::size_t count = 0;
      for (std::size_t seen = 0; !row.list.empty() && seen < kTargetsSeen; ++seen) {
        const Field target = take_field(row.list, style.between_targets);
        if (target.raw.empty()) continue;
        ++count;
        known += sources.contains(bare(target)) || all_digits(target.raw) ? 1 : 0;
        numeric = numeric && (all_digits(target.raw) || target.raw == "-1");
        all_quoted = all_quoted && (target.quoted || all_digits(target.raw));
      }
      lists += count > 0 ? 1 : 0;
      longer += count > 1 ? 1 : 0;
    }
  }
};

bool ends_source_with_colon(std::string_view line) {
  line = trimmed(line);
  const std::size_t colon = line.find(':', line.starts_with('"') ? past_closing_quote(line) : 0);
  if (line.find("{'") < colon) return false;  // a key among NetworkX's attributes
  const std::string_view first = take_field(line, Separator::kBlanks).raw;
  return colon != std::string_view::npos &&
         (first.ends_with(':') || (colon < first.size() && first.substr(colon).starts_with(":[")));
}

std::string_view find_joint(Lines lines) {
  const auto has = [](std::string_view joint) {
    return [=](std::string_view line) { return line.find(joint) != std::string_view::npos; };
  };
  const auto has_colon = [&](std::string_view line) {
    if (ends_source_with_colon(line)) return true;
    if (has("\t")(line)) return false;
    return has(": ")(line) || trimmed(line).ends_with(':') ||
           (std::ranges::count(line, ':') == 1 && !has(":/")(line));
  };
  if (std::ranges::all_of(lines, has_colon)) return ":";
  const auto is_one_word = [](std::string_view line) { return !holds_any(trimmed(line), " \t,"); };
  const bool arrows =
      std::ranges::any_of(lines, has("->")) &&
      std::ranges::all_of(lines, [&](std::string_view line) { return has("->")(line) || is_one_word(line); });
  return arrows ? "->" : "";
}

// The separators that make the most targets known; among equals, the first that cuts some list.
void find_separators(Lines lines, bool columns_given, ListStyle& style) {
  using enum Separator;
  const bool tabs =
      std::ranges::any_of(lines, [](std::string_view line) { return holds_any(trimmed(line), "\t"); });
  ListStyle numbers = style;
  numbers.between_columns = numbers.between_targets = kAny;
  if (!columns_given && Fit(lines, numbers).numeric) {
    style = numbers;
    return;
  }
  std::vector<std::array<Separator, 2>> candidates = {
      {kTab, kTab}, {kTab, kComma}, {kTab, kSemicolon}, {kTab, kBar}, {kTab, kBlanks}};
  if (!style.joint.empty()) {
    candidates = {{kTab, kComma}, {kTab, kSemicolon}, {kTab, kTab}, {kTab, kBlanks}};
  } else if (!tabs) {
    candidates = {{kBlanks, kBlanks},   {kBlanks, kComma},    {kComma, kComma}, {kSemicolon, kSemicolon},
                  {kSemicolon, kComma}, {kComma, kSemicolon}, {kComma, kBlanks}};
  }
  std::tuple<std::size_t, bool, bool> best{};
  const ListStyle given = style;
  bool any = false;
  for (const auto& [columns, targets] : candidates) {
    for (const bool one_column : {false, true}) {
      // A spreadsheet puts a list in quotes, in one cell.
      if (one_column && (!given.joint.empty() || (!columns_given && columns == kBlanks))) continue;
      if (!one_column && columns_given &&
          (given.source_column > given.list_column || (columns != targets && columns != kBlanks)))
        continue;
      ListStyle candidate = given;
      candidate.between_columns = columns;
      candidate.between_targets = targets;
      candidate.list_is_one_column = one_column;
      const auto has_more_columns = [&, separator = columns](std::string_view line) {
        Row row;
        row.split(line, separator);
        return row.fields.size() > 2;
      };
      if (one_column && !columns_given && std::ranges::any_of(lines, has_more_columns)) continue;
      const Fit fit(lines, candidate);
      if (targets == kBlanks && columns != kBlanks && fit.sources_have_blanks) continue;
      const std::tuple score(fit.known, fit.lists > 0, fit.longer > 0);
      if (std::exchange(any, true) && score <= best) continue;
      best = score;
      style = candidate;
    }
  }
  // Where no list of the sample is cut, later ones most likely have commas.
  if (!std::get<2>(best) && style.between_targets == kTab && !style.list_is_one_column)
    style.between_targets = kComma;
}

Lines below_header(Lines lines, const ReadOptions& options, ListStyle& style) {
  std::optional<Ends> ends = given_ends(options.columns);
  const bool by_name = !ends && !options.columns.empty();
  Row row;
  for (const Separator separator : {Separator::kTab, Separator::kAny}) {
    row.split(trimmed(lines[0]), separator);
    if (by_name && !ends) ends = given_ends(options.columns, row);
    std::string second = column_name(row[1].substr(0, 64));
    second.resize(second.find_last_not_of("s0123456789") + 1);
    const bool is_header = row[0].size() > 1 &&
                           std::ranges::count(kSourceHeadings, column_name(row[0])) > 0 &&
                           std::ranges::count(kListHeadings, second) > 0;
    if (by_name ? ends.has_value() : is_header && options.skip != 0U) style.heading = trimmed(lines[0]);
  }
  if (by_name && !ends)
    throw BadLine{lines[0], "is no header with the names of --columns; correct them, or give numbers"};
  style.source_column = ends.value_or(Ends{}).source;
  style.list_column = ends.value_or(Ends{}).target;
  return lines.subspan(style.heading.empty() ? 0 : 1);
}

// A second column of ranks or degrees would be taken for targets.
void refuse_numbers_before_lists(Lines lines) {
  bool ranks = true;
  bool degrees = lines.size() >= 4;
  std::set<std::size_t> lengths;
  Row row;
  for (std::size_t i = 0; i < lines.size() && (ranks || degrees); ++i) {
    const std::string_view line = lines[i].substr(0, kLongestLine);
    row.split(line, holds_any(line, "\t") ? Separator::kTab : Separator::kBlanks);
    ranks = ranks && !all_digits(row[1]) && row[1] != "-1" && parse_number<double>(row[1]) &&
            (all_digits(row[0]) || !parse_number<double>(row[0]));
    row.split(line, Separator::kAny);
    degrees = degrees && parse_number<std::size_t>(row[1]) == row.fields.size() - 2;
    lengths.insert(row.fields.size());
  }
  if (ranks)
    throw BadLine{lines[0],
                  "has a rank before its list; give --columns 1,3, or --columns 1,2 if that is a target"};
  if (degrees && (lengths.size() > 1 || lines.size() > 8)) {
    throw BadLine{lines[0],
                  "has its degree before its list, as all first rows do; give --input-format degrees, or "
                  "--columns 1,2 if that is a target"};
  }
}

ListStyle find_style(const Sample& sample, const ReadOptions& options, ListStyle style) {
  Lines lines = sample.rows.empty() ? sample.marked : sample.rows;
  if (!lines.empty()) lines = below_header(lines, options, style);
  if (lines.empty()) return style;
  const bool columns_given = !options.columns.empty();
  const bool has_degrees = style.before_list == ListStyle::Before::kDegree;
  if (!columns_given) style.joint = find_joint(lines);
  if (!columns_given && !has_degrees && style.joint.empty()) refuse_numbers_before_lists(lines);
  // A degree stands in a column of its own.
  if (has_degrees && style.joint.empty()) style.list_column = 2;
  find_separators(lines, columns_given, style);
  const Fit fit(lines, style);
  if (has_degrees) style.list_column = 1;
  if (has_degrees) style.list_is_one_column = false;
  style.numeric = fit.numeric && fit.lists > 0;
  style.terminated = std::ranges::all_of(lines, [](std::string_view line) {
    line = trimmed(line);
    return line.size() > 3 && line.ends_with("-1") && holds_any(line.substr(line.size() - 3, 1), " \t,;:");
  });
  const bool is_csv =
      style.between_targets == Separator::kComma || style.between_targets == Separator::kSemicolon;
  if (is_csv || fit.any_in_brackets || (fit.all_quoted && fit.lists > 0))
    style.quotes = ListStyle::Quotes::kAlways;
  return style;
}

void read_styled(Source& source, Reading& reading, ListStyle::Before before_list) {
  ListStyle style;
  style.before_list = before_list;
  style.rules = long_lines();
  if (reading.preamble.written_as == "adjacency") {
    style.between_columns = style.between_targets = Separator::kTab;
    style.quotes = ListStyle::Quotes::kAlways;
    style.rules.separator = '\t';
  } else {
    try {
      style = find_style(Sample(source, style.rules), reading.options(), style);
    } catch (const BadLine& bad) {
      source.refuse(bad);
    }
  }
  read_lists(source, reading, style);
}

}  // namespace

bool is_colon_adjacency(const Sample& sample) {
  return !sample.rows.empty() && std::ranges::all_of(sample.rows, ends_source_with_colon);
}

void read_adjacency(Source& source, Reading& reading) {
  read_styled(source, reading, ListStyle::Before::kNothing);
}
void read_degrees(Source& source, Reading& reading) {
  read_styled(source, reading, ListStyle::Before::kDegree);
}

}  // namespace pr_gpu
