#include "solve/anderson.h"

#include <cmath>
#include <numeric>

namespace pr_gpu {

// The weights that sum to 1 and give the shortest mix are proportional to the solution of (products)·w = 1.
Anderson::Mix Anderson::add(const SweepTotals& totals) {
  const auto [newest, filled] = next_slot();
  ++sweeps_;
  for (unsigned slot = 0; slot < filled; ++slot) {
    products_[newest][slot] = products_[slot][newest] = totals.products[slot];
  }

  // The products are fp32 sums. Lifting the diagonal by their rounding keeps the weights tame where changes
  // are nearly parallel, and elimination needs no pivoting.
  auto matrix = products_;
  std::array<double, kMostHistory> solution{};
  for (unsigned i = 0; i < filled; ++i) {
    matrix[i][i] *= 1 + 3e-7;
    solution[i] = 1;
  }
  for (unsigned pivot = 0; pivot < filled; ++pivot) {
    if (!(matrix[pivot][pivot] > 0)) return {{}, 1};
    for (unsigned row = 0; row < filled; ++row) {
      if (row == pivot) continue;
      const double factor = matrix[row][pivot] / matrix[pivot][pivot];
      for (unsigned column = pivot; column < filled; ++column)
        matrix[row][column] -= factor * matrix[pivot][column];
      solution[row] -= factor * solution[pivot];
    }
  }
  for (unsigned i = 0; i < filled; ++i) solution[i] /= matrix[i][i];

  const double sum = std::accumulate(solution.begin(), solution.end(), 0.0);
  Mix mix{{}, std::sqrt(1 / (sum * products_[newest][newest]))};
  for (unsigned slot = 0; slot < filled; ++slot)
    mix.weights.of_slot[slot] = static_cast<float>(solution[slot] / sum);
  return mix;
}

}  // namespace pr_gpu
