// A page's tags, cut by the rules of the HTML tokenizer. No tree is built: links do not depend on one, and
// the standard's way to build it takes time that grows with the square of the nesting.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace pr_gpu {

inline constexpr std::string_view kHtmlBlanks = " \t\n\f\r";

// `name` is in lower case.
inline bool is_spelled(std::string_view text, std::string_view name) {
  if (text.size() != name.size()) return false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]) != name[i]) return false;
  }
  return true;
}

// It passes over text, comments, scripts and the like, and all that a <template> holds.
class StartTags {
 public:
  explicit StartTags(std::string_view page) : page_(page) {}

  // Moves to the next, if there is one.
  bool next();

  bool is(std::string_view name) const { return is_spelled(name_, name); }
  // As it is written, less its quotes.
  std::optional<std::string_view> attribute(std::string_view name) const;

 private:
  struct Attribute {
    std::string_view name;
    std::string_view value;
  };

  // 0 at the end.
  char here() const { return at_ < page_.size() ? page_[at_] : '\0'; }
  bool is_at_tag(std::string_view opening) const;
  template <class Holds>
  std::string_view take_while(Holds holds);
  std::string_view take_through(char last);

  // Returns whether the tag ends before the page does.
  bool take_tag();
  void skip_comment();
  void skip_raw_text();
  void skip_script();

  std::string_view page_;
  std::size_t at_ = 0;
  std::string_view name_;
  std::vector<Attribute> attributes_;
  bool closes_itself_ = false;
  std::size_t templates_ = 0;  // that are open
};

}  // namespace pr_gpu
