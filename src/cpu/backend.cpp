#include "cpu/backend.h"

#include "cpu/corrector.h"
#include "cpu/state.h"
#include "support/dispatch.h"
#include "support/parallel.h"

namespace pr_gpu::cpu {
namespace {

PR_GPU_FOR_EACH_CPU void step_tile(const Layout& layout, std::uint32_t tile, const UpdateRule rule,
                                   float* residuals, Gatherer<double>& gatherer, State& state) {
  const NodeId first_row = layout.ordering.grid.first_row(tile);
  Gatherer<double>::TileValues old_shares;
  if (gatherer.has_local(tile))
    std::copy_n(&state.share[first_row], layout.ordering.grid.rows(tile), old_shares.data());
  std::array<float, kTiles.most_rows / kTiles.bands> unwanted;
  CarefulTotals totals{};
  gatherer.finish_tile(tile, 1, old_shares, [&](std::uint32_t offset, std::span<const double> gathered) {
    const NodeId row = first_row + offset;
    claim(state.share.data() + row, gathered.size());
    const double* const old_rank = state.rank.data() + row;
    const NodeId* const out_degree = layout.out_degree.data() + row;
    float* const kept = residuals != nullptr ? residuals + row : unwanted.data();
    const auto update = [&](auto inflow) {
      state.update_rows(row, gathered.size(), totals, [=](std::size_t i, StepTotals& part) {
        double residual = 0;
        const NodeState node = rule(gathered[i], inflow(i), old_rank[i], out_degree[i], residual, part);
        kept[i] = static_cast<float>(residual);
        return node;
      });
    };
    if (rule.jumps.are_even()) return update([=](std::size_t) { return rule.common; });
    // A loop of its own, so that both are vectorised.
    std::array<double, kTiles.most_rows / kTiles.bands> inflows;
    for (std::size_t i = 0; i < gathered.size(); ++i)
      inflows[i] = rule.inflow(row + i, old_rank[i], out_degree[i]);
    update([&](std::size_t i) { return inflows[i]; });
  });
  state.tile_totals[tile] = totals;
}

// A null start is uniform.
PR_GPU_FOR_EACH_CPU void start_tile(const Layout& layout, std::uint32_t tile, const double* start,
                                    State& state) {
  const TileGrid& grid = layout.ordering.grid;
  const NodeId first = grid.first_row(tile);
  const NodeId* const out_degree = layout.out_degree.data() + first;
  const double uniform = 1.0 / grid.nodes;
  state.update_rows(first, grid.rows(tile), state.tile_totals[tile] = {},
                    [=](std::size_t i, StepTotals& part) {
                      return add_node(start != nullptr ? start[first + i] : uniform, out_degree[i], part);
                    });
}

const double* unless_empty(const Buffer<double>& values) { return values.empty() ? nullptr : values.data(); }

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(EdgeList edges)
      : layout_(lay_out(std::move(edges))),
        state_(layout_.ordering.grid),
        gatherer_(layout_, state_.share.data()) {
    size_ = layout_.size;
    parallel_at_home(0, layout_.ordering.grid.tiles(), [&](std::size_t tile) { gatherer_.clear(tile); });
  }

  StepTotals reset(const Surfer& surfer) override {
    teleport_ = layout_.ordering.by_row(surfer.teleport);
    spread_ = layout_.ordering.by_row(surfer.spread);
    jumps_ = {unless_empty(teleport_), unless_empty(spread_), surfer.dangling};
    const Buffer<double> start = layout_.ordering.by_row(surfer.start);
    parallel_at_home(0, layout_.ordering.grid.tiles(), [&](std::size_t tile) {
      start_tile(layout_, tile, start.empty() ? jumps_.teleport : start.data(), state_);
    });
    state_.add_up_tiles();
    return state_.totals;
  }

  std::vector<StepTotals> advance(const StepRequest& request) override {
    const UpdateRule rule(request.beta, request.rescale, state_.totals.dead_end_mass, size_.nodes, jumps_);
    parallel_slices(layout_.remote, 0, layout_.ordering.grid.tiles(),
                    [&](std::span<const Slice> slices) { gatherer_.accumulate(slices); });
    parallel_at_home(0, layout_.ordering.grid.tiles(), [&](std::size_t tile) {
      step_tile(layout_, tile, rule, request.residual, gatherer_, state_);
    });
    state_.add_up_tiles();
    return {state_.totals};
  }

  std::unique_ptr<Corrector> make_corrector(unsigned history) override {
    return cpu::make_corrector(layout_, state_, history);
  }

  Buffer<double> ranks() const override { return layout_.ordering.by_node(state_.rank); }

 private:
  Layout layout_;
  State state_;
  Gatherer<double> gatherer_;
  Buffer<double> teleport_;
  Buffer<double> spread_;
  Jumps jumps_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(EdgeList edges) {
  return std::make_unique<CpuBackend>(std::move(edges));
}

}  // namespace pr_gpu::cpu
