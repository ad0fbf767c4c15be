// The power step, and the vectors that it works on.
#pragma once

#include "accumulate.cuh"
#include "totals.cuh"
#include "tuning.cuh"

namespace pr_gpu::gpu {

struct State {
  Planes planes;
  DeviceArray<double> rank;
  DeviceArray<double> share;
  TotalsLog totals;  // with a slot for each tile
  DeviceArray<double> teleport;
  DeviceArray<double> spread;
  Jumps jumps;  // points to those two

  State(const Layout& layout, unsigned width, const Stream& stream)
      : planes(width, layout.border.end()),
        rank(planes.size()),
        share(planes.size()),
        totals(layout.ordering.grid.tiles(), Tuning::kStepsPerBatch, width),
        teleport(width > 1 ? planes.size() : 0) {
    stream.zero(share.data() + layout.border.end(), 1);
  }
};

class Stepper {
 public:
  Stepper(const Layout& layout, State& state, const Stream& stream);

  // Backend::reset.
  Totals start(const Surfer& surfer, Ferry& ferry) const;

  // Queues step `step` of a batch, which does nothing if the one before was within halt_at_delta.
  // Deterministic.
  void queue(const StepRequest& request, std::size_t step) const;

  const Accumulator<double>& accumulator() const { return accumulator_; }

 private:
  const Layout& layout_;
  State& state_;
  const Stream& stream_;
  Accumulator<double> accumulator_;
};

// Whether this build holds code that the current card can run.
cudaError_t load_step_kernel();

}  // namespace pr_gpu::gpu
