// Reading graph files.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "pr_gpu/edges.h"

namespace pr_gpu {

// How one file was understood.
struct FileReport {
  std::string name;
  std::string separator;  // in words: "tabs"
  bool has_header = false;
  bool has_further_columns = false;
  std::uint64_t comments = 0;
  std::string first_source;  // empty if the file has no edge
  std::string first_target;
};

struct Input {
  LabelledEdges graph;
  std::vector<FileReport> files;
};

// Told the bytes and edges read so far, from any thread but by one at a time.
using ReadObserver = std::function<void(std::uint64_t bytes, EdgeIndex edges)>;

// Reads edge lists as one graph, on all threads. The path "-" is standard input.
Input read_edge_lists(std::span<const std::string> paths, const ReadObserver& observer = {});

}  // namespace pr_gpu
