// Splitting one line of a table into its fields.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pr_gpu {

enum class Separator : char {
  kTab = '\t',
  kSemicolon = ';',
  kComma = ',',
  kBlanks = ' ',  // any run of spaces and tabs
  kAny = '*',     // any run of all the above
};

struct Field {
  std::string_view raw;  // without the blanks around it
  bool quoted = false;   // it is in double quotes, and those within are doubled

  std::string_view inside_quotes() const { return raw.substr(1, raw.size() - 2); }
  std::string unquoted() const;
};

struct Row {
  std::vector<Field> fields;  // without empty ones at the end
  std::size_t columns = 0;    // with them
  bool open_quote = false;    // a field starts with a quote that the line does not close

  // A quote that does not enclose a whole field is an ordinary byte.
  void split(std::string_view line, Separator separator);
};

// Without a UTF-8 byte-order mark at its start.
std::string_view without_mark(std::string_view text);

// Without that, or the blanks around it.
std::string_view trimmed(std::string_view text);

// One or more of 0 to 9, and nothing else.
bool all_digits(std::string_view text);

}  // namespace pr_gpu
