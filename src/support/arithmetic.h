// Small numeric helpers for host and device code alike.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define PR_GPU_HOST_DEVICE __host__ __device__
#else
#define PR_GPU_HOST_DEVICE
#endif

namespace pr_gpu {

PR_GPU_HOST_DEVICE constexpr std::uint64_t ceil_div(std::uint64_t total, std::uint64_t part) {
  return (total + part - 1) / part;
}

template <class T>
PR_GPU_HOST_DEVICE constexpr T smaller(T a, T b) {
  return a < b ? a : b;
}

template <class T>
PR_GPU_HOST_DEVICE constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

// Where a part starts when `total` things are dealt out to `parts`.
PR_GPU_HOST_DEVICE constexpr std::uint32_t part_start(std::uint32_t total, std::uint32_t parts,
                                                      std::uint32_t part) {
  return part * (total / parts) + smaller(part, total % parts);
}

// A binary search of [begin, end), where `holds` is true of some first indexes only.
template <class Holds>
std::uint64_t first_where_not(std::uint64_t begin, std::uint64_t end, Holds holds) {
  while (begin < end) {
    const std::uint64_t middle = begin + (end - begin) / 2;
    if (holds(middle)) {
      begin = middle + 1;
    } else {
      end = middle;
    }
  }
  return begin;
}

// A sum that carries its rounding errors along (Knuth's two-sum), so that its error does not grow with the
// number of terms. CarefulSum{} is zero.
struct CarefulSum {
  double sum;
  double error;

  PR_GPU_HOST_DEVICE void add(double term) {
    const double next = sum + term;
    const double taken = next - sum;
    error += (sum - (next - taken)) + (term - taken);
    sum = next;
  }
  PR_GPU_HOST_DEVICE void add(const CarefulSum& other) {
    add(other.sum);
    error += other.error;
  }
  PR_GPU_HOST_DEVICE double value() const { return sum + error; }
};

}  // namespace pr_gpu
