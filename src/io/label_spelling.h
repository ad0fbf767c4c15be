// How a label is spelled in the files that pr_gpu writes, for the writer and the reader alike.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "support/text.h"

namespace pr_gpu {

// In TSV only a tab or a line end is escaped.
inline void append_tsv_label(std::string_view label, std::string& text) {
  if (std::ranges::none_of(label, [](char c) { return c == '\t' || c == '\n' || c == '\r'; })) {
    text += label;
    return;
  }
  for (const char c : label)
    text += c == '\t' ? "\\t" : c == '\n' ? "\\n" : c == '\r' ? "\\r" : std::string_view(&c, 1);
}

// In CSV an apostrophe goes before a label that a spreadsheet would run as a formula. One that looks guarded
// already gets another, so that a reader can take exactly one away.
inline bool needs_formula_guard(std::string_view label) {
  label.remove_prefix(std::min(label.size(), label.find_first_not_of('\'')));
  if (label.empty() || std::string_view("=+-@\t\r").find(label[0]) == std::string_view::npos) return false;
  const bool signed_number = (label[0] == '-' || label[0] == '+') &&
                             label.find_first_not_of("0123456789.", 1) == std::string_view::npos &&
                             parse_number<double>(label.substr(1));
  return !signed_number;
}

inline std::string_view without_formula_guard(std::string_view label) {
  return label.substr(label.starts_with('\'') && needs_formula_guard(label) ? 1 : 0);
}

inline void append_label(std::string_view label, bool quote, bool guard, std::string& text) {
  if (quote) text += '"';
  if (guard) text += '\'';
  for (const char c : label) text.append(c == '"' ? 2 : 1, c);
  if (quote) text += '"';
}

// A reader would drop blanks at the ends, and one set up for semicolons or tabs would cut there.
inline bool needs_csv_quotes(std::string_view label) {
  return label.find_first_of(",;\"\t\r\n") != std::string_view::npos || label.starts_with(' ') ||
         label.ends_with(' ');
}

}  // namespace pr_gpu
