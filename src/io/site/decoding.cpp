#include "io/site/decoding.h"

#include <gumbo.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "support/text.h"

namespace pr_gpu {
namespace {

// Browsers take these names for larger character sets than iconv does. A page whose <meta> could be read is
// in UTF-16 no longer.
constexpr std::array<std::pair<std::string_view, const char*>, 10> kBrowserCharsets = {{
    {"euc-kr", "cp949"},
    {"gb2312", "gb18030"},
    {"iso-8859-1", "cp1252"},
    {"ks_c_5601-1987", "cp949"},
    {"latin1", "cp1252"},
    {"shift_jis", "cp932"},
    {"us-ascii", "cp1252"},
    {"utf-16", "utf-8"},
    {"utf-16be", "utf-8"},
    {"utf-16le", "utf-8"},
}};

std::string in_utf8(std::string bytes, std::string_view charset) {
  if (charset.empty() || std::ranges::all_of(bytes, [](unsigned char c) { return c < 0x80; })) return bytes;
  std::string name = lower_case(charset);
  for (const auto& [declared, meant] : kBrowserCharsets) {
    if (name == declared) name = meant;
  }
  iconv_t converter = iconv_open("utf-8", name.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return bytes;
  std::string text(4 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t left = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &left, &to, &room);
  iconv(converter, nullptr, nullptr, &to, &room);  // it may hold a letter back for an accent
  iconv_close(converter);
  return left == 0 ? text.substr(0, text.size() - room) : bytes;
}

// With the character after its name, which decides whether it is one.
std::size_t reference_length(std::string_view text) {
  constexpr std::string_view kInName = "#0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  const std::size_t end = std::min(text.find_first_not_of(kInName, 1), text.size());
  return end < text.size() && (text[end] == ';' || text[end] == '=') ? end + 1 : end;
}

}  // namespace

std::string_view AttributeDecoder::decoded(std::string_view value, std::string_view charset) {
  unsigned char unusual = 0;
  for (const unsigned char c : value) unusual |= c == '&' ? 0x80 : c;
  if (unusual < 0x80) return value;
  const std::string spelled = in_utf8(std::string(value), charset);
  text_.clear();
  for (std::string_view rest = spelled; !rest.empty();) {
    const bool is_reference = rest[0] == '&';
    const std::string_view piece = rest.substr(0, is_reference ? reference_length(rest) : rest.find('&'));
    text_ += is_reference ? meaning_of(piece) : piece;
    rest.remove_prefix(piece.size());
  }
  return text_;
}

// Gumbo knows the standard's two thousand names, and which of them need no semicolon.
const std::string& AttributeDecoder::meaning_of(std::string_view reference) {
  constexpr std::size_t kMostKept = 1 << 12;
  if (references_.size() == kMostKept) references_.clear();
  const auto [entry, is_new] = references_.try_emplace(std::string(reference));
  if (!is_new) return entry->second;
  const std::string page = "<html a='" + entry->first + "'>";
  GumboOutput* const parsed = gumbo_parse(page.c_str());
  entry->second = gumbo_get_attribute(&parsed->root->v.element.attributes, "a")->value;
  gumbo_destroy_output(&kGumboDefaultOptions, parsed);
  return entry->second;
}

}  // namespace pr_gpu
