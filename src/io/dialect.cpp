#include "io/dialect.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

#include "io/header.h"
#include "io/line_chunks.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

constexpr std::size_t kSampleLines = 1000;

bool holds_any(std::string_view text, std::string_view bytes) {
  return text.find_first_of(bytes) != std::string_view::npos;
}

// Whether the row was cut in the wrong places: "1 2 0,5" or "a b {'x': 1, 'y': 2}" at commas, "a, b" at
// blanks.
bool is_miscut(const Row& row, Separator separator) {
  const std::string_view first = row.fields[0].raw;
  const std::string_view second = row.fields[1].raw;
  if (separator == Separator::kBlanks) {
    return first.ends_with(',') || first.ends_with(';') || second.starts_with(',') || second.starts_with(';');
  }
  if (separator == Separator::kSemicolon && !row.fields[0].quoted && std::ranges::count(first, ',') > 1)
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
// target that is a source too, or all of them by a header.
struct Evidence {
  std::size_t cut = 0;
  std::size_t borne_out = 0;

  Evidence(std::span<const std::string_view> sample, Separator separator) {
    std::vector<Row> rows(sample.size());
    std::set<std::string_view> sources;
    for (std::size_t i = 0; i < sample.size(); ++i) rows[i].split(without_mark(sample[i]), separator);
    const bool header = names_both_ends(rows[0]);
    std::erase_if(rows, [&](const Row& row) {
      return row.fields.size() < 2 || row.fields[0].raw.empty() || is_miscut(row, separator);
    });
    for (const Row& row : rows) sources.insert(row.fields[0].raw);
    cut = rows.size();
    borne_out = std::ranges::count_if(rows, [&](const Row& row) {
      return header || sources.contains(row.fields[1].raw) ||
             (all_digits(row.fields[0].raw) && all_digits(row.fields[1].raw));
    });
  }
};

// The first, in the order of how seldom labels hold them, that cuts at least half of the rows; unless a later
// one is borne out far better, as when the first occurs within a further column.
Separator find_separator(std::span<const std::string_view> sample) {
  std::optional<Separator> chosen;
  std::size_t to_beat = 0;
  for (const Separator separator :
       {Separator::kTab, Separator::kSemicolon, Separator::kComma, Separator::kBlanks}) {
    const Evidence evidence(sample, separator);
    if (2 * evidence.cut < sample.size() || (chosen && evidence.borne_out <= to_beat)) continue;
    chosen = separator;
    to_beat = std::max(2 * evidence.borne_out, sample.size() / 4);
  }
  return chosen.value_or(Separator::kBlanks);
}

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
    if (std::ranges::count(dialect.headings, trimmed(line)) > 0 || !dialect.split(line, row)) continue;
    if (dialect.separator == Separator::kBlanks && is_miscut(row, dialect.separator)) continue;

    if (!std::exchange(has_width, true)) dialect.width = row.fields.size();
    three_columns = three_columns && row.columns == 3;
    third_is_optional = third_is_optional || row.fields.size() == 2;
    dialect.is_table = dialect.is_table || Dialect::has_attribute(row);
    for (const Field& field : {row.fields[dialect.source_column], row.fields[dialect.target_column]}) {
      numeric = numeric && all_digits(field.raw);
      single_words = single_words && (field.quoted || !holds_any(field.raw, " \t,;"));
      text_is_quoted = text_is_quoted && (field.quoted || all_digits(field.raw));
      any_quoted = any_quoted || field.quoted;
    }
  }
  dialect.is_table = dialect.is_table || (three_columns && third_is_optional);
  dialect.numeric = numeric && has_width;
  dialect.single_words = single_words;
  dialect.quotes_text = dialect.separator == Separator::kComma ||
                        dialect.separator == Separator::kSemicolon || (any_quoted && text_is_quoted);
}

}  // namespace

bool Dialect::split(std::string_view line, Row& row) const {
  line = without_mark(line);
  const auto has_ends = [&] {
    const auto holds = [&](std::size_t column) {
      return column < row.fields.size() && !row.fields[column].raw.empty() &&
             row.fields[column].raw != "\"\"";
    };
    return holds(source_column) && holds(target_column);
  };
  const bool blanks = separator == Separator::kBlanks;
  split_before_comment(blanks ? line : before_comment(line), separator, row);
  if (!single_words || (!blanks && row.columns > 1)) return has_ends();
  if (has_ends() && !is_miscut(row, separator)) return true;
  split_before_comment(line, Separator::kAny, row);
  return row.fields.size() == width && has_ends() &&
         (!numeric ||
          (all_digits(row.fields[source_column].raw) && all_digits(row.fields[target_column].raw)));
}

bool Dialect::unquotes(const Field& field) const {
  if (!field.quoted) return false;
  const std::string_view inside = field.inside_quotes();
  return quotes_text || is_comment(inside) ||
         holds_any(inside, separator == Separator::kTab ? "\"\t" : "\"\t ");
}

bool Dialect::could_be_edge(std::string_view line, Row& row) const {
  if (line.size() < 2 || holds_any(line.substr(1, 1), " \t#%")) return false;
  row.split(line, separator);
  return row.fields.size() == width;
}

bool Dialect::has_attribute(const Row& row) {
  if (row.fields.size() < 3) return false;
  const std::string_view third = row.fields[2].raw;
  if (all_digits(row.fields[0].raw) && all_digits(row.fields[1].raw))
    return !all_digits(third) && third != "-1";
  return third.empty() || third.starts_with('{') || parse_number<double>(third).has_value();
}

std::string_view Dialect::separator_name() const {
  if (separator == Separator::kTab) return "tabs";
  if (separator == Separator::kSemicolon) return "semicolons";
  return separator == Separator::kComma ? "commas" : "blanks";
}

bool is_comment(std::string_view line) {
  if (!line.starts_with('%')) return line.starts_with('#');
  const auto byte = [&](std::size_t at) {
    return at < line.size() ? static_cast<unsigned char>(line[at]) : 0;
  };
  if (std::isxdigit(byte(1)) == 0 || std::isxdigit(byte(2)) == 0) return true;
  // "%C3%81vila" and "%22Heroes%22" are labels; "%DATA" and "%2024 crawl" are not.
  return byte(3) != '%' &&
         (std::isdigit(byte(1)) == 0 || (std::isalpha(byte(2)) == 0 && std::isalpha(byte(3)) == 0));
}

bool is_blank_row(std::string_view line) {
  return line.find_first_not_of(" \t,;\"") == std::string_view::npos;
}

std::vector<std::string_view> sample_lines(std::string_view text) {
  std::vector<std::string_view> sample;
  while (!text.empty() && sample.size() < kSampleLines) {
    const std::string_view line = take_line(text);
    const std::string_view content = trimmed(line);
    if (!is_blank_row(content) && !is_comment(content)) sample.push_back(line);
  }
  return sample;
}

Dialect find_dialect(std::span<const std::string_view> sample) {
  Dialect dialect;
  dialect.separator = find_separator(sample);
  if (const std::optional<Header> header = find_header(sample, dialect.separator)) {
    for (const std::string_view line : sample.first(header->row + 1))
      dialect.headings.emplace_back(trimmed(line));
    dialect.source_column = header->source_column;
    dialect.target_column = header->target_column;
    dialect.is_table = header->width > 2;
  }
  describe_labels(sample, dialect);
  return dialect;
}

}  // namespace pr_gpu
