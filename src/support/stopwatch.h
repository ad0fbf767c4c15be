#pragma once

#include <chrono>
#include <utility>

namespace pr_gpu {

class Stopwatch {
 public:
  // The seconds since the last lap, or since the start.
  double lap() {
    const Clock::time_point before = std::exchange(mark_, Clock::now());
    return std::chrono::duration<double>(mark_ - before).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point mark_ = Clock::now();
};

}  // namespace pr_gpu
