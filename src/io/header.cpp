#include "io/header.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>
#include <vector>

#include "io/line_chunks.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

constexpr std::size_t kMostTitleRows = 8;
constexpr std::size_t kConvincingRows = 8;

// The first that a header has is taken. A crawler's export has a Destination, and a Target that is HTML's.
constexpr std::array<std::string_view, 5> kSourceNames = {"source", "src", "from", "origin", "citing"};
constexpr std::array<std::string_view, 7> kTargetNames = {"destination", "target", "dest", "dst",
                                                          "tgt",         "to",     "cited"};

// "From_Node ID" is "from".
std::string column_name(const Field& field) {
  std::string name = lower_case(field.raw);
  std::erase_if(name, [](unsigned char c) { return std::isalnum(c) == 0 && c < 0x80; });
  for (const std::string_view noun : {"id", "node", "vertex", "page", "url", "name"}) {
    if (name.ends_with(noun)) name.resize(name.size() - noun.size());
  }
  return name;
}

std::optional<std::size_t> find_column(const Row& row, std::span<const std::string_view> names) {
  for (const std::string_view name : names) {
    const auto field = std::ranges::find(row.fields, name, column_name);
    if (field != row.fields.end()) return field - row.fields.begin();
  }
  return std::nullopt;
}

bool is_word(const Field& field) {
  return std::ranges::any_of(field.raw, [](unsigned char c) { return std::isalpha(c) != 0 || c >= 0x80; }) &&
         !parse_number<double>(field.raw);
}

class Sample {
 public:
  Sample(std::span<const std::string_view> lines, Separator separator) : lines_(lines), rows_(lines.size()) {
    for (std::size_t i = 0; i < lines.size(); ++i) rows_[i].split(trimmed(lines[i]), separator);
  }

  std::optional<Header> named_header(std::size_t index) const {
    const Row& row = rows_[index];
    const std::optional<std::size_t> source = find_column(row, kSourceNames);
    const std::optional<std::size_t> target = find_column(row, kTargetNames);
    if (!source || !target) return std::nullopt;
    const bool are_labels = any_other_row(index, [&](const Row& other) {
      return std::ranges::any_of(std::array{*source, *target}, [&](std::size_t column) {
        return column < other.fields.size() && (other.fields[column].raw == row.fields[*source].raw ||
                                                other.fields[column].raw == row.fields[*target].raw);
      });
    });
    // Above a real table it is a header even so, since any word may be a label.
    if (are_labels && (index > 0 || (row.fields.size() == 2 && rows_.size() <= kConvincingRows)))
      return std::nullopt;
    return below_titles({index, row.fields.size(), *source, *target});
  }

  std::optional<Header> words_above_numbers() const {
    const auto has_text = [](const Row& row) {
      return row.fields.size() < 2 || !all_digits(row.fields[0].unquoted()) ||
             !all_digits(row.fields[1].unquoted());
    };
    const std::size_t text_rows = std::ranges::find_if_not(rows_, has_text) - rows_.begin();
    if (text_rows == 0 || text_rows > kMostTitleRows + 1 || text_rows == rows_.size()) return std::nullopt;
    for (std::size_t i = text_rows; i < rows_.size(); ++i) {
      if (has_text(rows_[i]) && trimmed(lines_[i]) != trimmed(lines_[text_rows - 1])) return std::nullopt;
    }
    const auto has_words = [](const Row& row) {
      return row.fields.size() >= 2 && is_word(row.fields[0]) && is_word(row.fields[1]);
    };
    const std::size_t first = std::ranges::find_if(rows_, has_words) - rows_.begin();
    if (first >= text_rows) return std::nullopt;
    const auto continues = [&](const Row& row) {
      return !row.fields.empty() && row.fields[0].raw == rows_[first].fields[1].raw;
    };
    if (any_other_row(first, continues)) return std::nullopt;
    if (first + 1 == text_rows && rows_.size() - text_rows >= kConvincingRows)
      return below_titles({first, rows_[first].fields.size()});
    throw BadLine{
        lines_[first],
        "may be a header or an edge; put # before a header or a title, or move an edge further down"};
  }

 private:
  Header below_titles(const Header& header) const {
    for (std::size_t title = 0; title < header.row; ++title) {
      if (rows_[title].fields.size() < 2) continue;
      throw BadLine{lines_[title], "stands above the header; put # before it if it is a title"};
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

bool names_both_ends(const Row& row) {
  return find_column(row, kSourceNames) && find_column(row, kTargetNames);
}

std::optional<Header> find_header(std::span<const std::string_view> sample, Separator separator) {
  const Sample rows(sample, separator);
  for (std::size_t index = 0; index < std::min(sample.size(), kMostTitleRows + 1); ++index) {
    if (const std::optional<Header> header = rows.named_header(index)) return header;
  }
  return rows.words_above_numbers();
}

}  // namespace pr_gpu
