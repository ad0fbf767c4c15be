// The one loop over power steps: stop rules and certification, for every backend.
#pragma once

#include <vector>

#include "backend/backend.h"
#include "pr_gpu/solve.h"

namespace pr_gpu {

// To reach the tolerance in exact arithmetic, for β < 1.
std::uint64_t most_power_steps(const SolveOptions& options, double rank_sum);

// All of the backend's vectors take the same passes, until the last of them may stop.
std::vector<Solution> solve_vectors(Backend& backend, const SolveOptions& options,
                                    const StepObserver& observer = {});

inline Solution solve_ranks(Backend& backend, const SolveOptions& options,
                            const StepObserver& observer = {}) {
  return solve_vectors(backend, options, observer)[0];
}

}  // namespace pr_gpu
