// δ, Δ and the rank sum of a step, reduced on the device and left there for the next step to read.
#pragma once

#include <cub/block/block_reduce.cuh>

#include <vector>

#include "backend/backend.h"
#include "backend/update.h"
#include "runtime.cuh"

namespace pr_gpu::gpu {

struct AddTotals {
  __device__ StepTotals operator()(const StepTotals& a, const StepTotals& b) const {
    return {a.dead_end_mass + b.dead_end_mass, a.delta + b.delta, a.rank_sum + b.rank_sum};
  }
  __host__ __device__ CarefulTotals operator()(CarefulTotals a, const CarefulTotals& b) const {
    a.add(b);
    return a;
  }
};

// Called by all threads of a block. Writes the sum of their totals to its slot.
template <int kThreads>
__device__ void publish_totals(const StepTotals& mine, CarefulTotals* slot) {
  using BlockReduce = cub::BlockReduce<StepTotals, kThreads>;
  __shared__ typename BlockReduce::TempStorage storage;
  const StepTotals sum = BlockReduce(storage).Reduce(mine, AddTotals{});
  if (threadIdx.x == 0) *slot = CarefulTotals::of(sum);
}

// The totals of a batch of steps. A step that finds the one before it within `halt_at_delta` writes nothing,
// so its reduction gives the same totals again, and all later steps of the batch halt too.
class TotalsLog {
 public:
  TotalsLog(std::size_t blocks, std::size_t most_steps, std::size_t width = 1)
      : width_(width), block_totals_(blocks * width), steps_((most_steps + 1) * width) {}

  // Those of one vector after another.
  CarefulTotals* block_totals() const { return block_totals_.data(); }

  // Makes the sum over block_totals() what the next batch starts from, and waits for it.
  Totals restart(const Stream& stream);

  // What step `step` of the batch, from 0, starts from in each vector.
  const CarefulTotals* before(std::size_t step) const { return steps_.data() + step * width_; }

  // Queues the sum over block_totals(). Deterministic on a given card.
  void reduce(std::size_t step, const Stream& stream);

  // Waits for a batch of `steps`, and returns the totals of those that did not halt.
  std::vector<Totals> collect(std::size_t steps, double halt_at_delta, const Stream& stream);

 private:
  std::size_t width_;
  DeviceArray<CarefulTotals> block_totals_;
  DeviceArray<CarefulTotals> steps_;
  Workspace workspace_;
};

}  // namespace pr_gpu::gpu
