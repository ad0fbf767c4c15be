#include "step.cuh"

namespace pr_gpu::gpu {
namespace {

struct StepArguments {
  double beta;
  double rescale;
  Halt halt;
  double* rank;
  double* share;
  float* residual;  // or null
  CarefulTotals* tile_totals;
};

// The fused step: gathers the local shares, adds the remote ones and the common term, writes the new ranks
// and shares, and reduces δ, Δ and the rank sum over the block.
__global__ __launch_bounds__(Tuning::kTileThreads,
                             Tuning::kTilesPerSm) void power_step(TileInputs<double> inputs,
                                                                  StepArguments step) {
  if (step.halt) return;
  const TileBlock<double> tile(inputs, blockIdx.x);
  if (tile.has_local()) tile.load(step.share);
  const UpdateRule rule(step.beta, step.rescale, step.halt.before->dead_end_mass.value(), inputs.grid.nodes);
  double* const rank = step.rank + tile.first_row;
  double* const share = step.share + tile.first_row;
  const NodeId* const out_degree = inputs.out_degree + tile.first_row;

  struct Old {
    double rank;
    NodeId out_degree;
  };
  StepTotals totals{};
  tile.finish_rows<true>(
      1,
      [&](std::size_t i) {
        return Old{__ldcs(rank + i), __ldcs(out_degree + i)};
      },
      [&](std::size_t i, const Old& old, double gathered) {
        double residual = 0;
        const NodeState state = rule(gathered, old.rank, old.out_degree, residual, totals);
        __stcs(rank + i, state.rank);
        share[i] = state.share;
        if (step.residual != nullptr)
          __stcs(step.residual + tile.first_row + i, static_cast<float>(residual));
      });
  publish_totals<Tuning::kTileThreads>(totals, step.tile_totals);
}

}  // namespace

Stepper::Stepper(const Layout& layout, const Stream& stream)
    : layout_(layout), stream_(stream), accumulator_(layout, stream) {
  allow_tiles(power_step);
}

void Stepper::queue(const StepRequest& request, std::size_t step, State& state) const {
  // The driver has seen the totals that a batch starts from, and wants a step.
  const Halt halt{state.totals.before(step), step == 0 ? -1 : request.halt_at_delta};
  const std::uint32_t tiles = layout_.ordering.grid.tiles();
  accumulator_.queue(0, tiles, state.share.data(), halt);
  queue_tiles(power_step, tiles, stream_, TileInputs(layout_, accumulator_),
              StepArguments{request.beta, step == 0 ? request.rescale : 1, halt, state.rank.data(),
                            state.share.data(), request.residual, state.totals.block_totals()});
  state.totals.reduce(step, stream_);
}

cudaError_t load_step_kernel() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, power_step);
}

}  // namespace pr_gpu::gpu
