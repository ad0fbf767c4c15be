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
    state.update_rows(row, gathered.size(), totals, [=](std::size_t i, StepTotals& part) {
      double residual = 0;
      const NodeState node = rule(gathered[i], old_rank[i], out_degree[i], residual, part);
      kept[i] = static_cast<float>(residual);
      return node;
    });
  });
  state.tile_totals[tile] = totals;
}

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(EdgeList edges)
      : layout_(lay_out(std::move(edges))),
        state_(layout_.ordering.grid),
        gatherer_(layout_, state_.share.data()) {
    size_ = layout_.size;
    parallel_at_home(0, layout_.ordering.grid.tiles(), [&](std::size_t tile) { gatherer_.clear(tile); });
  }

  void reset() override {
    parallel_ranges(size_.nodes, [&](std::size_t begin, std::size_t end) {
      const double uniform = 1.0 / size_.nodes;
      for (std::size_t row = begin; row < end; ++row) {
        state_.rank[row] = uniform;
        state_.share[row] = with_share(uniform, layout_.out_degree[row]).share;
      }
    });
    state_.totals = uniform_totals(size_);
  }

  std::vector<StepTotals> advance(const StepRequest& request) override {
    const UpdateRule rule(request.beta, request.rescale, state_.totals.dead_end_mass, size_.nodes);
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
};

}  // namespace

std::unique_ptr<Backend> make_backend(EdgeList edges) {
  return std::make_unique<CpuBackend>(std::move(edges));
}

}  // namespace pr_gpu::cpu
