#include "io/site/address.h"

#include <algorithm>
#include <cctype>

#include "support/module.h"

namespace pr_gpu {
namespace {

void append_escaped(unsigned char c, std::string_view kept, std::string& url) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  if ((c < 0x80 && std::isalnum(c) != 0) || kept.find(static_cast<char>(c)) != std::string_view::npos) {
    url += static_cast<char>(c);
  } else {
    url += {'%', kDigits[c / 16], kDigits[c % 16]};
  }
}

bool starts_with_escape(std::string_view text) {
  return text.size() > 2 && text[0] == '%' && std::isxdigit(static_cast<unsigned char>(text[1])) != 0 &&
         std::isxdigit(static_cast<unsigned char>(text[2])) != 0;
}

}  // namespace

std::string strict_url(std::string_view href) {
  const auto is_dropped_at_ends = [](unsigned char c) { return c <= ' '; };
  while (!href.empty() && is_dropped_at_ends(href.front())) href.remove_prefix(1);
  while (!href.empty() && is_dropped_at_ends(href.back())) href.remove_suffix(1);
  std::string text(href);
  std::erase_if(text, [](char c) { return c == '\t' || c == '\n' || c == '\r'; });
  std::replace(text.begin(), std::ranges::find(text, '?'), '\\', '/');

  const std::size_t first_mark = text.find_first_of(":/?");
  const bool has_colon = first_mark != std::string::npos && text[first_mark] == ':';
  const bool has_scheme = has_colon && std::isalpha(static_cast<unsigned char>(text[0])) != 0 &&
                          std::all_of(text.data(), &text[first_mark], [](unsigned char c) {
                            return std::isalnum(c) != 0 || c == '+' || c == '-' || c == '.';
                          });
  // Brackets may stand only in the host.
  const std::size_t slashes = has_scheme ? first_mark + 1 : 0;
  const std::size_t host_end =
      text.compare(slashes, 2, "//") == 0 ? text.find_first_of("/?", slashes + 2) : 0;

  std::string url = has_colon && !has_scheme ? "./" : "";
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_kept = starts_with_escape(std::string_view(text).substr(i)) ||
                         (i < host_end && (text[i] == '[' || text[i] == ']'));
    append_escaped(text[i], is_kept ? "%[]" : "/.-_~:?@!$&'()*+,;=", url);
  }
  return url;
}

std::string escaped_path(std::string_view path) {
  std::string url;
  for (const char c : path) append_escaped(c, "/.-_~", url);
  return url;
}

const UrlLibrary& url_library() {
  static const auto* const kLibrary = static_cast<const UrlLibrary*>(load_module("pr_gpu_url", "uriparser"));
  return *kLibrary;
}

}  // namespace pr_gpu
