#include "cli/surfer_input.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "support/limits.h"
#include "support/text.h"

namespace pr_gpu::cli {

SurferInput::SurferInput(const SurferOptions& options) : options_(options) {
  if (options.seed_file) seed_file_ = read_seeds(*options.seed_file);
  if (options.query_file) seed_file_ = read_seeds(*options.query_file);
  if (!options.start_file) return;
  // The text, its labels and their dictionary.
  constexpr std::uint64_t kGrowth = 4;
  std::error_code failure;
  const std::uint64_t bytes = std::filesystem::file_size(*options.start_file, failure);
  if (!failure) require_memory("--start", kGrowth * bytes);
  start_file_ = read_ranks(*options.start_file);
}

std::vector<std::string> SurferInput::match(const LabelTable& labels) {
  std::vector<std::string> notes;
  if (seed_file_ && options_.query_file) {
    queries_ = queries_in(*seed_file_, labels);
    notes.push_back(fmt::format("{} {}", fmt::group_digits(queries_.seeds.size()),
                                queries_.seeds.size() == 1 ? "query" : "queries"));
  } else if (seed_file_) {
    seeds_ = seeds_in(*seed_file_, labels);
  }
  if (!options_.seeds.empty()) seeds_ = seeds_in(options_.seeds, labels);
  if (!seeds_.empty()) {
    notes.push_back("jumps to " +
                    counted(seeds_.size() - std::ranges::count(seeds_, 0, &Seed::chance), "seed"));
  }
  constexpr std::array kDeadEnds = {"", "spread their rank evenly", "keep their rank", "leak their rank"};
  if (options_.dangling != Dangling::kTeleport)
    notes.push_back(fmt::format("dead ends {}", kDeadEnds[static_cast<int>(options_.dangling)]));
  if (start_file_) {
    WarmStart start = warm_start(*start_file_, labels, options_.dangling);
    start_ = std::move(start.ranks);
    notes.push_back(fmt::format("starts from {}, with {} and {}", start_file_->name,
                                counted(start.new_nodes, "new node"),
                                counted(start.vanished_nodes, "vanished node")));
  }
  seed_file_.reset();
  start_file_.reset();
  return notes;
}

}  // namespace pr_gpu::cli
