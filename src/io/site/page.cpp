#include "io/site/page.h"

#include <algorithm>
#include <string>

#include "io/fields.h"
#include "io/site/tags.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

void drop_leading(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

std::string_view up_to(std::string_view text, std::string_view characters) {
  return text.substr(0, text.find_first_of(characters));
}

bool lists_word(std::string_view list, std::string_view word) {
  constexpr std::string_view kBetween = " \t\n\f\r,";
  for (drop_leading(list, kBetween); !list.empty(); drop_leading(list, kBetween)) {
    const std::string_view first = up_to(list, kBetween);
    if (is_spelled(first, word)) return true;
    list.remove_prefix(first.size());
  }
  return false;
}

// From "text/html; charset=koi8-r", or from an XML declaration.
std::string_view value_after(std::string_view text, std::string_view key) {
  const std::size_t at = lower_case(text).find(key);
  if (at == std::string::npos) return {};
  text.remove_prefix(at + key.size());
  drop_leading(text, " =\"'");
  return up_to(text, " ;\"'");
}

// From "0; url='next.html'". It is empty for a page that only reloads itself.
std::string_view redirection_in(std::string_view content) {
  drop_leading(content, " \t\n\f\r0123456789.");
  drop_leading(content, " \t\n\f\r;,");
  if (is_spelled(content.substr(0, 3), "url")) {
    std::string_view rest = content.substr(3);
    drop_leading(rest, kHtmlBlanks);
    if (rest.starts_with('=')) content = rest.substr(1);
  }
  drop_leading(content, kHtmlBlanks);
  const bool is_quoted = content.starts_with('\'') || content.starts_with('"');
  return is_quoted ? up_to(content.substr(1), content.substr(0, 1)) : content;
}

void note_meta(const StartTags& tag, PageLinks& page) {
  const std::string_view content = tag.attribute("content").value_or("");
  const std::string_view header = tag.attribute("http-equiv").value_or("");
  if (page.charset.empty()) page.charset = tag.attribute("charset").value_or("");
  if (page.charset.empty() && is_spelled(header, "content-type"))
    page.charset = value_after(content, "charset");
  if (is_spelled(header, "refresh") && !redirection_in(content).empty())
    page.links.push_back({redirection_in(content), false});
  if (is_spelled(tag.attribute("name").value_or(""), "robots"))
    page.is_nofollow = page.is_nofollow || lists_word(content, "nofollow") || lists_word(content, "none");
}

}  // namespace

PageLinks links_in(std::string_view page) {
  PageLinks found;
  if (without_mark(page).size() < page.size()) found.charset = "utf-8";
  if (page.starts_with("<?xml")) found.charset = value_after(up_to(page, ">"), "encoding");
  for (StartTags tag(page); tag.next();) {
    std::optional<std::string_view> href;
    if (tag.is("a") || tag.is("area")) {
      href = tag.attribute("href");
    } else if (tag.is("frame") || tag.is("iframe")) {
      href = tag.attribute("src");
    } else if (tag.is("base") && !found.base) {
      found.base = tag.attribute("href");
    } else if (tag.is("meta")) {
      note_meta(tag, found);
    }
    if (href) found.links.push_back({*href, lists_word(tag.attribute("rel").value_or(""), "nofollow")});
  }
  return found;
}

bool starts_like_html(std::string_view start) {
  start = without_mark(start);
  drop_leading(start, kHtmlBlanks);
  const std::string text = lower_case(start);
  return text.starts_with('<') &&
         (text.find("<!doctype html") != std::string::npos || text.find("<html") != std::string::npos);
}

}  // namespace pr_gpu
