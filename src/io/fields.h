// Splitting one row of a table into its fields.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pr_gpu {

enum class Separator : char {
  kTab = '\t',
  kBar = '|',
  kSemicolon = ';',
  kComma = ',',
  kBlanks = ' ',  // any run of spaces and tabs
  kAny = '*',     // any run of spaces, tabs, commas and semicolons
};

// "tabs".
std::string_view name_of(Separator separator);

struct Field {
  std::string_view raw;     // without the blanks around it
  bool quoted = false;      // it is in double quotes, and those within are doubled
  bool open_quote = false;  // it starts with a quote that the row does not close

  std::string_view inside_quotes() const { return raw.substr(1, raw.size() - 2); }
  std::string unquoted() const;
};

// Removes the first field and its separator from `row`. A quote that does not enclose a whole field is an
// ordinary byte.
Field take_field(std::string_view& row, Separator separator);

struct Row {
  std::vector<Field> fields;  // without empty ones at the end
  std::size_t columns = 0;    // with them

  void split(std::string_view line, Separator separator);

  // Empty if there is none.
  std::string_view operator[](std::size_t column) const {
    return column < fields.size() ? fields[column].raw : "";
  }
};

// Where the quoted text at the start of `text` ends, or npos.
std::size_t past_closing_quote(std::string_view text);

// Without a UTF-8 byte-order mark at its start.
std::string_view without_mark(std::string_view text);

// Without that, or the blanks around it.
std::string_view trimmed(std::string_view text);

// One or more of 0 to 9, and nothing else.
bool all_digits(std::string_view text);

bool holds_any(std::string_view text, std::string_view bytes);

// Whether it has nothing but separators and quotes, as a spreadsheet's empty row does.
bool is_blank_row(std::string_view line);

// Throws BadLine if the line is not text.
void refuse_binary(std::string_view line);

}  // namespace pr_gpu
