// Cuts a file into chunks of whole lines and has them parsed on all threads. The cuts depend on the bytes
// alone: not on the threads, nor on whether it is a file or a pipe.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/input_file.h"

namespace pr_gpu {

inline constexpr std::size_t kLongestLine = 1 << 20;

// Removes the first line from `text` and returns it without its end, which is LF, CR LF or CR.
std::string_view take_line(std::string_view& text);

// What a parser throws. `line` lies within the text that it was given.
struct BadLine {
  std::string_view line;
  std::string problem;  // follows the line's text: "has no target; …"

  // "graph.txt:17: "a" has no target; …", where `text` comes after `lines_before` lines of the file.
  std::string message(std::string_view file, std::string_view text, std::uint64_t lines_before) const;
};

struct Chunk {
  static constexpr std::size_t kPadding = 32;

  std::uint64_t index;
  std::string_view text;  // its last line is ended too, and kPadding bytes after that may be read
};

class ChunkParser {
 public:
  virtual ~ChunkParser() = default;

  // Sees the chunks one at a time, each before it is parsed, until it returns true.
  virtual bool inspect(const Chunk& chunk) = 0;

  // Returns the number of lines. Called from many threads once inspect() is content.
  virtual std::uint64_t parse(const Chunk& chunk) = 0;
};

// Of several bad lines it reports the first. A file of one chunk starts no thread.
void parse_in_chunks(const InputFile& file, ChunkParser& parser);

}  // namespace pr_gpu
