// A node's values in all vectors of a batch: in fp32 one sector, in fp64 two.
#pragma once

#include "backend/backend.h"

namespace pr_gpu::gpu {

template <class Value>
struct alignas(16) Pack {
  Value of[kBatchWidth];

  __device__ Pack& operator+=(const Pack& other) {
#pragma unroll
    for (std::size_t i = 0; i < kBatchWidth; ++i) of[i] += other.of[i];
    return *this;
  }
  __device__ Pack operator*(Value factor) const {
    Pack product;
#pragma unroll
    for (std::size_t i = 0; i < kBatchWidth; ++i) product.of[i] = of[i] * factor;
    return product;
  }
};

}  // namespace pr_gpu::gpu
