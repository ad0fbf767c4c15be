// The one loop over power steps: when to stop, and what the result can be trusted to. However the ranks were
// found, they leave it as the result of a true power step.
#pragma once

#include "backend/backend.h"

namespace pr_gpu {

// Starts from uniform ranks, and leaves the result in the backend.
Solution solve_ranks(Backend& backend, const SolveOptions& options, const StepObserver& observer = {});

}  // namespace pr_gpu
