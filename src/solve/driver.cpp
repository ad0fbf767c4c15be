#include "solve/driver.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "backend/spelled_surfer.h"
#include "pr_gpu/error.h"
#include "solve/accelerator.h"
#include "solve/keeper.h"
#include "solve/order_proof.h"
#include "support/text.h"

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

  void keep_in(Notes& notes) {
    notes.keep("lowest_delta", lowest_);
    notes.keep("idle_steps", idle_steps_);
    notes.keep("level_delta", level_);
    notes.keep("level_steps", level_steps_);
  }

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

// One solve, from the backend's reset to the certifying step.
class Driver {
 public:
  Driver(Backend& backend, const SolveOptions& options, const StepObserver& observer)
      : backend_(backend),
        options_(options),
        observer_(observer),
        last_(backend.reset(options.surfer)),
        roundings_(last_.size()),
        solution_{.last = worst_of(last_), .error_bound = {}},
        power_limit_(default_step_limit(options, std::max(solution_.last.rank_sum, 1.0))),
        limit_(options.exact_steps.value_or(options.max_steps.value_or(power_limit_))),
        accelerator_(backend, options),
        watch_(options.beta) {
    if (options.prove_order) proof_.emplace(*options.prove_order, backend.size().nodes);
  }

  // The backend has the state's ranks.
  void resume(const SolveState& state) {
    Notes notes(state.notes);
    keep_in(notes);
    solution_.resumed_from_step = solution_.steps;
    for (const ObservedStep& step : state.steps) observe(step);
    take_steps();
  }

  std::vector<Solution> run() {
    while (!reason_to_stop()) {
      prepare_request();
      if (options_.keeper != nullptr && solution_.steps > 0)
        options_.keeper->offer(backend_.size().nodes, [&] { return state(); });
      take_steps();
    }
    solution_.stop = reason_to_stop().value_or(Stop::kStepLimit);
    std::vector<Solution> solutions(last_.size(), solution_);
    for (std::size_t vector = 0; vector < last_.size(); ++vector) {
      solutions[vector].last = last_[vector];
      certify(solutions[vector], roundings_[vector], options_);
      if (!is_fixed() && solutions[vector].converged) solutions[vector].stop = Stop::kConverged;
    }
    return solutions;
  }

 private:
  bool is_fixed() const { return options_.exact_steps.has_value(); }
  double look_at_delta() const { return proof_ ? proof_->next_look() * (1 - options_.beta) : -1; }

  std::optional<Stop> reason_to_stop() const {
    if (!is_fixed() && solution_.converged) return Stop::kConverged;
    if (is_proved_) return Stop::kOrderProved;
    if (!is_fixed() && watch_.at_rounding_floor()) return Stop::kRoundingFloor;
    if (solution_.steps < limit_) return std::nullopt;
    if (is_fixed()) return Stop::kStepsTaken;
    return watch_.oscillating() ? Stop::kOscillating : Stop::kStepLimit;
  }

  void prepare_request() {
    request_ = {options_.beta, limit_ - solution_.steps,
                is_fixed() ? -1 : std::max(options_.tolerance, look_at_delta())};
    const std::optional<Correction> correction = accelerator_.prepare(request_);
    if (!correction) return;
    solution_.accelerated = true;
    solution_.steps += correction->sweeps;
    solution_.edge_visits += correction->edge_visits;
    last_ = correction->totals.value_or(last_);
    // At worst, power steps start afresh from here.
    if (!options_.max_steps) limit_ = solution_.steps + power_limit_;
    watch_ = DeltaWatch(options_.beta);
  }

  void take_steps() {
    if (options_.before_pass) options_.before_pass();
    for (std::size_t vector = 0; vector < last_.size(); ++vector)
      request_.dead_end_mass[vector] = last_[vector].dead_end_mass;
    request_.residual = accelerator_.residual();
    for (const Totals& step : backend_.advance(request_)) {
      ++solution_.steps;
      solution_.edge_visits += backend_.size().edges;
      solution_.last = worst_of(step);
      observe({solution_.steps, solution_.last});
      for (std::size_t vector = 0; vector < step.size(); ++vector) {
        roundings_[vector] = backend_.step_rounding() * std::max(last_[vector].rank_sum, 1.0);
        check_conservation(solution_.steps, options_, last_[vector], step[vector].rank_sum,
                           roundings_[vector]);
      }
      last_ = step;
      watch_.see(solution_.last.delta);
      accelerator_.see(solution_.last.delta);
      certify(solution_, std::ranges::max(roundings_), options_);
    }
    if (proof_ && !solution_.converged && solution_.last.delta <= look_at_delta())
      is_proved_ = proof_->holds(backend_, last_.size(), solution_.error_bound.value_or(INFINITY));
  }

  void observe(const ObservedStep& step) {
    if (options_.keeper != nullptr) observed_.push_back(step);
    if (observer_) observer_(step.step, step.totals);
  }

  // All that lasts from prepare_request() to take_steps(), for one vector.
  void keep_in(Notes& notes) {
    notes.keep("steps", solution_.steps);
    notes.keep("edge_visits", solution_.edge_visits);
    notes.keep("accelerated", solution_.accelerated);
    notes.keep("dead_end_mass", last_[0].dead_end_mass);
    notes.keep("rank_sum", last_[0].rank_sum);
    notes.keep("power_limit", power_limit_);
    notes.keep("limit", limit_);
    notes.keep("beta", request_.beta);
    notes.keep("most_steps", request_.most_steps);
    notes.keep("halt_at_delta", request_.halt_at_delta);
    notes.keep("rescale", request_.rescale[0]);
    accelerator_.keep_in(notes);
    watch_.keep_in(notes);
    if (proof_) proof_->keep_in(notes);
  }

  SolveState state() {
    Notes notes;
    keep_in(notes);
    return {notes.text(), observed_, backend_.rank_reader()};
  }

  Backend& backend_;
  const SolveOptions& options_;
  const StepObserver& observer_;
  Totals last_;
  std::vector<double> roundings_;
  Solution solution_;  // of the vector that is furthest from its end
  std::uint64_t power_limit_;
  std::uint64_t limit_;
  Accelerator accelerator_;
  DeltaWatch watch_;
  std::optional<OrderProof> proof_;
  bool is_proved_ = false;
  StepRequest request_{};
  std::vector<ObservedStep> observed_;
};

}  // namespace

// Δ starts at most at twice the rank sum.
std::uint64_t most_power_steps(const SolveOptions& options, double rank_sum) {
  return steps_to_shrink(std::max(options.tolerance, 1e-30) / 2 / rank_sum, options.beta);
}

std::optional<std::string> shortfall(const Solution& solution, double tolerance) {
  const std::string steps = counted(solution.steps, "step");
  const double delta = solution.last.delta;
  if (solution.stop == Stop::kStepLimit) {
    return fmt::format("not converged: Δ is {:.3g} after {}, above --tol {}; raise --max-iter", delta, steps,
                       tolerance);
  }
  if (solution.stop == Stop::kRoundingFloor) {
    return fmt::format(
        "not converged: fp64 rounding keeps Δ near {:.2g} on this graph, so --tol {} cannot be "
        "reached; raise it",
        delta, tolerance);
  }
  if (solution.stop == Stop::kOscillating) {
    return fmt::format(
        "not converged: Δ stays at {:.3g} after {}, so the ranks oscillate or are still on their way down a "
        "long path; use a --beta below 1, or raise --max-iter",
        delta, steps);
  }
  return std::nullopt;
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
  const std::optional<SolveState> state =
      options.keeper != nullptr ? options.keeper->load(backend.size().nodes) : std::nullopt;
  SolveOptions own = options;
  if (state) own.surfer.read_start = state->ranks;
  const SpelledSurfer surfer(own.surfer, backend);
  own.surfer = *surfer;
  Driver driver(backend, own, observer);
  if (state) driver.resume(*state);
  return driver.run();
}

}  // namespace pr_gpu
