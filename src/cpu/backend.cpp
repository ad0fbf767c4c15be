// One task for each tile: gather its rows, then update its nodes. Every tile leaves its totals in a slot of
// its own, and the slots are added in order, so scheduling cannot change a bit.
#include "cpu/backend.h"

#include <algorithm>
#include <array>
#include <span>

#include "backend/update.h"
#include "cpu/layout.h"
#include "support/parallel.h"

namespace pr_gpu::cpu {
namespace {

// The terms of one plain sum; longer sums are compensated between such stretches.
constexpr std::size_t kEdgesInStretch = 256;
constexpr std::size_t kRowsInStretch = 64;
static_assert(kEdgesInStretch / 4 + 6 <= kDeepestSum && kRowsInStretch <= kDeepestSum);

// Four chains of additions keep the loads, not the adder's latency, the limit.
inline double gather_stretch(const NodeId* sources, std::size_t count, const double* share) {
  std::array<double, 4> sums{};
  std::size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    for (std::size_t chain = 0; chain < 4; ++chain) sums[chain] += share[sources[i + chain]];
  }
  for (; i < count; ++i) sums[0] += share[sources[i]];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

inline double gather(const NodeId* sources, std::size_t count, const double* share) {
  if (count <= kEdgesInStretch) return gather_stretch(sources, count, share);
  CarefulSum sum{};
  for (std::size_t i = 0; i < count; i += kEdgesInStretch) {
    sum.add(gather_stretch(sources + i, std::min(kEdgesInStretch, count - i), share));
  }
  return sum.value();
}

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(EdgeList edges)
      : layout_(lay_out(build_csc(std::move(edges)))),
        rank_(layout_.out_degree.size()),
        share_(rank_.size()),
        next_share_(rank_.size()),
        piece_sums_(layout_.tiles.size()),
        tile_totals_(layout_.tiles.size(), CarefulTotals{}) {
    size_ = {static_cast<NodeId>(rank_.size()), layout_.sources.size(),
             static_cast<NodeId>(std::ranges::count(layout_.out_degree, 0))};
  }

  void reset() override {
    parallel_ranges(size_.nodes, [&](std::size_t begin, std::size_t end) {
      for (std::size_t node = begin; node < end; ++node) {
        const NodeState state = with_share(1.0 / size_.nodes, layout_.out_degree[node]);
        rank_[node] = state.rank;
        share_[node] = state.share;
      }
    });
    totals_ = uniform_totals(size_);
  }

  std::vector<StepTotals> advance(const StepRequest& request) override {
    const UpdateRule rule(request.beta, totals_.dead_end_mass, size_.nodes);
    parallel_for(layout_.tiles.size(), [&](std::size_t tile) { step_tile(tile, rule); });

    CarefulTotals totals{};
    for (const CarefulTotals& part : tile_totals_) totals.add(part);
    for (const Hub& hub : layout_.hubs) {
      CarefulSum sum{};
      for (const double piece : std::span(piece_sums_).subspan(hub.first_tile, hub.pieces)) sum.add(piece);
      const double gathered = sum.value();
      totals.add(finish(hub.row, {&gathered, 1}, rule));
    }
    share_.swap(next_share_);
    totals_ = totals.value();
    return {totals_};
  }

  Buffer<double> ranks() const override { return rank_; }

 private:
  void step_tile(std::size_t index, const UpdateRule& rule) {
    const Tile& tile = layout_.tiles[index];
    const NodeId* sources = layout_.sources.data() + tile.first_edge;
    const double* const share = share_.data();
    if (tile.rows == 0) {
      piece_sums_[index] = gather(sources, tile.edges, share);
      return;
    }
    std::array<double, kLimits.rows> gathered;
    for (const StoredRow row : std::span(layout_.rows).subspan(tile.first_row, tile.rows)) {
      gathered[row.row] = gather(sources, row.length, share);
      sources += row.length;
    }
    tile_totals_[index] = finish(tile.first_row, std::span(gathered).first(tile.rows), rule);
  }

  CarefulTotals finish(NodeId first_row, std::span<const double> gathered, const UpdateRule rule) {
    double* const rank = &rank_[first_row];
    double* const share = &next_share_[first_row];
    const NodeId* const out_degree = &layout_.out_degree[first_row];
    CarefulTotals totals{};
    for (std::size_t begin = 0; begin < gathered.size(); begin += kRowsInStretch) {
      StepTotals stretch{};
      for (std::size_t row = begin; row < std::min(begin + kRowsInStretch, gathered.size()); ++row) {
        const NodeState state = rule(gathered[row], rank[row], out_degree[row], stretch);
        rank[row] = state.rank;
        share[row] = state.share;
      }
      totals.add(CarefulTotals::of(stretch));
    }
    return totals;
  }

  Layout layout_;
  Buffer<double> rank_;
  Buffer<double> share_;
  Buffer<double> next_share_;
  Buffer<double> piece_sums_;  // by tile
  Buffer<CarefulTotals> tile_totals_;
  StepTotals totals_{};
};

}  // namespace

std::unique_ptr<Backend> make_backend(EdgeList edges) {
  return std::make_unique<CpuBackend>(std::move(edges));
}

}  // namespace pr_gpu::cpu
