#include <cub/device/device_reduce.cuh>

#include <algorithm>

#include "totals.cuh"

namespace pr_gpu::gpu {

Totals TotalsLog::restart(const Stream& stream) {
  reduce(0, stream);
  return collect(1, -1, stream).front();
}

void TotalsLog::reduce(std::size_t step, const Stream& stream) {
  const std::size_t blocks = block_totals_.size() / width_;
  for (std::size_t vector = 0; vector < width_; ++vector) {
    workspace_.run("summing a step's totals", [&](void* storage, std::size_t& bytes) {
      return cub::DeviceReduce::Reduce(storage, bytes, block_totals_.data() + vector * blocks,
                                       steps_.data() + (step + 1) * width_ + vector, static_cast<int>(blocks),
                                       AddTotals{}, CarefulTotals{}, stream);
    });
  }
}

std::vector<Totals> TotalsLog::collect(std::size_t steps, double halt_at_delta, const Stream& stream) {
  stream.copy(steps_.data(), before(steps), width_);
  std::vector<CarefulTotals> queued(steps * width_);
  stream.download(queued.data(), before(1), queued.size());
  std::vector<Totals> taken;
  for (std::size_t step = 0; step < steps; ++step) {
    Totals& totals = taken.emplace_back();
    for (std::size_t vector = 0; vector < width_; ++vector)
      totals.push_back(queued[step * width_ + vector].value());
    if (std::ranges::all_of(totals, [&](const StepTotals& of) { return of.delta <= halt_at_delta; })) break;
  }
  return taken;
}

}  // namespace pr_gpu::gpu
