// What the main command was asked to do.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/commands.h"
#include "cli/surfer_input.h"
#include "pr_gpu/graph.h"
#include "pr_gpu/ranks.h"
#include "pr_gpu/read.h"

namespace pr_gpu::cli {

struct RankOptions {
  std::vector<std::string> inputs;
  ReadOptions read;
  SolveOptions solve;  // but for its β and its surfer
  std::vector<double> betas;
  SurferOptions surfer;
  bool scale_by_nodes = false;
  DeviceOptions device;
  bool validate = false;
  bool quiet = false;
  bool threads_are_fixed = false;
  std::optional<std::size_t> top;
  std::string output;
  std::optional<Format> format;  // without one it is TSV, or a table on a terminal
  bool writes_records = false;   // Hadoop's, in place of that
  std::optional<std::string> stats;
  std::optional<std::string> trace;
  std::optional<std::string> checkpoint;
};

// The command, but for what runs it.
Command describe_ranking();

// Returns nothing if the answer was the version, which it has printed.
std::optional<RankOptions> parse_rank_options(const Arguments& arguments);

}  // namespace pr_gpu::cli
