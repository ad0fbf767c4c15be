#include "measure.h"

#include <fmt/format.h>

#include <algorithm>

#include "pr_gpu/error.h"
#include "solve/distance.h"
#include "solve/driver.h"
#include "support/stopwatch.h"

namespace pr_gpu::bench {
namespace {

constexpr std::uint64_t kCheckedSteps = 4;
constexpr std::uint64_t kTimedSteps = 16;

// `run` returns its own seconds.
template <class Run>
Timing time_runs(std::size_t runs, Run run) {
  run();
  std::vector<double> seconds(runs);
  std::ranges::generate(seconds, run);
  return timing_of(std::move(seconds));
}

class Trial {
 public:
  Trial(const EdgeList& edges, const Contender& oracle, SolveOptions options, std::size_t runs)
      : edges_(edges), options_(std::move(options)), runs_(runs) {
    double seconds = 0;
    const std::unique_ptr<Backend> backend = build(oracle, seconds);
    size_ = backend->size();
    expected_ = first_steps(*backend);
  }

  const GraphSize& size() const { return size_; }

  Measurement run(const Contender& contender, bool solves) {
    Measurement result;
    result.contender = contender.name;
    try {
      EdgeList warm_up(2, {{0, 1}});
      contender.build(warm_up);
      const std::unique_ptr<Backend> backend = build(contender, result.build_seconds);
      if (!backend) throw Error("the graph is too large for its 32-bit indices");
      require_close(first_steps(*backend), expected_, std::max(1e-12, backend->step_rounding()));
      result.pass = time_runs(runs_, [&] { return time_pass(*backend); });
      if (solves) time_solve(*backend, result);
    } catch (const Error& error) {
      result.failure = error.what();
    }
    return result;
  }

 private:
  std::unique_ptr<Backend> build(const Contender& contender, double& seconds) {
    if (copy_.runs.empty()) copy_ = edges_.copy();
    Stopwatch watch;
    std::unique_ptr<Backend> backend = contender.build(copy_);
    seconds = watch.lap();
    return backend;
  }

  Buffer<double> first_steps(Backend& backend) const {
    solve_ranks(backend, {.beta = options_.beta, .exact_steps = kCheckedSteps});
    return backend.ranks(0);
  }

  static void require_close(const Buffer<double>& ranks, const Buffer<double>& expected, double limit) {
    const double l1 = distance_between(ranks, expected).l1;
    if (!(l1 <= limit)) throw CheckError(fmt::format("its ranks are off by {:.3g} in L1", l1));
  }

  double time_pass(Backend& backend) const {
    backend.reset({});
    Stopwatch watch;
    for (std::uint64_t left = kTimedSteps; left > 0;)
      left -= backend.advance({options_.beta, left, -1}).size();
    return watch.lap() / kTimedSteps;
  }

  // A step that was just validated certifies the solve, and all solves must agree within their bounds.
  void time_solve(Backend& backend, Measurement& result) {
    Solution solution;
    result.solve = time_runs(runs_, [&] {
      Stopwatch watch;
      solution = solve_ranks(backend, options_);
      return watch.lap();
    });
    result.steps = solution.steps;
    if (!solution.converged) throw CheckError("it did not converge");
    if (solved_.empty()) {
      solved_ = backend.ranks(0);
      solved_bound_ = solution.error_bound;
    } else if (solved_bound_ && solution.error_bound) {
      require_close(backend.ranks(0), solved_, *solved_bound_ + *solution.error_bound);
    }
  }

  const EdgeList& edges_;
  EdgeList copy_;  // for the contenders, which may use it up
  SolveOptions options_;
  std::size_t runs_;
  GraphSize size_;
  Buffer<double> expected_;
  Buffer<double> solved_;
  std::optional<double> solved_bound_;
};

}  // namespace

Timing timing_of(std::vector<double> seconds) {
  std::ranges::sort(seconds);
  const double median = (seconds[seconds.size() / 2] + seconds[(seconds.size() - 1) / 2]) / 2;
  return {median, (seconds.back() - seconds.front()) / median};
}

const Measurement* GraphResult::best_baseline() const {
  const Measurement* best = nullptr;
  for (const Measurement& baseline : baselines) {
    if (baseline.failure.empty() && (best == nullptr || baseline.pass.median < best->pass.median))
      best = &baseline;
  }
  return best;
}

GraphResult measure(const std::string& name, const EdgeList& edges, const Platform& platform,
                    const SolveOptions& options, std::size_t runs) {
  Trial trial(edges, platform.oracle, options, runs);
  GraphResult result{name, trial.size(), trial.run(platform.product, true), {}};
  for (const Contender& baseline : platform.baselines) result.baselines.push_back(trial.run(baseline, false));
  for (const Measurement* best = nullptr; (best = result.best_baseline()) != nullptr && !best->solve;) {
    const std::size_t index = best - result.baselines.data();
    result.baselines[index] = trial.run(platform.baselines[index], true);
  }
  return result;
}

}  // namespace pr_gpu::bench
