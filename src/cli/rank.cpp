// The main command: read, build, solve, write.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <numeric>

#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/rank_options.h"
#include "cli/settings.h"
#include "cli/summary.h"
#include "graph/stored.h"
#include "io/bytes/members.h"
#include "io/bytes/output_file.h"
#include "pr_gpu/write.h"
#include "support/stopwatch.h"
#include "support/text.h"

namespace pr_gpu::cli {
namespace {

bool edges_are_typed(const RankOptions& options) {
  return std::ranges::count(options.inputs, "-") > 0 && isatty(STDIN_FILENO) != 0;
}

// A thread is worth its start from about this much text.
constexpr std::uint64_t kBytesPerThread = 1 << 21;
// A pass for a batch of queries, in passes for one.
constexpr EdgeIndex kBatchWork = 4;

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
  RankCommand(const RankOptions& options, cluster::Team* team)
      : options_(options),
        team_(team),
        checkpoint_(open_checkpoint(options)),
        output_(options.output, owner()),
        surfer_(options.surfer),
        is_sweep_(options.betas.size() > 1) {
    if (options.stats) stats_.emplace(*options.stats, owner());
    if (options.trace) trace_.emplace(*options.trace, owner());
    run_.tolerance = options.solve.tolerance;
    run_.adds_repeats = options.read.count_repeats || !options.read.weight.empty();
  }

  Status execute() {
    Progress progress(!options_.quiet && !edges_are_typed(options_) && !(trace_ && trace_->is_terminal()));
    if (const std::optional<std::uint64_t> bytes = total_size(options_.inputs);
        bytes && options_.read.node_files.empty())
      use_threads(*bytes / kBytesPerThread + 1);
    Input input = read(progress);
    const EdgeIndex work =
        (run_.counts.listed + input.labels().size()) * (options_.surfer.query_file ? kBatchWork : 1);
    use_threads(threads_worth(work));
    find_surfer(input);
    const std::shared_ptr<const StoredGraph> stored = team_ != nullptr ? input.stored : nullptr;
    load_if_needed(input);
    const LabelTable labels = input.labels();
    run_.seconds.read = watch_.lap();

    progress.show([&] { return "building a graph of " + counted(run_.counts.listed, "edge"); });
    if (options_.validate) validator_.emplace(input.graph.edges);
    run_.seconds.validate = watch_.lap();
    if (options_.writes_records) links_ = input.graph.edges.copy();
    Graph graph = team_ != nullptr ? Graph(*stored, options_.device, *team_)
                  : input.stored   ? Graph(*input.stored, options_.device)
                                   : Graph(std::move(input.graph.edges), options_.device);
    run_.size = graph.size();
    run_.seconds.build = watch_.lap();

    if (options_.surfer.query_file) {
      solve_queries(graph, labels, progress);
    } else {
      solve_for_each_beta(graph, labels, progress);
    }
    if (stats_) stats_->write(stats_json(run_));
    output_.commit();
    if (stats_) stats_->commit();
    if (trace_) trace_->commit();
    if (checkpoint_) checkpoint_->remove();

    progress.stop();
    if (!options_.quiet && reader_stayed_) print_notice(summary(run_));
    const std::optional<std::string> shortfall = why_not_converged(run_);
    if (shortfall) print_notice("pr_gpu: " + *shortfall + "\n");
    return shortfall ? Status::kNotConverged : Status::kDone;
  }

 private:
  // Of the drafts. The checkpoint's lock keeps any other run from having the same.
  std::string owner() const {
    return checkpoint_ ? std::filesystem::canonical(*options_.checkpoint).string() : "";
  }

  void use_threads(std::uint64_t useful) const {
    if (!options_.threads_are_fixed) set_thread_count(static_cast<int>(std::min(useful, most_threads_)));
  }

  // CUDA starts meanwhile, as soon as the graph is known to be large enough for it.
  Input read(Progress& progress) {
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
    const ReadObserver observer = [&](EdgeIndex edges) {
      progress.show([&] { return "reading: " + counted(edges, "edge"); });
      watch_gpu(edges);
    };
    ReadOptions how = options_.read;
    how.in_parts = team_ != nullptr;
    if (checkpoint_) checkpoint_->require(solve_settings(options_));
    Input input = checkpoint_ ? checkpoint_->read(options_.inputs, how, observer)
                              : read_graph(options_.inputs, how, observer);
    if (team_ != nullptr && !input.stored) input.store();
    run_.files = std::move(input.files);
    run_.counts = input.counts;
    return input;
  }

  void find_surfer(Input& input) {
    for (double& rank : input.stored_ranks) rank /= scale(input.labels());
    surfer_.start_from(std::move(input.stored_ranks));
    run_.surfer_notes = surfer_.match(input.labels());
    if (!checkpoint_) return;
    checkpoint_->require(surfer_settings(surfer_.surfer()));
    checkpoint_->begin();
  }

  void load_if_needed(Input& input) const {
    if (input.stored && input.stored->is_weighted && options_.writes_records)
      throw UsageError(
          "Hadoop records cannot hold this graph's weights or counted repeats; give another --format");
    if (input.stored && (options_.validate || options_.writes_records)) {
      // Both hold a second graph.
      const char* const option = options_.validate ? "--validate" : "--format hadoop";
      require_memory(option, input.stored->shape().bytes_in_memory() + 16 * input.stored->edges());
      input.load(option);
    }
  }

  double scale(const LabelTable& labels) const {
    return options_.scale_by_nodes ? static_cast<double>(labels.size()) : 1;
  }

  // The seeds that are left out of a result may be anywhere in the order that is to be proved.
  SolveOptions solve_options(double beta, std::size_t excluded) const {
    SolveOptions options = options_.solve;
    options.beta = beta;
    options.surfer = surfer_.surfer();
    if (options.prove_order && options_.surfer.excludes_seeds) *options.prove_order += excluded;
    return options;
  }

  // Whether each β starts from the ranks of the one before.
  bool warms_up(const Graph& graph) const {
    return is_sweep_ && !options_.solve.exact_steps && graph.placement().blocks.bands == 0 &&
           team_ == nullptr;
  }

  void solve_for_each_beta(Graph& graph, const LabelTable& labels, Progress& progress) {
    write_trace(fmt::format("{}step\tdead_end_mass\tdelta\trank_sum\n", is_sweep_ ? "beta\t" : ""));
    const Query seeds = options_.surfer.excludes_seeds ? surfer_.seeds() : Query();
    for (std::size_t i = 0; i < options_.betas.size() && reader_stayed_; ++i) {
      const double beta = options_.betas[i];
      if (i > 0 && warms_up(graph)) surfer_.start_from(graph.ranks());
      SolveOptions options = solve_options(beta, seeds.size());
      if (checkpoint_) options.keeper = &checkpoint_->keeper(i);
      const Solution solution = graph.solve(options, [&](std::uint64_t step, const StepTotals& totals) {
        progress.show([&] { return fmt::format("solving: step {}, Δ = {:.1e}", step, totals.delta); });
        if (!trace_) return;
        write_trace(fmt::format("{}{}\t{}\t{}\t{}\n", is_sweep_ ? fmt::format("{}\t", beta) : "", step,
                                totals.dead_end_mass, totals.delta, totals.rank_sum));
      });
      const Solution scaled = record({is_sweep_ ? fmt::format("at β = {}, ", beta) : "", solution}, options,
                                     graph, labels, progress);
      std::optional<RankGroup> group;
      if (is_sweep_) group = {"beta", fmt::to_string(beta), i == 0, i + 1 == options_.betas.size()};
      progress.show([&] { return "writing ranks"; });
      write(graph, labels, scaled, seeds, group, progress);
    }
  }

  void solve_queries(Graph& graph, const LabelTable& labels, Progress& progress) {
    const Queries& queries = surfer_.queries();
    const std::size_t count = queries.seeds.size();
    const SolveOptions options =
        solve_options(options_.betas[0], std::ranges::max(queries.seeds, {}, &Query::size).size());
    graph.solve_each(queries.seeds, options, [&](std::size_t index, const Solution& solution) {
      progress.show([&] { return fmt::format("solved {} of {} queries", index + 1, count); });
      const Query& seeds = queries.seeds[index];
      SolveOptions own = options;
      own.surfer.seeds = seeds;
      const Solution scaled =
          record({"for the last to settle, " + excerpt(queries.names[index]) + ", ", solution}, own, graph,
                 labels, progress);
      write(graph, labels, scaled, options_.surfer.excludes_seeds ? seeds : Query(),
            RankGroup{"query", std::string(queries.names[index]), index == 0, index + 1 == count}, progress);
      return reader_stayed_;
    });
  }

  // Of what the ranks would sum to without the leak. That tends to 1, from the sum of any stored ranks.
  double lost_share(const Solution& solution, const SolveOptions& options, const Graph& graph) const {
    const std::span<const double> start = options.surfer.start;
    const double excess = options_.read.stored_ranks && !solution.accelerated && !warms_up(graph)
                              ? std::accumulate(start.begin(), start.end(), -1.0)
                              : 0;
    const double whole = 1 + excess * std::pow(options.beta, static_cast<double>(solution.steps));
    return whole > 0 ? std::max(1 - solution.last.rank_sum / whole, 0.0) : 0;
  }

  // Validates the solve if that is wanted. Returns its solution, scaled as the ranks will be.
  Solution record(Run::Solve solve, const SolveOptions& options, const Graph& graph, const LabelTable& labels,
                  Progress& progress) {
    run_.seconds.solve += watch_.lap();
    run_.placement = graph.placement();
    if (checkpoint_)
      run_.saves = {checkpoint_->pace().saves(), checkpoint_->pace().seconds(), checkpoint_->was_found()};
    if (validator_) {
      solve.validation = validator_->check(
          options, solve.solution, graph.ranks(), [&](std::uint64_t step, const StepTotals&) {
            progress.show([&] { return fmt::format("validating: step {}", step); });
          });
      run_.seconds.validate += watch_.lap();
    }
    Solution& solution = solve.solution;
    if (options.surfer.dangling == Dangling::kLeak) solve.leaked = lost_share(solution, options, graph);
    solution.last.rank_sum *= scale(labels);
    if (solution.error_bound) *solution.error_bound *= scale(labels);
    run_.add(solve, options_.surfer.query_file.has_value());
    if (solve.validation && !solve.validation->passed()) {
      progress.stop();
      if (!options_.quiet) print_notice(summary(run_));
      solve.validation->require();
    }
    return solution;
  }

  void write_trace(std::string_view text) {
    try {
      if (trace_) trace_->write(text);
    } catch (const ClosedPipe&) {
      trace_.reset();  // the ranks are still wanted
    }
  }

  void write(Graph& graph, const LabelTable& labels, const Solution& solution, const Query& excluded,
             const std::optional<RankGroup>& group, Progress& progress) {
    const bool as_table = output_.is_terminal() && !options_.format && !cluster::has_false_terminal();
    const TextSink sink = [&](std::string_view text) {
      // What goes down a pipe may come back to the terminal.
      if (options_.output == "-" || output_.is_terminal()) progress.stop();
      output_.write(text);
    };
    const RankSource ranking = [&](const RankSink& take) {
      graph.ranking(labels, options_.top.value_or(as_table ? kTableRows : labels.size()),
                    {scale(labels), options_.surfer.query_file || options_.surfer.excludes_seeds, excluded},
                    take);
    };
    try {
      if (options_.writes_records) {
        Buffer<double> ranks = graph.ranks();
        for (double& rank : ranks) rank *= scale(labels);
        write_graph({*labels.held(), std::move(links_)}, GraphFormat::kHadoop, sink, {ranks});
      } else if (as_table) {
        sink((group ? fmt::format("{} {}\n", group->column, printable(group->key)) : "") +
             rank_table(ranking, options_.surfer.query_file ? 0 : labels.size()));
      } else {
        write_ranks(ranking, solution, options_.format.value_or(Format::kTsv), sink, group);
      }
    } catch (const ClosedPipe&) {
      reader_stayed_ = false;
    }
    run_.seconds.write += watch_.lap();
  }

  const RankOptions& options_;
  cluster::Team* team_;
  std::unique_ptr<Checkpoint> checkpoint_;
  std::uint64_t most_threads_ = thread_count();
  OutputFile output_;
  SurferInput surfer_;
  bool is_sweep_;
  bool reader_stayed_ = true;
  EdgeList links_;  // for Hadoop records
  std::optional<Validator> validator_;
  std::optional<OutputFile> stats_;
  std::optional<OutputFile> trace_;
  std::shared_future<void> gpu_started_;
  Run run_;
  Stopwatch watch_;
};

}  // namespace

Command rank_command(cluster::Team* team) {
  Command command = describe_ranking();
  command.run = [team](const Arguments& arguments) {
    const std::optional<RankOptions> options = parse_rank_options(arguments);
    return options ? RankCommand(*options, team).execute() : Status::kDone;
  };
  return command;
}

}  // namespace pr_gpu::cli
