#include "cpu/backend.h"

#include "cpu/corrector.h"
#include "cpu/state.h"
#include "support/dispatch.h"
#include "support/parallel.h"

namespace pr_gpu::cpu {
namespace {

// Each vector's UpdateRule, field by field, so that a register holds one field of several.
template <std::size_t kWidth>
struct Rules {
  Jumps jumps;
  std::array<double, kWidth> rescale;
  std::array<double, kWidth> damping;
  std::array<double, kWidth> teleported;
  std::array<double, kWidth> spread;
  std::array<double, kWidth> common;

  Rules(const StepRequest& request, NodeId nodes, const Jumps& to) : jumps(to) {
    for (std::size_t vector = 0; vector < kWidth; ++vector) {
      const UpdateRule rule(request.beta, request.rescale[vector], request.dead_end_mass[vector], nodes, to);
      rescale[vector] = rule.rescale;
      damping[vector] = rule.damping;
      teleported[vector] = rule.teleported;
      spread[vector] = rule.spread;
      common[vector] = rule.common;
    }
  }

  UpdateRule of(At at) const {
    const std::size_t vector = kWidth == 1 ? 0 : at.lane;
    UpdateRule rule;
    rule.jumps = jumps;
    rule.rescale = rescale[vector];
    rule.damping = damping[vector];
    rule.teleported = teleported[vector];
    rule.spread = spread[vector];
    rule.common = common[vector];
    return rule;
  }
};

template <std::size_t kWidth>
PR_GPU_FOR_EACH_CPU void step_tile(const Layout& layout, std::uint32_t tile, const Rules<kWidth> rules,
                                   float* residuals, Gatherer<double, kWidth>& gatherer,
                                   State<kWidth>& state) {
  constexpr std::size_t kBandValues = kTiles.most_rows / kTiles.bands * kWidth;
  const NodeId first_row = layout.ordering.grid.first_row(tile);
  typename Gatherer<double, kWidth>::TileValues old_shares;
  if (gatherer.has_local(tile))
    std::copy_n(&state.share[first_row * kWidth], layout.ordering.grid.rows(tile) * kWidth,
                old_shares.data());
  std::array<float, kBandValues> unwanted;
  typename State<kWidth>::TileTotals totals{};
  gatherer.finish_tile(
      tile, 1, old_shares, [&](std::uint32_t offset, std::size_t rows, const double* gathered) {
        const NodeId row = first_row + offset;
        const std::size_t first = row * kWidth;
        claim(state.share.data() + first, rows * kWidth);
        const double* const old_rank = state.rank.data() + first;
        const NodeId* const out_degree = layout.out_degree.data() + row;
        float* const kept = residuals != nullptr ? residuals + first : unwanted.data();
        const auto update = [&](auto inflow) {
          state.update_rows(row, rows, totals, [=](At at, StepTotals& part) {
            double residual = 0;
            const NodeState node = rules.of(at)(gathered[at.index], inflow(at.index), old_rank[at.index],
                                                out_degree[at.row], residual, part);
            kept[at.index] = static_cast<float>(residual);
            return node;
          });
        };
        if (kWidth == 1 && rules.jumps.are_even())
          return update([=](std::size_t) { return rules.common[0]; });
        // A loop of its own, so that both are vectorised.
        std::array<double, kBandValues> inflows;
        lanewise<kWidth>(rows, [=, to = inflows.data()](At at) {
          to[at.index] = rules.of(at).inflow(first + at.index, old_rank[at.index], out_degree[at.row]);
        });
        update([&](std::size_t index) { return inflows[index]; });
      });
  state.tile_totals[tile] = totals;
}

// A null start is uniform.
template <std::size_t kWidth>
PR_GPU_FOR_EACH_CPU void start_tile(const Layout& layout, std::uint32_t tile, const double* start,
                                    State<kWidth>& state) {
  const TileGrid& grid = layout.ordering.grid;
  const NodeId first = grid.first_row(tile);
  const NodeId* const out_degree = layout.out_degree.data() + first;
  const double uniform = 1.0 / layout.border.all_nodes;
  state.update_rows(first, grid.rows(tile), state.tile_totals[tile] = {}, [=](At at, StepTotals& part) {
    return add_node(start != nullptr ? start[first * kWidth + at.index] : uniform, out_degree[at.row], part);
  });
}

const double* unless_empty(const Buffer<double>& values) { return values.empty() ? nullptr : values.data(); }

template <std::size_t kWidth>
class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(std::shared_ptr<const Layout> layout)
      : owner_(std::move(layout)),
        layout_(*owner_),
        state_(layout_),
        gatherer_(layout_, state_.share.data()),
        teleport_(kWidth == 1 ? 0 : state_.rank.size()) {
    size_ = layout_.size;
    for_each_tile([&](std::size_t tile) { gatherer_.clear(tile); });
  }

  std::unique_ptr<Backend> make_batch() override {
    try {
      return std::make_unique<CpuBackend<kBatchWidth>>(owner_);
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
  }

  Totals reset(const Surfer& surfer) override {
    if (kWidth == 1) {
      teleport_ = layout_.by_row(surfer.teleport);
    } else {
      parallel_ranges(teleport_.size(), [&](std::size_t begin, std::size_t end) {
        std::fill_n(&teleport_[begin], end - begin, 0);
      });
      for (std::size_t vector = 0; vector < kWidth; ++vector) {
        for (const Seed& seed : surfer.batch[vector])
          teleport_[layout_.row_of_node[seed.node] * kWidth + vector] = seed.chance;
      }
    }
    spread_ = layout_.by_row(surfer.spread);
    jumps_ = {unless_empty(teleport_), unless_empty(spread_), surfer.dangling};
    const Buffer<double> start = layout_.by_row(surfer.start);
    for_each_tile([&](std::size_t tile) {
      start_tile(layout_, tile, start.empty() ? jumps_.teleport : start.data(), state_);
    });
    return state_.add_up_tiles();
  }

  void trade(const Courier& courier) override { gatherer_.trade(courier); }

  std::vector<Totals> advance(const StepRequest& request) override {
    const Rules<kWidth> rules(request, layout_.border.all_nodes, jumps_);
    gatherer_.accumulate_tiles(0, layout_.ordering.grid.tiles());
    for_each_tile(
        [&](std::size_t tile) { step_tile(layout_, tile, rules, request.residual, gatherer_, state_); });
    return {state_.add_up_tiles()};
  }

  std::unique_ptr<Corrector> make_corrector(unsigned history) override {
    return cpu::make_corrector(layout_, state_, history);
  }

  Buffer<double> ranks(std::size_t vector) const override {
    return layout_.by_node(&state_.rank[vector], kWidth);
  }

 private:
  void for_each_tile(const Task& body) const { parallel_at_home(0, layout_.ordering.grid.tiles(), body); }

  std::shared_ptr<const Layout> owner_;
  const Layout& layout_;
  State<kWidth> state_;
  Gatherer<double, kWidth> gatherer_;
  Buffer<double> teleport_;
  Buffer<double> spread_;
  Jumps jumps_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(EdgeList edges) {
  return std::make_unique<CpuBackend<1>>(std::make_shared<Layout>(lay_out(std::move(edges))));
}

std::unique_ptr<Backend> make_backend(const StoredGraph& graph) {
  return std::make_unique<CpuBackend<1>>(std::make_shared<Layout>(lay_out(graph)));
}

}  // namespace pr_gpu::cpu
