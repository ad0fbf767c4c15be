#include "pr_gpu/validate.h"

#include <fmt/format.h>

#include "pr_gpu/error.h"
#include "reference/backend.h"
#include "solve/distance.h"
#include "solve/driver.h"

namespace pr_gpu {

void Validation::require() const {
  if (passed()) return;
  throw CheckError(
      fmt::format("the ranks are {:.3g} from the reference's in L1, past the limit of {:.3g}, and were not "
                  "written; try another --device",
                  l1, limit));
}

Validator::Validator(const EdgeList& edges) : reference_(reference::make_backend(edges)) {}
Validator::~Validator() = default;

Validation Validator::check(const SolveOptions& options, const Solution& solution,
                            std::span<const double> ranks, const StepObserver& observer) {
  const bool bounded = (solution.stop == Stop::kConverged || solution.accelerated) && solution.error_bound;
  SolveOptions same{.beta = options.beta,
                    .tolerance = options.tolerance,
                    .surfer = options.surfer,
                    .before_pass = options.before_pass};
  if (!bounded) same.exact_steps = solution.steps;
  const Solution expected = solve_ranks(*reference_, same, observer);
  const Distance distance = distance_between(ranks, reference_->ranks(0));
  return {distance.l1, distance.largest, bounded ? *solution.error_bound + *expected.error_bound : 1e-12};
}

}  // namespace pr_gpu
