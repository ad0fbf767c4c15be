#include "solve/accelerator.h"

#include <algorithm>

#include "solve/anderson.h"

namespace pr_gpu {
namespace {

// Smaller graphs take no time either way, and their traces then match the textbooks.
constexpr EdgeIndex kFewestEdges = 10'000;
// Nearer to 1, fp32 cannot tell the correction's equations from singular ones.
constexpr double kLargestBeta = 0.99999;
// A sweep's change cannot fall far below this share of e, for fp32's rounding.
constexpr double kSweepFloor = 4e-7;
// Nor can Δ below this, for fp64's.
constexpr double kStepFloor = 1e-16;

// The correction leaves out what its dead ends pass on. Rescaling makes up for that only if it goes where
// jumps go.
bool can_be_corrected(const Surfer& surfer) {
  return surfer.dangling != Dangling::kSpread ||
         (surfer.batch.empty() && surfer.seeds.empty() && std::ranges::equal(surfer.spread, surfer.teleport));
}

}  // namespace

Accelerator::Accelerator(Backend& backend, const SolveOptions& options)
    : before_pass_(options.before_pass),
      beta_(options.beta),
      dangling_(options.surfer.dangling),
      history_(beta_ > 0.9 ? kMostHistory : 5),  // a longer one pays only where there are many sweeps
      nodes_(backend.size().nodes),
      rate_(beta_ / 8) {
  if (options.method == Method::kAuto && !options.exact_steps && beta_ > 0 && beta_ <= kLargestBeta &&
      backend.size().edges * std::max<std::size_t>(options.surfer.batch.size(), 1) >= kFewestEdges &&
      (backend.size().dead_ends == 0 || can_be_corrected(options.surfer))) {
    corrector_ = backend.make_corrector(history_);
  }
}

void Accelerator::see(double delta) {
  if (to_beat_ && !(delta < *to_beat_)) corrector_.reset();
  if (steps_++ > 0 && !to_beat_) rate_ = std::min(delta / delta_, beta_);
  to_beat_.reset();
  delta_ = delta;
}

void Accelerator::keep_in(Notes& notes) {
  bool corrects = corrector_ != nullptr;
  notes.keep("corrects", corrects);
  if (!corrects) corrector_.reset();
  notes.keep("power_steps", steps_);
  notes.keep("last_delta", delta_);
  notes.keep("rate", rate_);
  notes.keep("delta_to_beat", to_beat_);
}

// In units of a power step. A correction gains up to six digits, for its two ends and a certifying step. A
// digit is priced as if the graph had traps, whose error fades only by β: power steps from uniform ranks may
// never stir that error, as between separate components, but sweeps do.
bool Accelerator::pays() const {
  if (steps_ == 0 || delta_ <= std::max(tolerance_, 10 * kStepFloor)) return false;
  const double digits = std::log10(delta_ / tolerance_);
  const double core = corrector_->work().core_share;
  const double per_digit = std::min(1.55 / std::sqrt(1 - beta_), 30.0);
  return digits / -std::log10(rate_) > std::ceil(digits / 6.5) * (2.5 - core) + per_digit * digits * core;
}

std::optional<Correction> Accelerator::prepare(StepRequest& request) {
  if (!corrector_) return std::nullopt;
  tolerance_ = std::max(request.halt_at_delta, kStepFloor);
  std::optional<Correction> correction;
  if (request.most_steps > 2 && pays()) correction = correct(request);
  // A graph that has stepped fast for a while is not looked at after every step.
  request.most_steps = std::min<std::uint64_t>(request.most_steps, correction || steps_ < 4 ? 1 : 4);
  return correction;
}

Correction Accelerator::correct(StepRequest& request) {
  const SweepWork work = corrector_->work();
  const double scale = nodes_ / delta_;
  corrector_->begin({static_cast<float>(beta_), static_cast<float>(scale),
                     static_cast<float>(dangling_ == Dangling::kSelf ? 1 - beta_ : 1)});

  Correction correction;
  Anderson anderson(history_);
  double lowest = INFINITY;
  double left = 0;  // the estimated residual in L1, scaled
  for (unsigned idle = 0;
       work.core_share > 0 && correction.sweeps + 1 < request.most_steps && idle < 3 * history_;) {
    if (before_pass_) before_pass_();
    const HistorySlot slot = anderson.next_slot();
    const SweepTotals totals = corrector_->sweep(slot);
    const Anderson::Mix mix = anderson.add(totals);
    ++correction.sweeps;
    correction.edge_visits += work.sweep_visits;
    left = totals.change * mix.gain;
    if (!std::isfinite(left + totals.size)) {
      corrector_.reset();
      return correction;
    }
    if (slot.filled > 1) corrector_->mix(slot, mix.weights);
    if (left <= std::max(tolerance_ * scale, kSweepFloor * totals.size)) break;
    // Progress is judged against what a power step is sure to make.
    lowest *= beta_;
    idle = left < lowest ? 0 : idle + 1;
    lowest = std::min(lowest, left);
  }

  Totals& corrected = correction.totals.emplace(corrector_->apply());
  for (std::size_t vector = 0; vector < corrected.size(); ++vector) {
    const double factor = dangling_ == Dangling::kLeak ? 1 : 1 / corrected[vector].rank_sum;
    corrected[vector] = {corrected[vector].dead_end_mass * factor, 0, corrected[vector].rank_sum * factor};
    request.rescale[vector] = factor;
  }
  correction.edge_visits += work.closing_visits;
  to_beat_ = delta_ * std::pow(beta_, static_cast<double>(correction.sweeps + 1));
  return correction;
}

}  // namespace pr_gpu
