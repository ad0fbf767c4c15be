// When to save: as often as keeps all saves within a share of the time so far.
#pragma once

#include <algorithm>

namespace pr_gpu {

// Times are seconds since the run began.
class SavingPace {
 public:
  // It leaves room below 5% for a save that takes longer than the last.
  static constexpr double kShare = 0.04;

  bool is_due(double now, double bytes) const {
    const double cost = saves_ > 0 ? last_cost_ : kFirstSeconds + bytes / kFirstBytesPerSecond;
    // The time that reading took is not all spent on the first few steps.
    return spent_ + cost <= kShare * now && now - last_end_ >= kLeastGap * cost;
  }

  void record(double begin, double end) {
    ++saves_;
    spent_ += last_cost_ = end - begin;
    last_end_ = end;
  }

  unsigned saves() const { return saves_; }
  double seconds() const { return spent_; }

 private:
  static constexpr double kFirstSeconds = 2e-3;
  static constexpr double kFirstBytesPerSecond = 5e8;
  static constexpr double kLeastGap = 5;

  unsigned saves_ = 0;
  double spent_ = 0;
  double last_cost_ = 0;
  double last_end_ = 0;
};

}  // namespace pr_gpu
