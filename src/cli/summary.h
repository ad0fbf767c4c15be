// A run, told to a person and to a script.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pr_gpu/graph.h"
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
    double beta;
    Solution solution;  // its rank sum and its bound are those of the scaled ranks
    std::optional<Validation> validation{};
    std::optional<double> leaked{};
  };

  std::vector<FileReport> files;
  EdgeIndex listed_edges = 0;
  EdgeIndex dropped_loops = 0;
  GraphSize size;
  Placement placement;
  std::vector<std::string> surfer_notes;
  double tolerance = 0;
  bool is_sweep = false;
  std::vector<Solve> solves;
  Seconds seconds;
};

// A few lines for standard error.
std::string summary(const Run& run);
std::string summary(const std::vector<FileReport>& files);
std::string summary_line(std::string_view topic, const std::string& content);
std::string describe_graph(NodeId nodes, EdgeIndex edges, EdgeIndex listed_edges, EdgeIndex dropped_loops);

// One sentence, or nothing if the run ended as it was asked to.
std::optional<std::string> why_not_converged(const Run& run);

// Of several solves: their sums, and the largest Δ and bound.
std::string stats_json(const Run& run);

// For a terminal.
std::string rank_table(const Ranking& ranking, const Labels& labels);

}  // namespace pr_gpu::cli
