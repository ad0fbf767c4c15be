#include "io/lines.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

#include "io/fields.h"
#include "io/scan.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

// Where the last whole record ends, by the parity of the quotes. That holds only if each quote that opens
// starts a field, or is the second of a pair, and there is no comment.
std::optional<std::size_t> whole_by_parity(std::string_view text, char separator) {
  std::size_t whole = 0;
  std::uint64_t open = 0;  // all ones within quotes
  std::uint64_t after_border = 1;
  std::uint64_t after_end = 1;
  std::array<char, 64> tail{};
  for (std::size_t at = 0; at < text.size(); at += 64) {
    const char* const bytes =
        at + 64 <= text.size() ? &text[at] : (text.copy(tail.data(), 64, at), tail.data());
    const std::uint64_t quotes = byte_mask(bytes, '"');
    std::uint64_t inside = quotes;
    for (int shift = 1; shift < 64; shift *= 2) inside ^= inside << shift;
    inside ^= open;
    const std::uint64_t ends = byte_mask(bytes, '\n', '\r') & ~inside;
    const std::uint64_t borders = ends | quotes | byte_mask(bytes, separator);
    if ((quotes & inside & ~(borders << 1 | after_border)) != 0 ||
        (byte_mask(bytes, '#', '%') & (ends << 1 | after_end)) != 0)
      return std::nullopt;
    if (ends != 0) whole = at + std::bit_width(ends);
    open = 0 - (inside >> 63);
    after_border = borders >> 63;
    after_end = ends >> 63;
  }
  return whole;
}

}  // namespace

std::string BadLine::message(std::string_view file, std::string_view text, std::uint64_t lines_before) const {
  return fmt::format("{}:{}: {} {}", file, lines_before + 1 + count_line_ends({text.data(), line.data()}),
                     excerpt(line), problem);
}

std::size_t LineRules::end_of_first(std::string_view text) const {
  if (separator == 0 || is_comment(text)) return find_byte(text, 0, '\n', '\r');
  for (std::size_t at = 0;;) {
    at = find_byte(text, at, '\n', '\r', '"');
    if (at == text.size() || text[at] != '"') return at;
    const std::size_t before = text.substr(0, at).find_last_not_of(' ');
    const bool opens = before == std::string_view::npos || text[before] == separator;
    at += opens ? std::min(past_closing_quote(text.substr(at)), text.size() - at) : 1;
  }
}

std::size_t LineRules::whole(std::string_view text) const {
  if (text.ends_with('\r')) text.remove_suffix(1);
  if (separator == 0 || text.find('"') == std::string_view::npos) {
    return text.rend() -
           std::find_if(text.rbegin(), text.rend(), [](char c) { return c == '\n' || c == '\r'; });
  }
  if (const std::optional<std::size_t> length = whole_by_parity(text, separator)) return *length;
  for (std::size_t start = 0;;) {
    const std::size_t end = start + end_of_first(text.substr(start));
    if (end == text.size()) return start;
    start = end + 1;
  }
}

std::string_view LineRules::take(std::string_view& text) const {
  const std::string_view line = text.substr(0, end_of_first(text));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  if (line.size() <= longest) return line;
  if (count_line_ends(line) > 0) throw BadLine{line, "opens a quote that it does not close"};
  throw BadLine{
      line,
      fmt::format("is longer than the limit of {}; give each row a line{}", byte_size(longest),
                  longest == kLongestLine ? ", or --input-format adjacency if it lists many targets" : "")};
}

std::uint64_t count_line_ends(std::string_view text) {
  std::uint64_t ends = 0;
  for (std::size_t at = 0; (at = find_byte(text, at, '\n', '\r')) < text.size(); ++ends) {
    at += text.substr(at).starts_with("\r\n") ? 2 : 1;
  }
  return ends;
}

bool is_marked(std::string_view line) {
  if (!line.starts_with('%')) return line.starts_with('#');
  const auto byte = [&](std::size_t at) {
    return at < line.size() ? static_cast<unsigned char>(line[at]) : 0;
  };
  if (std::isxdigit(byte(1)) == 0 || std::isxdigit(byte(2)) == 0) return true;
  // "%C3%81vila" and "%22Heroes%22" are labels; "%DATA" and "%2024 crawl" may be comments.
  return byte(3) != '%' &&
         (std::isdigit(byte(1)) == 0 || (std::isalpha(byte(2)) == 0 && std::isalpha(byte(3)) == 0));
}

bool is_comment(std::string_view line) {
  return is_marked(line) &&
         (line.size() < 2 || std::string_view(" \t#%\r\n").find(line[1]) != std::string_view::npos);
}

}  // namespace pr_gpu
