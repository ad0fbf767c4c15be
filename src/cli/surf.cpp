// pr_gpu surf
#include "pr_gpu/surf.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "cli/commands.h"
#include "cli/rank_options.h"
#include "cli/read_options.h"
#include "cli/summary.h"
#include "io/bytes/output_file.h"
#include "io/parquet/library.h"
#include "support/text.h"

namespace pr_gpu::cli {
namespace {

constexpr std::string_view kSurfUsage =
    R"(Estimates the ranks by simulating random surfers, and says how far that is from the exact ranks.

  pr_gpu surf graph.txt
  pr_gpu surf --steps 1e8 --random-seed 7 -o estimate.tsv graph.txt

Usage: pr_gpu surf [options] [FILE...]

A node's estimate is its share of the steps. Four times the steps halve the error. One random seed
gives the same estimate on any device and any number of threads.

)";

constexpr std::array kSurfOptions = {
    Option{"steps", "N", "the steps of all surfers together (default 1e7)"},
    Option{"random-seed", "S", "a whole number that decides their paths (default 0)"},
    Option{"beta", "B", "the chance of following a link, from 0 to 0.9999 (default 0.85)"},
    kSeedOption,
    kPersonalizeOption,
    kDanglingOption,
    kDeviceOption,
    kGpuOption,
    kTopOption,
    kRankOutputOption,
    Option{"format", "F", "tsv, csv, json or parquet (default: by the extension of -o, else tsv)"},
    kThreadsOption,
    kQuietOption,
};

SurfOptions surf_options(const Arguments& arguments) {
  // A larger one would be rounded on its way here.
  constexpr std::uint64_t kLargestSeed = (std::uint64_t{1} << 53) - 1;
  SurfOptions options;
  options.steps = arguments.whole("steps", 1, kMostSurfSteps).value_or(options.steps);
  options.seed = arguments.whole("random-seed", 0, kLargestSeed).value_or(options.seed);
  options.beta = arguments.real("beta").value_or(options.beta);
  options.device = device_options(arguments);
  options.check();
  return options;
}

std::string surf_summary(const Estimate& estimate, const SurfOptions& options, std::vector<std::string> notes,
                         const Labels& labels) {
  notes.insert(notes.begin(), fmt::format("{} by {}, from the random seed {}", counted(options.steps, "step"),
                                          counted(estimate.surfers, "surfer"), options.seed));
  return summary_line("device", describe_device(estimate.placement)) +
         summary_line("surfed", fmt::to_string(fmt::join(notes, "; "))) +
         summary_line("distance",
                      fmt::format("{:.3g} from the exact ranks in L1; the largest is {:.3g}, at {}",
                                  estimate.l1, estimate.largest, excerpt(labels[estimate.largest_at])));
}

Status run_surf(const Arguments& arguments) {
  std::vector<std::string> paths = arguments.operands();
  if (paths.empty() && isatty(STDIN_FILENO) != 0) throw UsageError("give a FILE; see pr_gpu surf --help");
  if (paths.empty()) paths = {"-"};
  SurfOptions options = surf_options(arguments);
  const SurferOptions jumps = jump_options(arguments);
  const ReadOptions how = read_options(arguments);
  const std::optional<std::size_t> top = arguments.whole("top", 1);
  const std::string path = arguments.text("output").value_or("-");
  bool writes_records = false;
  const std::optional<Format> format = choose_format(arguments, path, writes_records);
  if (writes_records)
    throw UsageError("surf writes no Hadoop records; give --format tsv, csv, json or parquet");
  if (format == Format::kParquet) parquet_library();  // it fails now, if at all
  check_files(paths, how, jumps, {path});
  set_resources(arguments);

  OutputFile output(path);
  SurferInput surfer(jumps);
  const bool quiet = arguments.is_set("quiet");
  Progress progress(!quiet && (std::ranges::count(paths, "-") == 0 || isatty(STDIN_FILENO) == 0));
  Input input = read_showing(paths, how, progress);
  input.load("surfing");
  const Labels& labels = input.graph.labels;
  const std::vector<std::string> notes = surfer.match(labels);
  options.surfer = surfer.surfer();
  progress.show([] { return "solving"; });
  const Estimate estimate = surf(std::move(input.graph.edges), options, [&](std::uint64_t steps) {
    progress.show([&] { return "surfing: " + counted(steps, "step"); });
  });
  progress.stop();

  const bool as_table = output.is_terminal() && !format;
  const RankSource ranking = [&](const RankSink& take) {
    take(estimate.ranking(labels, top.value_or(as_table ? kTableRows : labels.size())), labels);
  };
  const TextSink sink = [&](std::string_view text) { output.write(text); };
  as_table ? sink(rank_table(ranking, labels.size()))
           : write_ranks(ranking, estimate.solution, format.value_or(Format::kTsv), sink);
  output.commit();
  if (!quiet) print_notice(summary(input.files) + surf_summary(estimate, options, notes, labels));
  return Status::kDone;
}

}  // namespace

Command surf_command() { return {"surf", kSurfUsage, with_read_options(kSurfOptions), run_surf}; }

}  // namespace pr_gpu::cli
