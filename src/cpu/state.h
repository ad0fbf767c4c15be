// The vectors that power steps and corrections both work on.
#pragma once

#include "backend/update.h"
#include "cpu/gather.h"

namespace pr_gpu::cpu {

struct State {
  Buffer<double> rank;
  Buffer<double> share;  // and a zero after them
  StepTotals totals{};
  Buffer<CarefulTotals> tile_totals;

  explicit State(const TileGrid& grid) : rank(grid.nodes), share(rank.size() + 1), tile_totals(grid.tiles()) {
    share.back() = 0;
  }

  // Gives `count` rows the state that update(i, totals) returns, and adds them to `sum`.
  template <class Update>
  void update_rows(NodeId first_row, std::size_t count, CarefulTotals& sum, Update update) {
    constexpr std::size_t kRowsInStretch = 64 * kLanes;
    static_assert(kRowsInStretch / kLanes + 3 <= kDeepestSum);
    double* const ranks = rank.data() + first_row;
    double* const shares = share.data() + first_row;
    for (std::size_t begin = 0; begin < count; begin += kRowsInStretch) {
      Lanes<double> dead_end_mass{};
      Lanes<double> delta{};
      Lanes<double> rank_sum{};
      lanewise(std::min(kRowsInStretch, count - begin), [&](std::size_t i, std::size_t lane) {
        StepTotals part{dead_end_mass[lane], delta[lane], rank_sum[lane]};
        const NodeState state = update(begin + i, part);
        ranks[begin + i] = state.rank;
        shares[begin + i] = state.share;
        dead_end_mass[lane] = part.dead_end_mass;
        delta[lane] = part.delta;
        rank_sum[lane] = part.rank_sum;
      });
      sum.add(CarefulTotals::of({total(dead_end_mass), total(delta), total(rank_sum)}));
    }
  }

  // In order, so that scheduling cannot change a bit.
  void add_up_tiles() {
    CarefulTotals sum{};
    for (const CarefulTotals& part : tile_totals) sum.add(part);
    totals = sum.value();
  }
};

}  // namespace pr_gpu::cpu
