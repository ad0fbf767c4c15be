// The one loop over power steps: when to stop, and what the result can be trusted to.
#pragma once

#include "backend/backend.h"

namespace pr_gpu {

// Starts from uniform ranks, and leaves the result in the backend.
Solution run_power_steps(Backend& backend, const SolveOptions& options, const StepObserver& observer = {});

}  // namespace pr_gpu
