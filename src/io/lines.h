// Lines, which end in LF, CR LF or CR, and records, whose quoted fields may span lines.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pr_gpu {

inline constexpr std::size_t kLongestLine = 1 << 20;

// What a parser throws. `line` lies within the text that it was given.
struct BadLine {
  std::string_view line;
  std::string problem;  // follows the line's text: "has no target; …"

  // "graph.txt:17: "a" has no target; …", where `text` comes after `lines_before` lines of the file.
  std::string message(std::string_view file, std::string_view text, std::uint64_t lines_before) const;
};

struct LineRules {
  std::size_t longest = kLongestLine;
  char separator = 0;  // if set, a field between these that is in double quotes may span lines

  // Where the first record of `text` ends, or its size.
  std::size_t end_of_first(std::string_view text) const;

  // The length of the records that are known to be whole if more text follows.
  std::size_t whole(std::string_view text) const;

  // Removes the first record from `text`, and returns it without its end.
  std::string_view take(std::string_view& text) const;
};

std::uint64_t count_line_ends(std::string_view text);

// Whether a trimmed line starts with # or %, other than as a URL's escape for its first character.
bool is_marked(std::string_view line);

// Whether no label could start as this trimmed line does: "# text", "##".
bool is_comment(std::string_view line);

}  // namespace pr_gpu
