// From the options and files that describe the surfer to its vectors.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pr_gpu/vectors.h"

namespace pr_gpu::cli {

struct SurferOptions {
  std::vector<std::string> seeds;
  std::optional<std::string> seed_file;
  std::optional<std::string> start_file;
  std::optional<std::string> query_file;
  bool excludes_seeds = false;
  Dangling dangling = Dangling::kTeleport;
};

class SurferInput {
 public:
  // Reads the files, so that a missing one ends the run before the graph is read.
  explicit SurferInput(const SurferOptions& options);

  // Finds their labels among the graph's. Returns what the summary says of the surfer.
  std::vector<std::string> match(const LabelTable& labels);

  void start_from(Buffer<double> ranks) { start_ = std::move(ranks); }

  const Queries& queries() const { return queries_; }
  // Those of the one teleport vector.
  const Query& seeds() const { return seeds_; }
  Surfer surfer() const { return {.dangling = options_.dangling, .start = start_, .seeds = seeds_}; }

 private:
  const SurferOptions& options_;
  std::optional<SeedFile> seed_file_;
  std::optional<RankFile> start_file_;
  Queries queries_;
  Query seeds_;
  Buffer<double> start_;
};

}  // namespace pr_gpu::cli
