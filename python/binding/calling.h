// What surrounds a long call into the library: no GIL, as many threads as pay, and an ear for Ctrl-C.
#pragma once

#include <nanobind/nanobind.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <thread>

#include "support/limits.h"

namespace pr_gpu::python {

namespace nb = nanobind;

class LongCall {
 public:
  // `work` is in edges and nodes. Other users of OpenMP get their thread count back afterwards.
  LongCall(std::optional<int> threads, std::uint64_t work) {
    set_thread_count(threads.value_or(default_threads(work)));
  }
  LongCall(const LongCall&) = delete;
  LongCall& operator=(const LongCall&) = delete;
  ~LongCall() { set_thread_count(threads_before_); }

  // Throws what a signal's handler raises. Taking the GIL may be slow, so it does so only now and then.
  void listen() {
    if (std::this_thread::get_id() != caller_ || Clock::now() < next_look_) return;
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    next_look_ = Clock::now() + kPause;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr Clock::duration kPause = std::chrono::milliseconds(50);

  static int default_threads(std::uint64_t work) {
    static const std::uint64_t kQuota = processor_quota();
    return static_cast<int>(std::min<std::uint64_t>(
        {threads_worth(work), kQuota, most_threads(), static_cast<std::uint64_t>(thread_count())}));
  }

  int threads_before_ = thread_count();
  std::thread::id caller_ = std::this_thread::get_id();
  Clock::time_point next_look_ = Clock::now() + kPause;
  nb::gil_scoped_release no_gil_;
};

}  // namespace pr_gpu::python
