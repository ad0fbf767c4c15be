#include "io/table/plain_rows.h"

#include <array>
#include <cmath>

#include "io/scan.h"
#include "support/dispatch.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

// Moves `at` past `count` more fields that look like numbers.
inline bool skip_numbers(const char*& at, std::size_t count, char separator) {
  const auto in_number = [](char c) { return (c >= '0' && c <= '9') || c == '.' || c == '-' || c == 'e'; };
  for (; count > 0; --count) {
    if (at[0] != separator || !in_number(at[1])) return false;
    for (at += 2; in_number(*at);) ++at;
  }
  return true;
}

// The first control character, quote or `stop` from `at` on.
inline const char* end_of_cell(const char* at, char stop) {
  for (;; at += 16) {
    const __m128i bytes = sixteen_bytes(at);
    const __m128i control = _mm_cmpeq_epi8(_mm_min_epu8(bytes, _mm_set1_epi8(' ' - 1)), bytes);
    const unsigned stops = _mm_movemask_epi8(control | _mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')) |
                                             _mm_cmpeq_epi8(bytes, _mm_set1_epi8(stop)));
    if (stops != 0) return at + std::countr_zero(stops);
  }
}

// Not where a comment, a byte-order mark, a formula's guard, padding or another separator may be meant.
inline bool is_plain(std::string_view label) {
  const auto separates = [](char c) { return c == ',' || c == ';' || c == ' ' || c == '|'; };
  return !label.empty() && label[0] != '#' && label[0] != '%' && label[0] != '\xEF' && label[0] != '\'' &&
         !separates(label.front()) && !separates(label.back());
}

// One row.
bool take_cells(std::string_view& text, const Dialect& dialect, TableBatch& batch) {
  const auto separator = static_cast<char>(dialect.separator);
  const bool blanks = dialect.separator == Separator::kBlanks;
  const char* at = text.data();
  if (*at == '#' || *at == '%' || *at == ' ' || *at == '\xEF') return false;
  std::string_view source;
  std::string_view target;
  std::string_view type;
  std::string_view cell;
  std::optional<double> weight;
  for (std::size_t column = 0; column < dialect.columns; ++column) {
    if (column > 0 && *at++ != separator) return false;
    const bool quoted = *at == '"' && dialect.quotes_text;
    at += quoted ? 1 : 0;
    cell = {at, end_of_cell(at, quoted ? '"' : separator)};
    at = cell.end();
    if (quoted && *at++ != '"') return false;
    if (blanks && (cell.empty() || cell[0] == '#')) return false;
    if (column == dialect.ends.source) source = cell;
    if (column == dialect.ends.target) target = cell;
    if (column == dialect.type_column) type = cell;
    if (column == dialect.weight_column && !(dialect.has_decimal_comma && holds_any(cell, ".")))
      weight = parse_number<double>(cell);
  }
  if (dialect.is_weighted() && !(weight >= 0.0 && weight < double{INFINITY})) return false;
  const std::string_view row(text.data(), at);
  if (!is_plain(source) || !is_plain(target) || row.size() > kLongestLine || !skip_line_end(at, text.end()))
    return false;
  if (!dialect.is_table && (dialect.width != dialect.columns || !is_plain(cell))) return false;
  if (type.starts_with(' ') || type.ends_with(' ') || dialect.is_heading(row)) return false;
  if (row[0] <= ';' && row[0] != '"' && row.find('#') != std::string_view::npos) return false;  // "1,2 # why"

  if (Edge edge{}; source[0] <= '9' && type.empty()) {
    const auto is_number = [](std::string_view label, std::uint32_t& value) {
      const char* end = label.data();
      return take_number(end, value) && end == label.end();
    };
    if (is_number(source, edge.source) && is_number(target, edge.target)) {
      batch.edges.add(edge);
      batch.edges.weigh(weight);
      text = {at, text.end()};
      return true;
    }
  }
  if (dialect.numeric && !dialect.is_settled && !all_digits(target)) return false;
  batch.add(source, target, type, weight);
  text = {at, text.end()};
  return true;
}

PR_GPU_FOR_EACH_CPU std::uint64_t take_numbers(std::string_view& text, const Dialect& dialect,
                                               EdgeBatch& batch) {
  const auto separator = static_cast<char>(dialect.separator);
  const std::size_t further = dialect.width - 2;
  const char* row = text.data();
  const char* const end = row + text.size();
  std::array<Edge, 256> edges;
  std::uint64_t rows = 0;
  while (row < end) {
    const std::uint64_t stops = non_digits(row);
    const unsigned gap = std::countr_zero(stops);
    const unsigned stop = std::countr_zero(stops & (stops - 1));
    Edge& edge = edges[rows % edges.size()];
    if (!to_number(row, gap, edge.source) || row[gap] != separator ||
        !to_number(row + gap + 1, stop - gap - 1, edge.target))
      break;
    const char* at = row + stop;
    if (!skip_numbers(at, further, separator)) break;
    if (!skip_line_end(at, end)) break;
    row = at;
    if (++rows % edges.size() == 0) batch.add(edges);
  }
  if (rows > 0) batch.add(std::span(edges).first(rows % edges.size()));
  text = {row, end};
  return rows;
}

}  // namespace

void TableBatch::add(std::string_view source, std::string_view target, std::string_view type,
                     std::optional<double> weight) {
  edges.add(source, target);
  edges.weigh(weight);
  if (type.empty() || !is_undirected_type(type)) return;
  ++undirected_rows;
  if (source == target) return;
  edges.add(target, source);
  edges.weigh(weight);
  ++opposites;
}

std::uint64_t take_plain_rows(std::string_view& text, const Dialect& dialect, TableBatch& batch) {
  const bool may_be_numbers = dialect.ends.source == 0 && dialect.ends.target == 1 && !dialect.is_weighted();
  for (std::uint64_t rows = 0;; ++rows) {
    if (may_be_numbers && text[0] <= '9') rows += take_numbers(text, dialect, batch.edges);
    if (text.empty() || !take_cells(text, dialect, batch)) return rows;
    if (text.empty()) return rows + 1;
  }
}

}  // namespace pr_gpu
