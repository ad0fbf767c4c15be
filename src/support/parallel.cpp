#include "support/parallel.h"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>

#include "support/arithmetic.h"

namespace pr_gpu {
namespace {

// An exception may not leave an OpenMP region, so the first is carried out of it.
class FirstFailure {
 public:
  void run(const Task& task, std::size_t index) noexcept {
    if (failed_.load(std::memory_order_relaxed)) return;
    try {
      task(index);
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }
  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
};

}  // namespace

void set_thread_count(int threads) { omp_set_num_threads(threads); }
int thread_count() { return omp_in_parallel() != 0 ? 1 : omp_get_max_threads(); }
int thread_index() { return omp_get_thread_num(); }
int thread_indexes() { return omp_in_parallel() != 0 ? omp_get_num_threads() : omp_get_max_threads(); }

void parallel_for(std::size_t tasks, const Task& body) {
  if (tasks <= 1 || thread_count() == 1) {
    for (std::size_t task = 0; task < tasks; ++task) body(task);
    return;
  }
  FirstFailure failure;
#pragma omp parallel for schedule(monotonic : dynamic)
  for (std::size_t task = 0; task < tasks; ++task) failure.run(body, task);
  failure.rethrow();
}

void parallel_at_home(std::size_t begin, std::size_t end, const Task& body) {
  constexpr std::size_t kVictims = 8;
  const auto threads = static_cast<std::size_t>(thread_count());
  if (threads == 1 || end - begin <= 1)
    return parallel_for(end - begin, [&](std::size_t task) { body(begin + task); });

  struct alignas(128) Queue {
    std::atomic<std::size_t> next;
  };
  std::vector<Queue> queues(threads);
  for (std::size_t task = begin; task < begin + threads; ++task) queues[task % threads].next = task;
  FirstFailure failure;
#pragma omp parallel for schedule(static, 1)
  for (std::size_t home = 0; home < threads; ++home) {
    for (std::size_t step = 0; step < std::min(threads, kVictims); ++step) {
      std::atomic<std::size_t>& next = queues[(home + step) % threads].next;
      for (std::size_t task = 0;
           next.load(std::memory_order_relaxed) < end && (task = next.fetch_add(threads)) < end;) {
        failure.run(body, task);
      }
    }
  }
  failure.rethrow();
}

void parallel_ranges(std::size_t size, const std::function<void(std::size_t, std::size_t)>& body) {
  constexpr std::size_t kRange = 1 << 15;
  parallel_for(ceil_div(size, kRange),
               [&](std::size_t range) { body(range * kRange, std::min(size, (range + 1) * kRange)); });
}

void parallel_in_order(std::size_t tasks, const Task& produce, const Task& consume) {
  if (tasks <= 1 || thread_count() == 1) {
    return parallel_for(tasks, [&](std::size_t task) {
      produce(task);
      consume(task);
    });
  }
  FirstFailure failure;
#pragma omp parallel for ordered schedule(dynamic)
  for (std::size_t task = 0; task < tasks; ++task) {
    failure.run(produce, task);
#pragma omp ordered
    failure.run(consume, task);
  }
  failure.rethrow();
}

}  // namespace pr_gpu
