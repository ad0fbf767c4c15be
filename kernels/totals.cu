#include <cub/device/device_reduce.cuh>

#include "totals.cuh"

namespace pr_gpu::gpu {

StepTotals TotalsLog::restart(const Stream& stream) {
  reduce(0, stream);
  return collect(1, -1, stream).front();
}

void TotalsLog::reduce(std::size_t step, const Stream& stream) {
  workspace_.run("summing a step's totals", [&](void* storage, std::size_t& bytes) {
    return cub::DeviceReduce::Reduce(storage, bytes, block_totals_.data(), steps_.data() + step + 1,
                                     static_cast<int>(block_totals_.size()), AddTotals{}, CarefulTotals{},
                                     stream);
  });
}

std::vector<StepTotals> TotalsLog::collect(std::size_t steps, double halt_at_delta, const Stream& stream) {
  stream.copy(steps_.data(), steps_.data() + steps, 1);
  std::vector<CarefulTotals> queued(steps);
  stream.download(queued.data(), steps_.data() + 1, steps);
  std::vector<StepTotals> taken;
  for (const CarefulTotals& totals : queued) {
    taken.push_back(totals.value());
    if (taken.back().delta <= halt_at_delta) break;
  }
  return taken;
}

}  // namespace pr_gpu::gpu
