#pragma once

#include "backend/update.h"
#include "layout.cuh"

namespace pr_gpu::gpu {

struct StepArguments {
  double beta;
  double halt_at_delta;
  const CarefulTotals* before;  // the totals of the step before
  const double* share;
  double* next_share;
  double* rank;                 // updated in place
  double* piece_sums;           // workspace, one for each tile
  CarefulTotals* block_totals;  // step_blocks() of them
};

std::size_t step_blocks(const Layout& layout);

// Queues one power step, which does nothing if the one before was within halt_at_delta. Deterministic.
void queue_step(const Layout& layout, const StepArguments& arguments, const Stream& stream);

// Whether this build holds code that the current card can run.
cudaError_t load_step_kernel();

}  // namespace pr_gpu::gpu
