// How one edge list is written, judged from its first rows, and how a row is read once that is known.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/fields.h"

namespace pr_gpu {

struct Dialect {
  Separator separator = Separator::kBlanks;
  std::size_t source_column = 0;
  std::size_t target_column = 1;
  std::size_t width = 2;              // the fields of its first row
  bool is_table = false;              // further columns are known not to be more targets
  bool numeric = false;               // the labels are digits
  bool single_words = false;          // no label holds a separator of any kind
  bool quotes_text = false;           // all quotes around a field are quoting, needed or not
  std::vector<std::string> headings;  // the header and any title rows above it

  // Splits a line, and says whether it has both ends of an edge. Where labels are single words, a row may use
  // other separators than the rest.
  bool split(std::string_view line, Row& row) const;

  // Whether the field's quotes are not part of its label.
  bool unquotes(const Field& field) const;

  // Whether a line that starts with # or % could be an edge too.
  bool could_be_edge(std::string_view line, Row& row) const;

  // Whether the row's third field cannot be one more target, as it would be in an adjacency list.
  static bool has_attribute(const Row& row);

  // "tabs".
  std::string_view separator_name() const;
};

// Whether a trimmed line starts with # or %, other than as a URL's escape for its first character.
bool is_comment(std::string_view line);

// Whether it has nothing but separators and quotes, as a spreadsheet's empty row does.
bool is_blank_row(std::string_view line);

// The first lines of `text` that are neither blank nor comments.
std::vector<std::string_view> sample_lines(std::string_view text);

// From a sample of at least one line. Throws BadLine where a row may or may not be a header.
Dialect find_dialect(std::span<const std::string_view> sample);

}  // namespace pr_gpu
