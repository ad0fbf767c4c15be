// What `explain` and `report` share: their options, and a graph that is ready to be solved and explained.
#pragma once

#include <memory>
#include <optional>

#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/summary.h"
#include "cli/surfer_input.h"
#include "io/bytes/output_file.h"
#include "pr_gpu/explain.h"
#include "support/stopwatch.h"

namespace pr_gpu::cli {

// A command's own options, and then those of the groups, the model and reading.
std::vector<Option> with_study_options(std::span<const Option> own);

struct StudyOptions {
  std::vector<std::string> inputs;
  ReadOptions read;
  SolveOptions solve;  // but for its surfer
  SurferOptions surfer;
  DeviceOptions device;
  std::optional<std::string> group_file;
  std::optional<GroupBy> group_by;
  std::string output;
  bool quiet = false;
};

StudyOptions study_options(std::string_view command, const Arguments& arguments);

class Study {
 public:
  // Reads the graph. An output or another file that cannot be opened ends the run before that.
  explicit Study(const StudyOptions& options);

  const Labels& labels() const { return input_.graph.labels; }
  const Groups& groups() const { return groups_; }  // empty unless they were asked for
  const SolveOptions& model() const { return model_; }
  const std::vector<std::string>& model_notes() const { return run_.surfer_notes; }
  Progress& progress() { return progress_; }

  // It must come before the two below.
  void build();
  Graph& graph() { return *graph_; }
  const Explainer& explainer() const { return *explainer_; }

  // For the summary and the exit status.
  void record(Run::Solve solve);
  Status finish(std::string_view result);

 private:
  void find_groups(const std::optional<SeedFile>& file);

  const StudyOptions& options_;
  OutputFile output_;
  SurferInput surfer_;
  Progress progress_;
  Stopwatch watch_;
  Input input_;
  Groups groups_;
  std::string group_summary_;
  std::vector<std::string> warnings_;
  SolveOptions model_;
  std::unique_ptr<Explainer> explainer_;
  std::unique_ptr<Graph> graph_;
  Run run_;
};

}  // namespace pr_gpu::cli
