#include "cpu/corrector.h"

#include <new>
#include <numeric>

#include "support/dispatch.h"
#include "support/parallel.h"

namespace pr_gpu::cpu {
namespace {

constexpr unsigned kLocalRounds = 2;

struct Vectors {
  const Layout& layout;
  CorrectionRule rule{};
  Buffer<float> residual;
  Buffer<float> correction;  // and a zero after them
  Gatherer<float> gatherer;
  std::size_t stride;  // no multiple of a page, so that the slots' streams do not meet in the cache
  Buffer<float> history;

  Vectors(const Layout& graph, unsigned slots)
      : layout(graph),
        residual(graph.size.nodes),
        correction(residual.size() + 1),
        gatherer(graph, correction.data()),
        stride(std::size_t{graph.ordering.core_rows()} + 80),
        history(2 * stride * slots) {
    correction.back() = 0;
  }

  float* result_in(unsigned slot) { return &history[2 * stride * slot]; }
  float* change_in(unsigned slot) { return result_in(slot) + stride; }
};

PR_GPU_FOR_EACH_CPU void start_tile(Vectors& vectors, std::uint32_t tile) {
  const TileGrid& grid = vectors.layout.ordering.grid;
  const CorrectionRule rule = vectors.rule;
  const std::size_t first = grid.first_row(tile);
  float* const correction = &vectors.correction[first];
  const float* const residual = &vectors.residual[first];
  const NodeId* const out_degree = &vectors.layout.out_degree[first];
  lanewise(grid.rows(tile),
           [=](std::size_t i, std::size_t) { correction[i] = rule.start(residual[i], out_degree[i]); });
}

// Leaves the tile's new values in `own`.
PR_GPU_FOR_EACH_CPU void relax_tile(Vectors& vectors, std::uint32_t tile, unsigned rounds,
                                    Gatherer<float>::TileValues& own) {
  const Layout& layout = vectors.layout;
  const CorrectionRule rule = vectors.rule;
  const std::size_t first = layout.ordering.grid.first_row(tile);
  std::copy_n(&vectors.correction[first], layout.ordering.grid.rows(tile), own.data());
  vectors.gatherer.finish_tile(tile, rounds, own, [&](std::uint32_t offset, std::span<const float> gathered) {
    claim(vectors.correction.data() + first + offset, gathered.size());
    float* const value = own.data() + offset;
    const float* const residual = vectors.residual.data() + first + offset;
    const NodeId* const out_degree = layout.out_degree.data() + first + offset;
    const std::uint8_t* const self_loop = layout.self_loop.data() + first + offset;
#pragma omp simd
    for (std::size_t i = 0; i < gathered.size(); ++i)
      value[i] = rule(gathered[i], value[i], residual[i], out_degree[i], self_loop[i]);
  });
}

PR_GPU_FOR_EACH_CPU SweepTotals record_tile(Vectors& vectors, std::uint32_t tile, HistorySlot history,
                                            const float* swept) {
  const std::size_t first = vectors.layout.ordering.grid.first_row(tile);
  const std::size_t rows = vectors.layout.ordering.grid.rows(tile);
  float* const correction = &vectors.correction[first];
  float* const result = vectors.result_in(history.slot) + first;
  float* const change = vectors.change_in(history.slot) + first;
  const NodeId* const out_degree = &vectors.layout.out_degree[first];
  Lanes<float> moved{};
  Lanes<float> size{};
  lanewise(rows, [&](std::size_t i, std::size_t lane) {
    const float weight = CorrectionRule::weight(out_degree[i]);
    change[i] = (swept[i] - correction[i]) * weight;
    correction[i] = result[i] = swept[i];
    moved[lane] += std::fabs(change[i]);
    size[lane] += std::fabs(swept[i]) * weight;
  });
  SweepTotals totals{{}, total(moved), total(size)};
  for (unsigned slot = 0; slot < history.filled; ++slot) {
    const float* const other = vectors.change_in(slot) + first;
    // Short sums, since the mix is only as good as these are.
    constexpr std::size_t kRows = 32 * kLanes;
    for (std::size_t begin = 0; begin < rows; begin += kRows) {
      Lanes<float> product{};
      lanewise(std::min(kRows, rows - begin), [&](std::size_t i, std::size_t lane) {
        product[lane] += change[begin + i] * other[begin + i];
      });
      totals.products[slot] += total(product);
    }
  }
  return totals;
}

// Summed as differences from the newest, which are small, so that large weights lose no digits.
PR_GPU_FOR_EACH_CPU void mix_tile(Vectors& vectors, std::uint32_t tile, HistorySlot history,
                                  const MixWeights& weights) {
  const std::size_t first = vectors.layout.ordering.grid.first_row(tile);
  const std::size_t rows = vectors.layout.ordering.grid.rows(tile);
  float* const correction = &vectors.correction[first];
  constexpr std::size_t kRows = 8 * kLanes;
  for (std::size_t begin = 0; begin < rows; begin += kRows) {
    const std::size_t count = std::min(kRows, rows - begin);
    std::array<float, kRows> shift{};
    for (unsigned slot = 0; slot < history.filled; ++slot) {
      if (slot == history.slot) continue;
      const float* const other = vectors.result_in(slot) + first + begin;
      const float weight = weights.of_slot[slot];
      lanewise(count,
               [&](std::size_t i, std::size_t) { shift[i] += weight * (other[i] - correction[begin + i]); });
    }
    lanewise(count, [&](std::size_t i, std::size_t) { correction[begin + i] += shift[i]; });
  }
}

PR_GPU_FOR_EACH_CPU void apply_tile(const Vectors& vectors, std::uint32_t tile, const float* correction,
                                    State& state) {
  const TileGrid& grid = vectors.layout.ordering.grid;
  const CorrectionRule rule = vectors.rule;
  const NodeId first = grid.first_row(tile);
  const double* const rank = &state.rank[first];
  const float* const residual = &vectors.residual[first];
  const NodeId* const out_degree = &vectors.layout.out_degree[first];
  state.update_rows(first, grid.rows(tile), state.tile_totals[tile] = {},
                    [=](std::size_t i, StepTotals& part) {
                      return rule.apply(rank[i], correction[i], residual[i], out_degree[i], part);
                    });
}

class CpuCorrector final : public Corrector {
 public:
  CpuCorrector(const Layout& layout, State& state, unsigned history)
      : Corrector({layout.ordering, layout.size.edges, layout.core_edges, kLocalRounds}),
        ordering_(layout.ordering),
        state_(state),
        vectors_(layout, history),
        tile_totals_(ordering_.core_tiles()) {}

  float* residual() override { return vectors_.residual.data(); }

  void begin(const CorrectionRule& rule) override {
    vectors_.rule = rule;
    parallel_at_home(0, ordering_.grid.tiles(), [&](std::size_t tile) {
      if (!begun_) vectors_.gatherer.clear(tile);
      start_tile(vectors_, tile);
    });
    begun_ = true;
  }

  SweepTotals sweep(HistorySlot history) override {
    for (std::size_t stage = 0; stage + 1 < ordering_.stage_starts.size(); ++stage) {
      const std::uint32_t begin = ordering_.stage_starts[stage];
      const std::uint32_t end = ordering_.stage_starts[stage + 1];
      accumulate(begin, end);
      parallel_at_home(begin, end, [&](std::size_t tile) {
        alignas(64) Gatherer<float>::TileValues own;
        relax_tile(vectors_, tile, work().local_rounds, own);
        tile_totals_[tile] = record_tile(vectors_, tile, history, own.data());
      });
    }
    return std::accumulate(tile_totals_.begin(), tile_totals_.end(), SweepTotals{});
  }

  void mix(HistorySlot history, const MixWeights& weights) override {
    parallel_at_home(0, ordering_.core_tiles(),
                     [&](std::size_t tile) { mix_tile(vectors_, tile, history, weights); });
  }

  StepTotals apply() override {
    accumulate(ordering_.first_closing_tile, ordering_.grid.tiles());
    parallel_at_home(0, ordering_.grid.tiles(), [&](std::size_t tile) {
      alignas(64) Gatherer<float>::TileValues own;
      const bool closes = tile >= ordering_.first_closing_tile;
      if (closes) relax_tile(vectors_, tile, 1, own);
      apply_tile(vectors_, tile, closes ? own.data() : &vectors_.correction[ordering_.grid.first_row(tile)],
                 state_);
    });
    state_.add_up_tiles();
    return state_.totals;
  }

 private:
  void accumulate(std::uint32_t begin, std::uint32_t end) {
    parallel_slices(vectors_.layout.remote, begin, end,
                    [&](std::span<const Slice> slices) { vectors_.gatherer.accumulate(slices); });
  }

  const Ordering& ordering_;
  State& state_;
  Vectors vectors_;
  std::vector<SweepTotals> tile_totals_;
  bool begun_ = false;
};

}  // namespace

std::unique_ptr<Corrector> make_corrector(const Layout& layout, State& state, unsigned history) {
  try {
    return std::make_unique<CpuCorrector>(layout, state, history);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

}  // namespace pr_gpu::cpu
