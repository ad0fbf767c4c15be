// SplitMix64, with a stream of its own for each number. What a stream gives depends on no other, so work that
// takes one for each item has the same result on any device and any number of threads.
#pragma once

#include <cstdint>

#include "support/arithmetic.h"

namespace pr_gpu {

class Random {
 public:
  PR_GPU_HOST_DEVICE Random(std::uint64_t seed, std::uint64_t stream) : state_(mix(mix(seed + 1) + stream)) {}

  PR_GPU_HOST_DEVICE std::uint64_t bits() { return mix(state_ += 0x9E3779B97F4A7C15); }
  // Even only to within limit / 2^32.
  PR_GPU_HOST_DEVICE std::uint32_t below(std::uint64_t limit) {
    return static_cast<std::uint32_t>((bits() >> 32) * limit >> 32);
  }
  // From 0 to below 1. Even when rounded, its product with a number stays below that number.
  PR_GPU_HOST_DEVICE double fraction() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

 private:
  PR_GPU_HOST_DEVICE static std::uint64_t mix(std::uint64_t x) {
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
  }

  std::uint64_t state_;
};

}  // namespace pr_gpu
