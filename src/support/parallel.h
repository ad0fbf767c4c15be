// Loops over all threads. Tasks are handed out in order as threads come free, so a result must not depend on
// which thread ran which. An exception stops further tasks and is thrown again in the caller. A loop of one
// task starts no thread, and neither does a loop inside another.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "pr_gpu/resources.h"

namespace pr_gpu {

// Within the outermost loop.
int thread_index();
int thread_indexes();

using Task = std::function<void(std::size_t)>;

void parallel_for(std::size_t tasks, const Task& body);

// For a loop that runs again and again over the same data: task t goes to thread t mod their number, whose
// cache then holds its data, unless another thread runs out of work first.
void parallel_at_home(std::size_t begin, std::size_t end, const Task& body);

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
  std::vector<Slot> slots_ = std::vector<Slot>(thread_indexes());
};

// Copies of a table that all threads update, since they would fight over the cache lines of one. There is one
// for each thread if `most` allows, and threads share them otherwise, so updates must still be atomic.
template <class Table>
class Replicas {
 public:
  template <class... Arguments>
  explicit Replicas(std::size_t most, Arguments... arguments)
      : tables_(std::clamp<std::size_t>(most, 1, thread_count())) {
    parallel_at_home(0, tables_.size(), [&](std::size_t i) { tables_[i].emplace(arguments...); });
  }

  Table& local() { return *tables_[thread_index() % tables_.size()]; }

  // merge(into, from, begin, end) is called on ranges that cover [0, size).
  template <class Merge>
  Table merged(std::size_t size, Merge merge) && {
    parallel_ranges(size, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = 1; i < tables_.size(); ++i) merge(*tables_[0], *tables_[i], begin, end);
    });
    return std::move(*tables_[0]);
  }

 private:
  std::vector<std::optional<Table>> tables_;
};

}  // namespace pr_gpu
