// Thrust on a given stream, with its temporary memory taken the way all other device memory is.
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <cstdint>

#include "runtime.cuh"

namespace pr_gpu::gpu {

struct ThrustAllocator {
  using value_type = char;
  char* allocate(std::ptrdiff_t bytes) { return static_cast<char*>(allocate_on_device(bytes)); }
  void deallocate(char* block, std::size_t /*bytes*/) { cudaFree(block); }
};

inline auto on(const Stream& stream) {
  static ThrustAllocator allocator;
  return thrust::cuda::par_nosync(allocator).on(stream);
}

// Queues body(0) to body(count - 1).
template <class Body>
void for_each_index(const Stream& stream, std::uint64_t count, Body body) {
  thrust::for_each_n(on(stream), thrust::counting_iterator<std::uint64_t>(0), count, body);
}

}  // namespace pr_gpu::gpu
