#include "io/site/tags.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "support/text.h"

namespace pr_gpu {
namespace {

// Their content is text up to their end tag.
constexpr std::array<std::string_view, 7> kRawTextElements = {"iframe",   "noembed", "noframes", "style",
                                                              "textarea", "title",   "xmp"};

constexpr auto kIsHtmlBlank = [](char c) {
  return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f');
};
constexpr auto kIsInTagName = [](char c) { return c > '>' || (c != '>' && c != '/' && !kIsHtmlBlank(c)); };

bool starts_tag_name(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

}  // namespace

template <class Holds>
std::string_view StartTags::take_while(Holds holds) {
  const char* const begin = page_.data() + at_;
  const char* end = begin;
  for (const char* const last = page_.data() + page_.size(); end != last && holds(*end);) ++end;
  at_ += end - begin;
  return {begin, end};
}

// Returns what comes before `last`.
std::string_view StartTags::take_through(char last) {
  const std::size_t end = std::min(page_.find(last, at_), page_.size());
  const std::string_view taken = page_.substr(at_, end - at_);
  at_ = std::min(end + 1, page_.size());
  return taken;
}

// `opening` is what follows the <, such as "/title".
bool StartTags::is_at_tag(std::string_view opening) const {
  const std::size_t end = at_ + opening.size();
  return end < page_.size() && is_spelled(page_.substr(at_, opening.size()), opening) &&
         !kIsInTagName(page_[end]);
}

bool StartTags::next() {
  while (at_ < page_.size()) {
    take_through('<');
    const char mark = here();
    if (starts_tag_name(mark)) {
      if (!take_tag()) return false;
      // In XHTML and SVG any element may close itself, and would otherwise swallow the page.
      if (!closes_itself_) skip_raw_text();
      if (!closes_itself_ && is("template")) ++templates_;
      if (templates_ == 0) return true;
    } else if (mark == '/' && at_ + 1 < page_.size() && starts_tag_name(page_[at_ + 1])) {
      ++at_;
      take_tag();
      if (templates_ > 0 && is("template")) --templates_;
    } else if (page_.substr(at_).starts_with("!--")) {
      skip_comment();
    } else if (mark == '!' || mark == '?' || mark == '/') {
      take_through('>');
    }
  }
  return false;
}

bool StartTags::take_tag() {
  name_ = take_while(kIsInTagName);
  attributes_.clear();
  while (true) {
    closes_itself_ = take_while([](char c) { return c == '/' || kIsHtmlBlank(c); }).ends_with('/');
    if (at_ == page_.size()) return false;
    const std::size_t start = at_++;
    if (page_[start] == '>') return true;
    take_while([](char c) { return c != '=' && kIsInTagName(c); });
    Attribute& attribute = attributes_.emplace_back(Attribute{page_.substr(start, at_ - start), {}});
    take_while(kIsHtmlBlank);
    if (here() != '=') continue;
    ++at_;
    take_while(kIsHtmlBlank);
    attribute.value = here() == '"' || here() == '\''
                          ? take_through(page_[at_++])
                          : take_while([](char c) { return c != '>' && !kIsHtmlBlank(c); });
  }
}

void StartTags::skip_comment() {
  const std::size_t dashes = ++at_;
  while (at_ < page_.size()) {
    const std::string_view text = take_through('>');
    // The dashes that open it may close it too, but not before a !.
    const bool is_opening = text.data() == page_.data() + dashes && text.size() < 5;
    if (text.ends_with("--") || (text.ends_with("--!") && !is_opening)) return;
  }
}

void StartTags::skip_raw_text() {
  if (is("script")) return skip_script();
  if (is("plaintext")) at_ = page_.size();
  if (std::ranges::none_of(kRawTextElements, [&](std::string_view name) { return is(name); })) return;
  const std::string closing = '/' + lower_case(name_);
  do take_through('<');
  while (at_ < page_.size() && !is_at_tag(closing));
  if (at_ < page_.size()) --at_;
}

// Between <!-- and -->, a script may write another, whose end tag is then not its own.
void StartTags::skip_script() {
  bool is_escaped = false;
  bool is_nested = false;
  while (at_ < page_.size()) {
    const std::string_view text = take_through('<');
    if (is_escaped && text.find("-->") != std::string_view::npos) is_escaped = is_nested = false;
    if (page_.substr(at_).starts_with("!--")) is_escaped = true;
    if (is_escaped && is_at_tag("script")) is_nested = true;
    if (is_at_tag("/script") && !std::exchange(is_nested, false)) {
      --at_;
      return;
    }
  }
}

std::optional<std::string_view> StartTags::attribute(std::string_view name) const {
  for (const Attribute& attribute : attributes_) {
    if (is_spelled(attribute.name, name)) return attribute.value;
  }
  return std::nullopt;
}

}  // namespace pr_gpu
