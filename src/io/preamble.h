// The comments at the top of a text file, and what they declare.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes/source.h"

namespace pr_gpu {

class Reading;

struct Preamble {
  std::uint64_t lines = 0;
  std::uint64_t comments = 0;
  bool undirected = false;             // "# Undirected graph", or KONECT's
  std::optional<std::uint64_t> edges;  // "# Nodes: 4 Edges: 8"
  std::vector<std::string> matrix;     // the words of a Matrix Market banner, in lower case
  std::vector<std::string> konect;     // "% sym unweighted", and "% 8 4 4" below that
  std::vector<std::uint64_t> konect_sizes;
  std::string last_comment;
  std::string written_as;  // "# pr_gpu edges"
};

// Takes blank lines and those that can only be comments, and declares the nodes that they list.
void read_preamble(Source& source, Reading& reading);

// The lines with which `pr_gpu convert` keeps what a format has no place for.
std::string format_line(std::string_view format);
std::string node_line(char mark, std::string_view label, std::string_view name = {});

}  // namespace pr_gpu
