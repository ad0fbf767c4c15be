#include "cli/study.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "cli/rank_options.h"
#include "cli/read_options.h"
#include "support/text.h"

namespace pr_gpu::cli {
namespace {

constexpr std::array kStudyOptions = {
    Option{"groups", "FILE", "group the nodes by FILE, whose rows are a label and its group"},
    Option{"group-by", "G", "host or folder: group the nodes by that part of their URLs or paths"},
    Option{"beta", "B", "the chance of following a link, from 0 to 1 (default 0.85)"},
    kSeedOption,
    kPersonalizeOption,
    kDanglingOption,
    kToleranceOption,
    Option{"max-iter", "N", "give up a solve after N passes over the edges (default: enough to converge)"},
    kMethodOption,
    kDeviceOption,
    kGpuOption,
    kThreadsOption,
    kQuietOption,
};

bool reads_standard_input(const StudyOptions& options) { return std::ranges::count(options.inputs, "-") > 0; }

}  // namespace

std::vector<Option> with_study_options(std::span<const Option> own) {
  std::vector<Option> options(own.begin(), own.end());
  options.insert(options.end(), kStudyOptions.begin(), kStudyOptions.end());
  return with_read_options(options);
}

StudyOptions study_options(std::string_view command, const Arguments& arguments) {
  StudyOptions options{
      .inputs = arguments.operands(),
      .read = read_options(arguments),
      .solve = solve_options(arguments),
      .surfer = jump_options(arguments),
      .device = device_options(arguments),
      .group_file = arguments.text("groups"),
      .group_by =
          arguments.choice<GroupBy>("group-by", {{"host", GroupBy::kHost}, {"folder", GroupBy::kFolder}}),
      .output = arguments.text("output").value_or("-"),
      .quiet = arguments.is_set("quiet"),
  };
  if (options.inputs.empty() && isatty(STDIN_FILENO) != 0)
    throw UsageError(fmt::format("give a FILE; see pr_gpu {} --help", command));
  if (options.inputs.empty()) options.inputs = {"-"};
  options.solve.beta = arguments.real("beta").value_or(options.solve.beta);
  options.solve.max_steps = arguments.whole("max-iter", 1);
  options.solve.check();
  if (options.group_file && options.group_by)
    throw UsageError("--groups and --group-by each say what the groups are; leave one out");
  if (options.group_file == "-" && (reads_standard_input(options) || options.surfer.seed_file == "-"))
    throw UsageError("only one of the graph, the seeds and the groups can be standard input; name a file");
  std::vector<std::string> inputs = options.inputs;
  if (options.group_file) inputs.push_back(*options.group_file);
  check_files(inputs, options.read, options.surfer, {options.output});
  set_resources(arguments);
  return options;
}

Study::Study(const StudyOptions& options)
    : options_(options),
      output_(options.output),
      surfer_(options.surfer),
      progress_(!options.quiet && !(reads_standard_input(options) && isatty(STDIN_FILENO) != 0)),
      model_(options.solve) {
  const std::optional<SeedFile> group_file =
      options.group_file ? std::optional(read_seeds(*options.group_file)) : std::nullopt;
  input_ = read_showing(options.inputs, options.read, progress_);
  input_.load("explaining the ranks");
  run_.files = std::move(input_.files);
  run_.counts = input_.counts;
  run_.adds_repeats = options.read.gives_weights();
  run_.tolerance = model_.tolerance;
  run_.surfer_notes = surfer_.match(labels());
  model_.surfer = surfer_.surfer();
  find_groups(group_file);
  run_.seconds.read = watch_.lap();
}

void Study::find_groups(const std::optional<SeedFile>& file) {
  if (options_.group_by) groups_ = groups_by(*options_.group_by, labels());
  if (!file) return;
  ListedGroups listed = groups_in(*file, labels());
  groups_ = std::move(listed.groups);
  std::string text = fmt::format("{}: {}", file->name, counted(groups_.names.size(), "group"));
  if (listed.unlisted_nodes > 0)
    text += ", one of them for " + counted(listed.unlisted_nodes, "unlisted node");
  warnings_ = std::move(listed.warnings);
  group_summary_ = summary_line("groups", text);
}

void Study::build() {
  progress_.show([&] { return "building a graph of " + counted(run_.counts.listed, "edge"); });
  explainer_ = std::make_unique<Explainer>(input_.graph.edges.copy());
  graph_ = std::make_unique<Graph>(std::move(input_.graph.edges), options_.device);
  run_.size = graph_->size();
  run_.seconds.build = watch_.lap();
}

void Study::record(Run::Solve solve) {
  run_.seconds.solve += watch_.lap();
  run_.placement = graph_->placement();
  run_.add(std::move(solve), false);
}

Status Study::finish(std::string_view result) {
  progress_.stop();
  output_.write(result);
  output_.commit();
  run_.seconds.write = watch_.lap();
  if (!options_.quiet) print_notice(summary(run_) + group_summary_);
  const std::optional<std::string> shortfall = why_not_converged(run_);
  if (shortfall) warnings_.push_back(*shortfall);
  for (const std::string& warning : warnings_) print_notice("pr_gpu: " + warning + "\n");
  return shortfall ? Status::kNotConverged : Status::kDone;
}

}  // namespace pr_gpu::cli
