// --method auto: between power steps, corrects the ranks where that is faster than stepping on.
#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>

#include "backend/backend.h"
#include "backend/corrector.h"
#include "solve/notes.h"

namespace pr_gpu {

struct Correction {
  std::uint64_t sweeps = 0;
  EdgeIndex edge_visits = 0;
  std::optional<Totals> totals;  // if the ranks were changed: of those that the request starts from
};

class Accelerator {
 public:
  // The options must last.
  Accelerator(Backend& backend, const SolveOptions& options);

  // Called before each request, which it adjusts, and whose halt it aims for. A correction leaves at least
  // one of the request's passes.
  std::optional<Correction> prepare(StepRequest& request);

  // Called with the Δ of each power step.
  void see(double delta);

  // Where a power step is to leave its residual, or null.
  float* residual() const { return corrector_ ? corrector_->residual() : nullptr; }

  void keep_in(Notes& notes);

 private:
  bool pays() const;
  Correction correct(StepRequest& request);

  const std::function<void()>& before_pass_;
  double beta_;
  Dangling dangling_;
  double tolerance_ = 0;
  unsigned history_;
  NodeId nodes_;
  std::unique_ptr<Corrector> corrector_;  // null once it has stopped helping
  std::uint64_t steps_ = 0;
  double delta_ = INFINITY;
  double rate_;                    // by which a power step is expected to shrink Δ
  std::optional<double> to_beat_;  // after a correction, the Δ that power steps were sure to reach instead
};

}  // namespace pr_gpu
