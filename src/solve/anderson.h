// Anderson acceleration: of the last few results of a fixed-point iteration, the mix whose changes cancel
// best.
#pragma once

#include <array>

#include "backend/corrector.h"

namespace pr_gpu {

class Anderson {
 public:
  struct Mix {
    MixWeights weights;
    double gain;  // the mixed change over the newest, in L2
  };

  explicit Anderson(unsigned history) : history_(history) {}

  // Where the next sweep goes.
  HistorySlot next_slot() const { return {sweeps_ % history_, std::min(sweeps_ + 1, history_)}; }

  // Takes that sweep's totals.
  Mix add(const SweepTotals& totals);

 private:
  unsigned history_;
  unsigned sweeps_ = 0;
  std::array<std::array<double, kMostHistory>, kMostHistory> products_{};
};

}  // namespace pr_gpu
