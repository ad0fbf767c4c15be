#include "io/fields.h"

#include <algorithm>

#include "io/lines.h"
#include "io/scan.h"

namespace pr_gpu {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;

bool is_blank(char c) { return c == ' ' || c == '\t'; }

bool comes_in_runs(Separator separator) {
  return separator == Separator::kBlanks || separator == Separator::kAny;
}

bool precedes_field(char c, Separator separator) {
  return (is_blank(c) && (c == ' ' || separator != Separator::kTab)) ||
         (separator == Separator::kAny && (c == ',' || c == ';'));
}

std::size_t find_separator(std::string_view text, std::size_t from, Separator separator) {
  if (separator == Separator::kAny) return find_byte(text, from, ' ', '\t', ',', ';');
  return find_byte(text, from, static_cast<char>(separator),
                   separator == Separator::kBlanks ? '\t' : static_cast<char>(separator));
}

}  // namespace

std::string_view name_of(Separator separator) {
  if (separator == Separator::kTab) return "tabs";
  if (separator == Separator::kBar) return "bars";
  if (separator == Separator::kSemicolon) return "semicolons";
  if (separator == Separator::kAny) return "blanks or commas";
  return separator == Separator::kComma ? "commas" : "blanks";
}

std::string Field::unquoted() const {
  if (!quoted) return std::string(raw);
  std::string text;
  const std::string_view inside = inside_quotes();
  for (std::size_t at = 0; at < inside.size(); at += inside[at] == '"' ? 2 : 1) text += inside[at];
  return text;
}

Field take_field(std::string_view& row, Separator separator) {
  while (!row.empty() && precedes_field(row[0], separator)) row.remove_prefix(1);
  const std::size_t quote_end = row.starts_with('"') ? past_closing_quote(row) : 0;
  const std::size_t skip = quote_end == kNotFound ? 0 : quote_end;
  std::string_view raw = row.substr(0, find_separator(row, skip, separator));
  row.remove_prefix(std::min(row.size(), raw.size() + 1));
  while (!raw.empty() && is_blank(raw.back())) raw.remove_suffix(1);
  return {raw, skip > 0 && raw.size() == skip, quote_end == kNotFound};
}

void Row::split(std::string_view line, Separator separator) {
  fields.clear();
  const bool runs = comes_in_runs(separator);
  const bool empty_last = !runs && line.ends_with(static_cast<char>(separator));
  while (!line.empty()) fields.push_back(take_field(line, separator));
  columns = fields.size() + (empty_last ? 1 : 0);
  while (!fields.empty() && (fields.back().raw.empty() || fields.back().raw == "\"\"")) fields.pop_back();
  if (runs) columns = fields.size();
}

std::size_t past_closing_quote(std::string_view text) {
  for (std::size_t at = 1; (at = find_byte(text, at, '"')) < text.size(); at += 2) {
    if (!text.substr(at + 1).starts_with('"')) return at + 1;
  }
  return kNotFound;
}

std::string_view without_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::string_view trimmed(std::string_view text) {
  text = without_mark(text);
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

bool all_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

bool holds_any(std::string_view text, std::string_view bytes) {
  return text.find_first_of(bytes) != kNotFound;
}

bool is_blank_row(std::string_view line) {
  return std::ranges::all_of(
      line, [](char c) { return is_blank(c) || c == ',' || c == ';' || c == '|' || c == '"'; });
}

void refuse_binary(std::string_view line) {
  if (line.find('\0') == kNotFound) return;
  throw BadLine{line, "holds a NUL byte; the file is binary, damaged or UTF-16 without a byte-order mark"};
}

}  // namespace pr_gpu
