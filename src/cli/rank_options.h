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

inline constexpr Option kSeedOption = {"seed", "LABEL", "jump to this node only; may be repeated"};
inline constexpr Option kPersonalizeOption = {
    "personalize", "FILE", "jump to the nodes in FILE, whose rows are a label and perhaps a weight"};
inline constexpr Option kDanglingOption = {
    "dangling", "MODE", "where a dead end's rank goes: teleport (default), uniform, self or leak"};
inline constexpr Option kDeviceOption = {"device", "D",
                                         "auto, gpu, cpu or reference (default auto: the GPU where it pays)"};
inline constexpr Option kTopOption = {"top", "K", "write only the K highest ranks"};
inline constexpr Option kRankOutputOption = {
    "o,output", "FILE", "write the ranks to FILE; .gz, .zst, .xz or .bz2 compresses them"};

// Of a table on a terminal.
inline constexpr std::size_t kTableRows = 20;

// From --format. Hadoop records are written as a graph is, so they have no Format.
std::optional<Format> choose_format(const Arguments& arguments, const std::string& output,
                                    bool& writes_records);
// From --seed, --personalize and --dangling.
SurferOptions jump_options(const Arguments& arguments);
// Throws UsageError if files get in each other's way. The first output is that of the ranks.
void check_files(std::vector<std::string> inputs, const ReadOptions& read, const SurferOptions& surfer,
                 const std::vector<std::string>& outputs);

// The command, but for what runs it.
Command describe_ranking();

// Returns nothing if the answer was the version, which it has printed.
std::optional<RankOptions> parse_rank_options(const Arguments& arguments);

}  // namespace pr_gpu::cli
