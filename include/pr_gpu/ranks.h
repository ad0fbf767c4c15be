// Rank files: writing them, reading them back and comparing them.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "pr_gpu/edges.h"
#include "pr_gpu/solve.h"

namespace pr_gpu {

enum class Format { kTsv, kCsv, kJson, kParquet };

// Gets the text in order, a piece at a time.
using TextSink = std::function<void(std::string_view)>;

// One of several results in a file, such as that for the "beta" "0.5". Parquet cannot hold several.
struct RankGroup {
  std::string column;
  std::string key;
  bool is_first;
  bool is_last;
};

using RankSource = std::function<void(const RankSink&)>;

// Formats on all threads. Each rank has the shortest digits that read back exactly.
void write_ranks(const RankSource& source, const Solution& solution, Format format, const TextSink& sink,
                 const std::optional<RankGroup>& group = {});

struct RankFile {
  std::string name;
  Labels labels;  // as TSV spells them, whatever the file's format
  Buffer<double> ranks;
};

// Reads any of the formats, told apart by content. The path "-" is standard input.
RankFile read_ranks(const std::string& path);

struct Comparison {
  struct Missing {
    std::size_t count = 0;
    std::string example;  // the first in the other file
  };

  std::size_t shared = 0;  // labels in both files
  Missing from_first;
  Missing from_second;
  double l1 = 0;  // a missing label has rank 0
  double largest = 0;
  std::string largest_at;
  std::size_t top = 0;  // at most the size of the larger file
  std::size_t top_overlap = 0;
};

// By label. Throws Error if a file has one twice.
Comparison compare_ranks(const RankFile& first, const RankFile& second, std::size_t top);

}  // namespace pr_gpu
