// Where a solve leaves its state, so that another process can go on from there to the same bytes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pr_gpu/solve.h"

namespace pr_gpu {

struct ObservedStep {
  std::uint64_t step;
  StepTotals totals;
};

// Just before a power step, when nothing else on the device matters.
struct SolveState {
  std::string notes;  // the driver's
  std::vector<ObservedStep> steps;
  VectorReader ranks;
};

class Keeper {
 public:
  Keeper() = default;
  Keeper(const Keeper&) = delete;
  Keeper& operator=(const Keeper&) = delete;
  virtual ~Keeper() = default;

  // The last that was saved, if any.
  virtual std::optional<SolveState> load(NodeId nodes) = 0;

  // It calls state() only if it is time to save.
  virtual void offer(NodeId nodes, const std::function<SolveState()>& state) = 0;
};

}  // namespace pr_gpu
