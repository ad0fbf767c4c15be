#include "step.cuh"

namespace pr_gpu::gpu {
namespace {

struct StepArguments {
  double beta;
  double rescale;
  Halt halt;
  Jumps jumps;
  double* rank;
  double* share;
  float* residual;  // or null
  CarefulTotals* tile_totals;
};

// The fused step: gathers the local shares, adds the remote ones and the inflow, writes the new ranks
// and shares, and reduces δ, Δ and the rank sum over the block. kEven is Jumps::are_even().
template <bool kEven>
__global__ __launch_bounds__(Tuning::kTileThreads,
                             Tuning::kTilesPerSm) void power_step(TileInputs<double> inputs,
                                                                  StepArguments step) {
  if (step.halt) return;
  const TileBlock<double> tile(inputs, blockIdx.x);
  if (tile.has_local()) tile.load(step.share);
  const UpdateRule rule(step.beta, step.rescale, step.halt.before->dead_end_mass.value(), inputs.grid.nodes,
                        step.jumps);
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
        const double inflow = kEven ? rule.common : rule.inflow(tile.first_row + i, old.rank, old.out_degree);
        const NodeState state = rule(gathered, inflow, old.rank, old.out_degree, residual, totals);
        __stcs(rank + i, state.rank);
        share[i] = state.share;
        if (step.residual != nullptr)
          __stcs(step.residual + tile.first_row + i, static_cast<float>(residual));
      });
  publish_totals<Tuning::kTileThreads>(totals, step.tile_totals);
}

// A block for each tile. A null start is uniform.
__global__ __launch_bounds__(Tuning::kTileThreads) void start_tiles(TileGrid grid, const NodeId* out_degree,
                                                                    const double* start, double* rank,
                                                                    double* share,
                                                                    CarefulTotals* tile_totals) {
  StepTotals totals{};
  for (unsigned i = threadIdx.x; i < grid.rows(blockIdx.x); i += Tuning::kTileThreads) {
    const NodeId row = grid.first_row(blockIdx.x) + i;
    const NodeState state =
        add_node(start != nullptr ? start[row] : 1.0 / grid.nodes, out_degree[row], totals);
    rank[row] = state.rank;
    share[row] = state.share;
  }
  publish_totals<Tuning::kTileThreads>(totals, tile_totals);
}

}  // namespace

Stepper::Stepper(const Layout& layout, const Stream& stream)
    : layout_(layout), stream_(stream), accumulator_(layout, stream) {
  allow_tiles(power_step<true>);
  allow_tiles(power_step<false>);
}

StepTotals Stepper::start(const Surfer& surfer, State& state) const {
  const auto upload = [&](std::span<const double> by_node, DeviceArray<double>& by_row) -> const double* {
    if (by_node.empty()) return nullptr;
    if (by_row.size() == 0) by_row = DeviceArray<double>(by_node.size());
    stream_.upload(by_row.data(), layout_.ordering.by_row(by_node).data(), by_row.size());
    return by_row.data();
  };
  state.jumps = {upload(surfer.teleport, state.teleport), upload(surfer.spread, state.spread),
                 surfer.dangling};
  const double* const start = upload(surfer.start, state.rank);
  const TileGrid& grid = layout_.ordering.grid;
  start_tiles<<<grid.tiles(), Tuning::kTileThreads, 0, stream_>>>(
      grid, layout_.out_degree.data(), start != nullptr ? start : state.jumps.teleport, state.rank.data(),
      state.share.data(), state.totals.block_totals());
  check_launch("starting a solve");
  return state.totals.restart(stream_);
}

void Stepper::queue(const StepRequest& request, std::size_t step, State& state) const {
  // The driver has seen the totals that a batch starts from, and wants a step.
  const Halt halt{state.totals.before(step), step == 0 ? -1 : request.halt_at_delta};
  const std::uint32_t tiles = layout_.ordering.grid.tiles();
  accumulator_.queue(0, tiles, state.share.data(), halt);
  queue_tiles(
      state.jumps.are_even() ? power_step<true> : power_step<false>, tiles, stream_,
      TileInputs(layout_, accumulator_),
      StepArguments{request.beta, step == 0 ? request.rescale : 1, halt, state.jumps, state.rank.data(),
                    state.share.data(), request.residual, state.totals.block_totals()});
  state.totals.reduce(step, stream_);
}

cudaError_t load_step_kernel() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, power_step<true>);
}

}  // namespace pr_gpu::gpu
