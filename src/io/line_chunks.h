// Cuts a file into chunks of whole lines and has them parsed on all threads. The cuts depend on the bytes
// alone: not on the threads, nor on whether it is a file or a pipe.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "io/bytes/source.h"
#include "io/lines.h"

namespace pr_gpu {

struct Chunk {
  static constexpr std::size_t kPadding = 64;

  std::uint64_t index;
  std::string_view text;  // its last line is ended too, and kPadding bytes after that may be read
};

// Returns the number of lines, or throws BadLine. Called from many threads.
using ChunkParser = std::function<std::uint64_t(const Chunk&)>;

// Uses up the source. Of several bad lines it reports the first. A file of one chunk starts no thread.
void parse_in_chunks(Source& source, const LineRules& rules, const ChunkParser& parser);

}  // namespace pr_gpu
