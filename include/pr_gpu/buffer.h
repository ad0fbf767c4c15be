// The vector for everything that grows with the graph.
#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace pr_gpu {

// Large blocks lie on huge pages, which are reused, and go back to the system once no block is left. A block
// that would take the process past memory_limit() throws std::bad_alloc, before the kernel would kill it.
void* allocate_bytes(std::size_t bytes);
void free_bytes(void* block, std::size_t bytes) noexcept;

template <class T>
struct BufferAllocator {
  using value_type = T;

  BufferAllocator() = default;
  template <class U>
  explicit BufferAllocator(const BufferAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_bytes(count * sizeof(T))); }
  void deallocate(T* block, std::size_t count) noexcept { free_bytes(block, count * sizeof(T)); }
  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
  bool operator==(const BufferAllocator&) const = default;
};

// Buffer<T>(n) and resize(n) leave the elements uninitialised, so the threads that fill them touch them
// first.
template <class T>
using Buffer = std::vector<T, BufferAllocator<T>>;

}  // namespace pr_gpu
