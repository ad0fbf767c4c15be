// A node's values in all vectors of a batch: in fp32 an AVX2 register, in fp64 a cache line.
#pragma once

#include <type_traits>

#include "backend/backend.h"

namespace pr_gpu::cpu {

// With plain arrays, compilers vectorise across a slice's lanes instead, at a third of the speed.
template <class Value>
struct Pack {
  // NOLINTNEXTLINE(modernize-use-using): an alias would lose the attributes
  typedef Value Register __attribute__((vector_size(32), aligned(16), may_alias));
  static constexpr std::size_t kRegisters = kBatchWidth * sizeof(Value) / sizeof(Register);

  Register of[kRegisters];  // NOLINT(modernize-avoid-c-arrays): so would a template's argument

  Pack& operator+=(const Pack& other) {
    for (std::size_t i = 0; i < kRegisters; ++i) of[i] += other.of[i];
    return *this;
  }
  Pack operator*(Value factor) const {
    Pack product;
    for (std::size_t i = 0; i < kRegisters; ++i) product.of[i] = of[i] * factor;
    return product;
  }
};

// kWidth is 1 or kBatchWidth.
template <class Value, std::size_t kWidth>
using Wide = std::conditional_t<kWidth == 1, Value, Pack<Value>>;

}  // namespace pr_gpu::cpu
