// The vectors that power steps and corrections both work on.
#pragma once

#include "backend/update.h"
#include "cpu/gather.h"

namespace pr_gpu::cpu {

template <std::size_t kWidth>
struct State {
  using TileTotals = std::array<CarefulTotals, kWidth>;

  Buffer<double> rank;
  Buffer<double> share;  // then those of the border, and a row of zeros
  Buffer<TileTotals> tile_totals;

  explicit State(const Layout& layout)
      : rank(layout.size.nodes * kWidth),
        share((layout.border.end() + std::size_t{1}) * kWidth),
        tile_totals(layout.ordering.grid.tiles()) {
    std::fill_n(&share[share.size() - kWidth], kWidth, 0);
  }

  // Gives `count` rows the state that update(at, totals) returns, and adds them to `sums`.
  template <class Update>
  void update_rows(NodeId first_row, std::size_t count, TileTotals& sums, Update update) {
    constexpr std::size_t kRowsInStretch = 64 * kLanes / kWidth;
    static_assert(kRowsInStretch * kWidth / kLanes + 3 <= kDeepestSum);
    double* const ranks = rank.data() + first_row * kWidth;
    double* const shares = share.data() + first_row * kWidth;
    for (std::size_t begin = 0; begin < count; begin += kRowsInStretch) {
      Lanes<double> dead_end_mass{};
      Lanes<double> delta{};
      Lanes<double> rank_sum{};
      lanewise<kWidth>(std::min(kRowsInStretch, count - begin), [&](At within) {
        const At at{begin * kWidth + within.index, begin + within.row, within.lane};
        StepTotals part{dead_end_mass[at.lane], delta[at.lane], rank_sum[at.lane]};
        const NodeState state = update(at, part);
        ranks[at.index] = state.rank;
        shares[at.index] = state.share;
        dead_end_mass[at.lane] = part.dead_end_mass;
        delta[at.lane] = part.delta;
        rank_sum[at.lane] = part.rank_sum;
      });
      for (std::size_t vector = 0; vector < kWidth; ++vector) {
        const auto of = [&](const Lanes<double>& lanes) {
          return kWidth == 1 ? total(lanes) : lanes[vector];
        };
        sums[vector].add(CarefulTotals::of({of(dead_end_mass), of(delta), of(rank_sum)}));
      }
    }
  }

  // In order, so that scheduling cannot change a bit.
  Totals add_up_tiles() const {
    Totals totals(kWidth);
    for (std::size_t vector = 0; vector < kWidth; ++vector) {
      CarefulTotals sum{};
      for (const TileTotals& part : tile_totals) sum.add(part[vector]);
      totals[vector] = sum.value();
    }
    return totals;
  }
};

}  // namespace pr_gpu::cpu
