#include "io/fields.h"

#include <algorithm>

namespace pr_gpu {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool is_blank(char c) { return c == ' ' || c == '\t'; }

bool comes_in_runs(Separator separator) {
  return separator == Separator::kBlanks || separator == Separator::kAny;
}

bool separates(char c, Separator separator) {
  if (!comes_in_runs(separator)) return c == static_cast<char>(separator);
  return is_blank(c) || (separator == Separator::kAny && (c == ',' || c == ';'));
}

std::size_t find_separator(std::string_view text, Separator separator) {
  if (separator == Separator::kAny) return text.find_first_of(" \t,;");
  const std::size_t at = text.find(static_cast<char>(separator));
  return separator == Separator::kBlanks ? std::min(at, text.substr(0, at).find('\t')) : at;
}

// Where the quoted text at the start of `text` ends.
std::size_t past_closing_quote(std::string_view text) {
  for (std::size_t at = text.find('"', 1); at != kNowhere; at = text.find('"', at + 2)) {
    if (!text.substr(at + 1).starts_with('"')) return at + 1;
  }
  return kNowhere;
}

}  // namespace

std::string Field::unquoted() const {
  if (!quoted) return std::string(raw);
  std::string text;
  const std::string_view inside = inside_quotes();
  for (std::size_t at = 0; at < inside.size(); at += inside[at] == '"' ? 2 : 1) text += inside[at];
  return text;
}

void Row::split(std::string_view line, Separator separator) {
  fields.clear();
  open_quote = false;
  const bool runs = comes_in_runs(separator);
  const bool empty_last = !runs && !line.empty() && separates(line.back(), separator);
  while (!line.empty()) {
    if (runs ? separates(line[0], separator) : is_blank(line[0]) && !separates(line[0], separator)) {
      line.remove_prefix(1);
      continue;
    }
    const std::size_t quote_end = line[0] == '"' ? past_closing_quote(line) : 0;
    open_quote = open_quote || quote_end == kNowhere;
    const std::size_t skip = quote_end == kNowhere ? 0 : quote_end;
    const std::string_view rest = line.substr(skip);
    std::string_view raw = line.substr(0, skip + std::min(rest.size(), find_separator(rest, separator)));
    line.remove_prefix(std::min(line.size(), raw.size() + 1));
    while (!raw.empty() && is_blank(raw.back())) raw.remove_suffix(1);
    Field& field = fields.emplace_back();
    field.raw = raw;
    field.quoted = skip > 0 && raw.size() == skip;
  }
  columns = fields.size() + (empty_last ? 1 : 0);
  while (!fields.empty() && (fields.back().raw.empty() || fields.back().raw == "\"\"")) fields.pop_back();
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

}  // namespace pr_gpu
