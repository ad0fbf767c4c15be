#include "solve/driver.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "pr_gpu/error.h"
#include "solve/accelerator.h"
#include "solve/order_proof.h"

namespace pr_gpu {
namespace {

constexpr std::uint64_t kUndampedStepLimit = 10'000;
constexpr std::uint64_t kPatience = 50;

// The steps in which Δ, which falls by at least the factor β in each, falls by `factor`. For β < 1.
std::uint64_t steps_to_shrink(double factor, double beta) {
  if (beta == 0) return 1;
  return static_cast<std::uint64_t>(std::clamp(std::ceil(std::log(factor) / std::log(beta)), 1.0, 1e18));
}

// With room for rounding to delay the last steps.
std::uint64_t default_step_limit(const SolveOptions& options, double rank_sum) {
  if (options.beta == 1) return kUndampedStepLimit;
  return most_power_steps(options, 8 * rank_sum) + 2 * kPatience;
}

// Tells when Δ has stopped falling. In exact arithmetic it never rises, and for β < 1 it always falls.
class DeltaWatch {
 public:
  explicit DeltaWatch(double beta) : beta_(beta) {}

  void see(double delta) {
    idle_steps_ = delta < lowest_ ? 0 : idle_steps_ + 1;
    lowest_ = std::min(lowest_, delta);
    level_steps_ = delta < level_ * (1 - 1e-9) ? 0 : level_steps_ + 1;
    if (level_steps_ == 0) level_ = delta;
  }

  // Δ is down to one step's rounding and stays there, or has not fallen in the time that must halve it.
  bool at_rounding_floor() const {
    if (idle_steps_ < kPatience) return false;
    return lowest_ <= 2 * kStepRounding || (beta_ < 1 && idle_steps_ >= steps_to_shrink(0.5, beta_));
  }

  // This cannot end a run early: rank that travels down a long path keeps Δ level too, and then settles.
  bool oscillating() const { return beta_ == 1 && level_steps_ >= 4; }

 private:
  double beta_;
  double lowest_ = INFINITY;
  std::uint64_t idle_steps_ = 0;  // since the lowest Δ
  double level_ = INFINITY;
  std::uint64_t level_steps_ = 0;  // since Δ last fell by more than its rounding
};

// A step maps the rank sum s to β·s + 1 − β, less any leak. An edge that is lost or counted twice breaks
// that.
void check_conservation(std::uint64_t step, const SolveOptions& options, const StepTotals& before,
                        double sum_after, double rounding) {
  const double leaked = options.surfer.dangling == Dangling::kLeak ? before.dead_end_mass : 0;
  const double expected = options.beta * (before.rank_sum - leaked) + (1 - options.beta);
  if (std::abs(sum_after - expected) <= 2 * rounding) return;
  throw CheckError(
      fmt::format("step {} did not conserve the rank sum ({} instead of {}), so the ranks are wrong; try "
                  "another --device",
                  step, sum_after, expected));
}

StepTotals worst_of(const Totals& totals) { return std::ranges::max(totals, {}, &StepTotals::delta); }

void certify(Solution& solution, double rounding, const SolveOptions& options) {
  solution.converged = solution.last.delta <= options.tolerance;
  if (options.beta < 1)
    solution.error_bound = (options.beta * solution.last.delta + rounding) / (1 - options.beta);
}

}  // namespace

// Δ starts at most at twice the rank sum.
std::uint64_t most_power_steps(const SolveOptions& options, double rank_sum) {
  return steps_to_shrink(std::max(options.tolerance, 1e-30) / 2 / rank_sum, options.beta);
}

void SolveOptions::check() const {
  if (!(beta >= 0 && beta <= 1)) throw UsageError(fmt::format("--beta must be from 0 to 1, not {}", beta));
  if (!std::isfinite(tolerance) || tolerance < 0) {
    throw UsageError(fmt::format("--tol must be a finite number that is 0 or more, not {}", tolerance));
  }
  if (max_steps == 0U) throw UsageError("--max-iter must be 1 or more");
  if (exact_steps == 0U) throw UsageError("--iterations must be 1 or more");
  if (max_steps && exact_steps)
    throw UsageError("--iterations fixes the number of steps, so leave out --max-iter");
  if (prove_order && exact_steps)
    throw UsageError("--iterations fixes the number of steps, so leave out --stop order");
  if (prove_order && beta == 1)
    throw UsageError("--stop order needs an error bound, and there is none at --beta 1; use a lower one");
}

std::vector<Solution> solve_vectors(Backend& backend, const SolveOptions& options,
                                    const StepObserver& observer) {
  options.check();
  options.surfer.check(backend.size().nodes);
  if (!options.surfer.seeds.empty() && !backend.takes_seeds()) {
    const Buffer<double> teleport = teleport_of(options.surfer.seeds, backend.size().nodes);
    SolveOptions spelled = options;
    spelled.surfer.seeds = {};
    spelled.surfer.teleport = teleport;
    return solve_vectors(backend, spelled, observer);
  }
  Totals last = backend.reset(options.surfer);
  std::vector<double> roundings(last.size());
  Solution solution{.last = worst_of(last),
                    .error_bound = {}};  // of the vector that is furthest from its end

  const double beta = options.beta;
  const bool fixed = options.exact_steps.has_value();
  const std::uint64_t power_limit = default_step_limit(options, std::max(solution.last.rank_sum, 1.0));
  std::uint64_t limit = options.exact_steps.value_or(options.max_steps.value_or(power_limit));
  Accelerator accelerator(backend, options);
  DeltaWatch watch(beta);
  std::optional<OrderProof> proof;
  if (options.prove_order) proof.emplace(*options.prove_order, backend.size().nodes);
  bool is_proved = false;
  const auto reason_to_stop = [&]() -> std::optional<Stop> {
    if (!fixed && solution.converged) return Stop::kConverged;
    if (is_proved) return Stop::kOrderProved;
    if (!fixed && watch.at_rounding_floor()) return Stop::kRoundingFloor;
    if (solution.steps < limit) return std::nullopt;
    if (fixed) return Stop::kStepsTaken;
    return watch.oscillating() ? Stop::kOscillating : Stop::kStepLimit;
  };
  while (!reason_to_stop()) {
    const double look_at_delta = proof ? proof->next_look() * (1 - beta) : -1;
    StepRequest request{beta, limit - solution.steps,
                        fixed ? -1 : std::max(options.tolerance, look_at_delta)};
    if (const std::optional<Correction> correction = accelerator.prepare(request)) {
      solution.accelerated = true;
      solution.steps += correction->sweeps;
      solution.edge_visits += correction->edge_visits;
      last = correction->totals.value_or(last);
      // At worst, power steps start afresh from here.
      if (!options.max_steps) limit = solution.steps + power_limit;
      watch = DeltaWatch(beta);
    }
    for (const Totals& step : backend.advance(request)) {
      ++solution.steps;
      solution.edge_visits += backend.size().edges;
      solution.last = worst_of(step);
      if (observer) observer(solution.steps, solution.last);
      for (std::size_t vector = 0; vector < step.size(); ++vector) {
        roundings[vector] = backend.step_rounding() * std::max(last[vector].rank_sum, 1.0);
        check_conservation(solution.steps, options, last[vector], step[vector].rank_sum, roundings[vector]);
      }
      last = step;
      watch.see(solution.last.delta);
      accelerator.see(solution.last.delta);
      certify(solution, std::ranges::max(roundings), options);
    }
    if (proof && !solution.converged && solution.last.delta <= look_at_delta)
      is_proved = proof->holds(backend, last.size(), solution.error_bound.value_or(INFINITY));
  }
  solution.stop = reason_to_stop().value_or(Stop::kStepLimit);
  std::vector<Solution> solutions(last.size(), solution);
  for (std::size_t vector = 0; vector < last.size(); ++vector) {
    solutions[vector].last = last[vector];
    certify(solutions[vector], roundings[vector], options);
    if (!fixed && solutions[vector].converged) solutions[vector].stop = Stop::kConverged;
  }
  return solutions;
}

}  // namespace pr_gpu
