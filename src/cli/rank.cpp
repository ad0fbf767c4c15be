// The main command: read, build, solve, write.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <filesystem>

#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/rank_options.h"
#include "cli/summary.h"
#include "io/bytes/members.h"
#include "io/bytes/output_file.h"
#include "support/stopwatch.h"
#include "support/text.h"

namespace pr_gpu::cli {
namespace {

constexpr std::size_t kTableRows = 20;

bool edges_are_typed(const RankOptions& options) {
  return std::ranges::count(options.inputs, "-") > 0 && isatty(STDIN_FILENO) != 0;
}

// A thread is worth its start and its waits from about this much work.
constexpr std::uint64_t kBytesPerThread = 1 << 21;
constexpr EdgeIndex kEdgesPerThread = 1 << 17;

// Not known for a pipe or a folder.
std::optional<std::uint64_t> total_size(std::span<const std::string> paths) {
  std::uint64_t bytes = 0;
  for (const std::string& path : paths) {
    std::error_code failure;
    constexpr std::uint64_t kUsualPacking = 4;
    bytes += std::filesystem::file_size(path == "-" ? "/dev/stdin" : path, failure) *
             (without_compression(path) == path ? 1 : kUsualPacking);
    if (failure) return std::nullopt;
  }
  return bytes;
}

class RankCommand {
 public:
  explicit RankCommand(const RankOptions& options)
      : options_(options), output_(options.output), surfer_(options.surfer) {
    if (options.stats) stats_.emplace(*options.stats);
    if (options.trace) trace_.emplace(*options.trace);
    run_.tolerance = options.solve.tolerance;
    run_.is_sweep = options.betas.size() > 1;
  }

  Status execute() {
    Progress progress(!options_.quiet && !edges_are_typed(options_) && !(trace_ && trace_->is_terminal()));
    if (const std::optional<std::uint64_t> bytes = total_size(options_.inputs);
        bytes && options_.read.node_files.empty())
      use_threads(*bytes / kBytesPerThread + 1);
    LabelledEdges input = read(progress);
    use_threads((run_.listed_edges + input.edges.nodes) / kEdgesPerThread + 1);
    run_.surfer_notes = surfer_.match(input.labels);
    run_.seconds.read = watch_.lap();

    progress.show([&] { return "building a graph of " + counted(run_.listed_edges, "edge"); });
    if (options_.validate) validator_.emplace(input.edges);
    run_.seconds.validate = watch_.lap();
    Graph graph(std::move(input.edges), options_.device);
    run_.size = graph.size();
    run_.placement = graph.placement();
    run_.seconds.build = watch_.lap();

    write_trace(fmt::format("{}step\tdead_end_mass\tdelta\trank_sum\n", run_.is_sweep ? "beta\t" : ""));
    bool reader_stayed = true;
    for (std::size_t i = 0; i < options_.betas.size() && reader_stayed; ++i) {
      if (i > 0) surfer_.start_from(graph.ranks());
      solve(options_.betas[i], graph, progress);
      reader_stayed = write(graph, input.labels, progress);
      run_.seconds.write += watch_.lap();
    }
    if (stats_) stats_->write(stats_json(run_));
    output_.commit();
    if (stats_) stats_->commit();
    if (trace_) trace_->commit();

    progress.stop();
    if (!options_.quiet && reader_stayed) print_notice(summary(run_));
    const std::optional<std::string> shortfall = why_not_converged(run_);
    if (shortfall) print_notice("pr_gpu: " + *shortfall + "\n");
    return shortfall ? Status::kNotConverged : Status::kDone;
  }

 private:
  void use_threads(std::uint64_t useful) const {
    if (!options_.threads_are_fixed) set_thread_count(static_cast<int>(std::min(useful, most_threads_)));
  }

  // CUDA starts meanwhile, as soon as the graph is known to be large enough for it.
  LabelledEdges read(Progress& progress) {
    const auto watch_gpu = [&](EdgeIndex edges) {
      if (!gpu_started_.valid() && wants_gpu(options_.device, edges))
        gpu_started_ = start_gpu(options_.device);
      // A GPU that was asked for and is not there ends the run at once.
      if (options_.device.device == Device::kGpu &&
          gpu_started_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        gpu_started_.get();
      }
    };
    watch_gpu(0);
    progress.show([] { return "reading"; });
    Input input = read_graph(options_.inputs, options_.read, [&](EdgeIndex edges) {
      progress.show([&] { return "reading: " + counted(edges, "edge"); });
      watch_gpu(edges);
    });
    run_.files = std::move(input.files);
    run_.dropped_loops = input.dropped_loops;
    run_.listed_edges = input.graph.edges.size();
    return std::move(input.graph);
  }

  void solve(double beta, Graph& graph, Progress& progress) {
    SolveOptions options = options_.solve;
    options.beta = beta;
    options.surfer = surfer_.surfer();
    const Solution solution = graph.solve(options, [&](std::uint64_t step, const StepTotals& totals) {
      progress.show([&] { return fmt::format("solving: step {}, Δ = {:.1e}", step, totals.delta); });
      if (!trace_) return;
      write_trace(fmt::format("{}{}\t{}\t{}\t{}\n", run_.is_sweep ? fmt::format("{}\t", beta) : "", step,
                              totals.dead_end_mass, totals.delta, totals.rank_sum));
    });
    run_.solves.push_back({beta, solution});
    if (options.surfer.dangling == Dangling::kLeak)
      run_.solves.back().leaked = std::max(1 - solution.last.rank_sum, 0.0);
    run_.seconds.solve += watch_.lap();
    if (validator_) validate(*validator_, options, graph, progress);
  }

  void write_trace(std::string_view text) {
    try {
      if (trace_) trace_->write(text);
    } catch (const ClosedPipe&) {
      trace_.reset();  // the ranks are still wanted
    }
  }

  void validate(Validator& validator, const SolveOptions& options, const Graph& graph, Progress& progress) {
    const Validation result = validator.check(
        options, run_.solves.back().solution, graph.ranks(), [&](std::uint64_t step, const StepTotals&) {
          progress.show([&] { return fmt::format("validating: step {}", step); });
        });
    run_.solves.back().validation = result;
    run_.seconds.validate += watch_.lap();
    if (result.passed()) return;
    progress.stop();
    if (!options_.quiet) print_notice(summary(run_));
    throw CheckError(
        fmt::format("the ranks are {:.3g} from the reference's in L1, past the limit of {:.3g}, and were "
                    "not written; try another --device",
                    result.l1, result.limit));
  }

  // False if the pipe was closed before the end.
  bool write(Graph& graph, const Labels& labels, Progress& progress) {
    const bool as_table = output_.is_terminal() && !options_.format;
    progress.show([&] { return "ordering " + counted(labels.size(), "rank"); });
    const double scale = options_.scale_by_nodes ? static_cast<double>(labels.size()) : 1;
    Run::Solve& solve = run_.solves.back();
    solve.solution.last.rank_sum *= scale;
    if (solve.solution.error_bound) *solve.solution.error_bound *= scale;
    const Ranking ranking =
        graph.ranking(labels, options_.top.value_or(as_table ? kTableRows : labels.size()), scale);
    progress.show([&] { return "writing " + counted(ranking.nodes.size(), "rank"); });
    // What goes down a pipe may come back to the terminal.
    if (options_.output == "-" || output_.is_terminal()) progress.stop();
    try {
      if (as_table) {
        output_.write((run_.is_sweep ? fmt::format("β = {}\n", solve.beta) : "") +
                      rank_table(ranking, labels));
      } else {
        std::optional<RankGroup> group;
        if (run_.is_sweep)
          group = {"beta", fmt::to_string(solve.beta), run_.solves.size() == 1,
                   run_.solves.size() == options_.betas.size()};
        write_ranks(
            ranking, labels, solve.solution, options_.format.value_or(Format::kTsv),
            [&](std::string_view text) { output_.write(text); }, group);
      }
    } catch (const ClosedPipe&) {
      return false;
    }
    return true;
  }

  const RankOptions& options_;
  std::uint64_t most_threads_ = thread_count();
  OutputFile output_;
  SurferInput surfer_;
  std::optional<Validator> validator_;
  std::optional<OutputFile> stats_;
  std::optional<OutputFile> trace_;
  std::shared_future<void> gpu_started_;
  Run run_;
  Stopwatch watch_;
};

}  // namespace

Status rank(int argc, const char* const* argv) {
  const std::optional<RankOptions> options = parse_rank_options(argc, argv);
  return options ? RankCommand(*options).execute() : Status::kDone;
}

}  // namespace pr_gpu::cli
