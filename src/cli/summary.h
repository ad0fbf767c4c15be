// A run, told to a person and to a script.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pr_gpu/graph.h"
#include "pr_gpu/ranks.h"
#include "pr_gpu/read.h"
#include "pr_gpu/validate.h"

namespace pr_gpu::cli {

struct Run {
  struct Seconds {
    double read = 0;
    double build = 0;
    double solve = 0;
    double validate = 0;
    double write = 0;
  };

  struct Solve {
    std::string which;  // "at β = 0.5, ", where there are several
    Solution solution;  // its rank sum and its bound are those of the scaled ranks
    std::optional<Validation> validation{};
    std::optional<double> leaked{};
  };

  struct Saves {
    unsigned count;
    double seconds;  // they are part of the solve's
    bool was_resumed;
  };

  std::vector<FileReport> files;
  EdgeCounts counts;
  bool adds_repeats = false;
  GraphSize size;
  Placement placement;
  std::vector<std::string> surfer_notes;
  double tolerance = 0;
  std::vector<Solve> solves;       // of queries, only the one that is furthest from its end
  Solution all{.error_bound = 0};  // their passes added up, and the largest Δ and bound
  Seconds seconds;
  std::optional<Saves> saves;  // with --checkpoint

  void add(Solve solve, bool is_query);
};

// A few lines for standard error.
std::string summary(const Run& run);
std::string summary(const std::vector<FileReport>& files);
std::string summary_line(std::string_view topic, const std::string& content);
std::string duration(double seconds);
std::string describe_device(const Placement& placement);
std::string describe_graph(NodeId nodes, EdgeIndex edges, const EdgeCounts& counts,
                           std::string_view repeats_are);

// One sentence, or nothing if the run ended as it was asked to.
std::optional<std::string> why_not_converged(const Run& run);

std::string stats_json(const Run& run);

// For a terminal. If it has fewer rows than `nodes`, it says how to get all.
std::string rank_table(const RankSource& source, std::size_t nodes);

}  // namespace pr_gpu::cli
