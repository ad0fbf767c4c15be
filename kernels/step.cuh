// The power step, and the vectors that it works on.
#pragma once

#include "gather.cuh"
#include "totals.cuh"

namespace pr_gpu::gpu {

struct State {
  DeviceArray<double> rank;
  DeviceArray<double> share;  // and a zero after them
  TotalsLog totals;           // with a slot for each tile
  DeviceArray<double> teleport;
  DeviceArray<double> spread;
  Jumps jumps;  // points to those two

  State(const TileGrid& grid, const Stream& stream)
      : rank(grid.nodes), share(rank.size() + 1), totals(grid.tiles(), Tuning::kStepsPerBatch) {
    stream.zero(share.data() + rank.size(), 1);
  }
};

class Stepper {
 public:
  Stepper(const Layout& layout, const Stream& stream);

  // Backend::reset.
  StepTotals start(const Surfer& surfer, State& state) const;

  // Queues step `step` of a batch, which does nothing if the one before was within halt_at_delta.
  // Deterministic.
  void queue(const StepRequest& request, std::size_t step, State& state) const;

 private:
  const Layout& layout_;
  const Stream& stream_;
  Accumulator<double> accumulator_;
};

// Whether this build holds code that the current card can run.
cudaError_t load_step_kernel();

}  // namespace pr_gpu::gpu
