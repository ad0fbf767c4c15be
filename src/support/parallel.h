// Loops over all threads. Tasks are handed out in order as threads come free, so a result must not depend on
// which thread ran which. An exception stops further tasks and is thrown again in the caller. A loop of one
// task starts no thread, and neither does a loop inside another.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "pr_gpu/threads.h"

namespace pr_gpu {

int thread_index();

using Task = std::function<void(std::size_t)>;

void parallel_for(std::size_t tasks, const Task& body);

// Calls body(begin, end) on consecutive ranges that cover [0, size).
void parallel_ranges(std::size_t size, const std::function<void(std::size_t, std::size_t)>& body);

// Follows each produce(task) with consume(task) on the same thread; the latter run one at a time, in order.
void parallel_in_order(std::size_t tasks, const Task& produce, const Task& consume);

// One T for each thread of a loop, on cache lines of its own.
template <class T>
class PerThread {
 public:
  T& local() { return slots_[thread_index()].value; }
  template <class Visit>
  void for_each(Visit visit) {
    for (Slot& slot : slots_) visit(slot.value);
  }

 private:
  struct alignas(128) Slot {
    T value{};
  };
  std::vector<Slot> slots_ = std::vector<Slot>(thread_count());
};

}  // namespace pr_gpu
