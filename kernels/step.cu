#include "step.cuh"
#include "tile.cuh"

namespace pr_gpu::gpu {
namespace {

struct StepArguments {
  double beta;
  double rescale[kBatchWidth];
  double dead_end_mass[kBatchWidth];  // for the first step of a batch
  bool is_first;
  NodeId all_nodes;
  Halt halt;
  Jumps jumps;
  double* rank;
  double* share;
  float* residual;  // or null
  CarefulTotals* tile_totals;
};

// The fused step: gathers the local shares, adds the remote ones and the inflow, writes the new ranks
// and shares, and reduces δ, Δ and the rank sum over the block. kEven is Jumps::are_even().
template <bool kEven, bool kWeighted>
__global__ __launch_bounds__(Tuning::kTileThreads, Tuning::kTilesPerSm) void power_step(
    TileInputs<double> inputs, const __grid_constant__ StepArguments step) {
  if (step.halt.holds(inputs.planes.width)) return;
  const TileBlock<double, kWeighted> tile(inputs);
  if (tile.has_local()) tile.load(step.share);
  const UpdateRule rule(
      step.beta, step.rescale[tile.vector],
      step.is_first ? step.dead_end_mass[tile.vector] : step.halt.before[tile.vector].dead_end_mass.value(),
      step.all_nodes, step.jumps);
  double* const rank = step.rank + tile.first_value;
  double* const share = step.share + tile.first_value;
  const NodeId* const out_degree = inputs.out_degree + tile.first_row;

  struct Old {
    double rank;
    NodeId out_degree;
  };
  StepTotals totals{};
  tile.template finish_rows<true>(
      1,
      [&](unsigned begin, unsigned count) {
        prefetch(rank + begin, count);
        prefetch(out_degree + begin, count);
      },
      [&](std::size_t i) {
        return Old{__ldcs(rank + i), __ldcs(out_degree + i)};
      },
      [&](std::size_t i, const Old& old, double gathered) {
        double residual = 0;
        const double inflow =
            kEven ? rule.common : rule.inflow(tile.first_value + i, old.rank, old.out_degree);
        const NodeState state = rule(gathered, inflow, old.rank, old.out_degree, residual, totals);
        __stcs(rank + i, state.rank);
        share[i] = state.share;
        if (step.residual != nullptr)
          __stcs(step.residual + tile.first_value + i, static_cast<float>(residual));
      });
  publish_totals<Tuning::kTileThreads>(totals,
                                       step.tile_totals + tile.vector * inputs.grid.tiles() + tile.number);
}

auto step_kernel(bool even, bool weighted) {
  if (weighted) return even ? power_step<true, true> : power_step<false, true>;
  return even ? power_step<true, false> : power_step<false, false>;
}

// A block for each tile and vector. A null start is `uniform`.
__global__ __launch_bounds__(Tuning::kTileThreads) void start_tiles(TileGrid grid, std::size_t stride,
                                                                    const NodeId* out_degree,
                                                                    const double* start, double uniform,
                                                                    double* rank, double* share,
                                                                    CarefulTotals* tile_totals) {
  StepTotals totals{};
  for (unsigned i = threadIdx.x; i < grid.rows(blockIdx.x); i += Tuning::kTileThreads) {
    const NodeId row = grid.first_row(blockIdx.x) + i;
    const std::size_t at = blockIdx.y * stride + row;
    const NodeState state = add_node(start != nullptr ? start[at] : uniform, out_degree[row], totals);
    rank[at] = state.rank;
    share[at] = state.share;
  }
  publish_totals<Tuning::kTileThreads>(totals, tile_totals + blockIdx.y * gridDim.x + blockIdx.x);
}

__global__ __launch_bounds__(Tuning::kThreads) void place_seeds(const Seed* seeds, std::size_t count,
                                                                const NodeId* row_of_node, double* teleport) {
  const std::size_t i = std::size_t{blockIdx.x} * Tuning::kThreads + threadIdx.x;
  if (i < count) teleport[row_of_node[seeds[i].node]] = seeds[i].chance;
}

}  // namespace

Stepper::Stepper(const Layout& layout, State& state, const Stream& stream)
    : layout_(layout),
      state_(state),
      stream_(stream),
      accumulator_(layout, state.planes, state.share.data(), stream) {
  for (const bool even : {false, true}) allow_tiles(step_kernel(even, layout.is_weighted));
}

Totals Stepper::start(const Surfer& surfer, Ferry& ferry) const {
  // The shares are about to be set, so their memory holds what is uploaded.
  const auto upload = [&](std::span<const double> by_node, DeviceArray<double>& by_row) -> const double* {
    if (by_node.empty()) return nullptr;
    if (by_row.size() == 0) by_row = DeviceArray<double>(by_node.size());
    ferry.upload(state_.share.data(), by_node, stream_);
    layout_.to_rows(state_.share.data(), by_row.data(), stream_);
    return by_row.data();
  };
  state_.jumps = {upload(surfer.teleport, state_.teleport), upload(surfer.spread, state_.spread),
                  surfer.dangling};
  const double* const start = upload(surfer.start, state_.rank);
  if (!surfer.batch.empty()) {
    state_.jumps.teleport = state_.teleport.data();
    stream_.zero(state_.teleport.data(), state_.teleport.size());
  }
  for (std::size_t vector = 0; vector < surfer.batch.size(); ++vector) {
    const std::span<const Seed> seeds = surfer.batch[vector];
    auto* const room = reinterpret_cast<Seed*>(state_.share.data());
    ferry.upload(room, seeds, stream_);
    place_seeds<<<ceil_div(seeds.size(), Tuning::kThreads), Tuning::kThreads, 0, stream_>>>(
        room, seeds.size(), layout_.row_of_node.data(),
        state_.teleport.data() + vector * state_.planes.stride);
  }

  const TileGrid& grid = layout_.ordering.grid;
  start_tiles<<<dim3(grid.tiles(), state_.planes.width), Tuning::kTileThreads, 0, stream_>>>(
      grid, state_.planes.stride, layout_.out_degree.data(), start != nullptr ? start : state_.jumps.teleport,
      1.0 / layout_.border.all_nodes, state_.rank.data(), state_.share.data(), state_.totals.block_totals());
  check_launch("starting a solve");
  return state_.totals.restart(stream_);
}

void Stepper::queue(const StepRequest& request, std::size_t step) const {
  // The driver has seen the totals that a batch starts from, and wants a step.
  const Halt halt{state_.totals.before(step), step == 0 ? -1 : request.halt_at_delta};
  StepArguments arguments{request.beta,
                          {},
                          {},
                          step == 0,
                          layout_.border.all_nodes,
                          halt,
                          state_.jumps,
                          state_.rank.data(),
                          state_.share.data(),
                          request.residual,
                          state_.totals.block_totals()};
  for (std::size_t vector = 0; vector < kBatchWidth; ++vector) {
    arguments.rescale[vector] = step == 0 ? request.rescale[vector] : 1;
    arguments.dead_end_mass[vector] = request.dead_end_mass[vector];
  }
  const std::uint32_t tiles = layout_.ordering.grid.tiles();
  accumulator_.notice(0, tiles, halt);
  accumulator_.queue(0, tiles, halt);
  queue_tiles(step_kernel(state_.jumps.are_even(), layout_.is_weighted), tiles, stream_,
              TileInputs(layout_, accumulator_), arguments);
  state_.totals.reduce(step, stream_);
}

cudaError_t load_step_kernel() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, power_step<true, false>);
}

}  // namespace pr_gpu::gpu
