#include <cub/device/device_reduce.cuh>

#include "algorithms.cuh"
#include "totals.cuh"

namespace pr_gpu::gpu {

void fill_uniform(const DeviceArray<NodeId>& out_degree, double* rank, double* share, const Stream& stream) {
  const NodeId* const degree = out_degree.data();
  const double uniform = 1.0 / out_degree.size();
  for_each_index(stream, out_degree.size(), [=] __device__(std::uint64_t node) {
    const NodeState state = with_share(uniform, degree[node]);
    rank[node] = state.rank;
    share[node] = state.share;
  });
}

void TotalsLog::reset(const StepTotals& start, const Stream& stream) {
  const CarefulTotals totals = CarefulTotals::of(start);
  stream.upload(steps_.data(), &totals, 1);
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
