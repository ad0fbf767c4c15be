// How one edge list is written, judged from its first rows, and how a row is read once that is known.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/lines.h"
#include "io/table/header.h"
#include "pr_gpu/read.h"

namespace pr_gpu {

struct Dialect {
  Separator separator = Separator::kBlanks;
  Ends ends;
  std::optional<std::size_t> type_column;    // Gephi's, which may say "Undirected"
  std::optional<std::size_t> weight_column;  // if weights are wanted,
  std::string weight_key;                    // or else their key in the Python dict that follows an edge
  std::size_t width = 2;                     // the fields of its first row
  std::size_t columns = 2;                   // with the empty ones at its end
  bool is_table = false;                     // further columns are known not to be more targets
  bool is_settled = false;                   // the user or a header has said what the columns are
  bool has_weights = false;                  // a header says so
  bool has_decimal_comma = false;
  bool has_row_names = false;         // in a first column that the header leaves out
  bool numeric = false;               // the labels are digits
  bool single_words = false;          // no label holds a separator of any kind
  bool quotes_text = false;           // all quotes around a field are quoting, needed or not
  bool is_own = false;                // pr_gpu wrote it, so nothing is left to judge
  std::vector<std::string> headings;  // any title rows, then the header, trimmed
  std::string header;

  LineRules line_rules() const;

  // Splits a line, and says whether it has both ends of an edge. Where labels are single words, a row may use
  // other separators than the rest.
  bool split(std::string_view line, Row& row) const;

  bool is_weighted() const { return weight_column || !weight_key.empty(); }
  // Of a line that has been split into `row`.
  std::string_view weight_text(std::string_view line, const Row& row) const;

  // Of a table with a header.
  Row column_names() const;

  bool is_heading(std::string_view line) const;

  // Whether the field's quotes are not part of its label.
  bool unquotes(const Field& field) const;

  // Whether the row's third field cannot be one more target, as it would be in an adjacency list.
  static bool has_attribute(const Row& row);
};

// Whether Gephi's Type says that the edge goes both ways.
bool is_undirected_type(std::string_view type);

// Both from a sample of at least one line.
Separator find_separator(std::span<const std::string_view> sample, const ReadOptions& options);
// Throws BadLine where a row may or may not be a header.
Dialect find_dialect(std::span<const std::string_view> sample, Separator separator,
                     const ReadOptions& options);

// As `pr_gpu convert` writes "edges" or "csv".
Dialect own_dialect(std::string_view format);

}  // namespace pr_gpu
