#include "cpu/corrector.h"

#include <new>
#include <numeric>

#include "support/dispatch.h"
#include "support/parallel.h"

namespace pr_gpu::cpu {
namespace {

constexpr unsigned kLocalRounds = 2;

template <std::size_t kWidth>
using TileValues = typename Gatherer<float, kWidth>::TileValues;

template <std::size_t kWidth>
struct Vectors {
  const Layout& layout;
  CorrectionRule rule{};
  Buffer<float> residual;
  Buffer<float> correction;  // then those of the border, and a row of zeros
  Gatherer<float, kWidth> gatherer;
  std::size_t stride;  // no multiple of a page, so that the slots' streams do not meet in the cache
  Buffer<float> history;

  Vectors(const Layout& graph, unsigned slots)
      : layout(graph),
        residual(graph.size.nodes * kWidth),
        correction((graph.border.end() + std::size_t{1}) * kWidth),
        gatherer(graph, correction.data()),
        stride(graph.ordering.core_rows() * kWidth + 80),
        history(2 * stride * slots) {
    std::fill_n(&correction[correction.size() - kWidth], kWidth, 0);
  }

  float* result_in(unsigned slot) { return &history[2 * stride * slot]; }
  float* change_in(unsigned slot) { return result_in(slot) + stride; }
};

template <std::size_t kWidth>
PR_GPU_FOR_EACH_CPU void begin_tile(Vectors<kWidth>& vectors, std::uint32_t tile) {
  const TileGrid& grid = vectors.layout.ordering.grid;
  const CorrectionRule rule = vectors.rule;
  const std::size_t first = grid.first_row(tile);
  float* const correction = &vectors.correction[first * kWidth];
  const float* const residual = &vectors.residual[first * kWidth];
  const NodeId* const out_degree = &vectors.layout.out_degree[first];
  lanewise<kWidth>(grid.rows(tile),
                   [=](At at) { correction[at.index] = rule.start(residual[at.index], out_degree[at.row]); });
}

// Leaves the tile's new values in `own`.
template <std::size_t kWidth>
PR_GPU_FOR_EACH_CPU void relax_tile(Vectors<kWidth>& vectors, std::uint32_t tile, unsigned rounds,
                                    TileValues<kWidth>& own) {
  const Layout& layout = vectors.layout;
  const CorrectionRule rule = vectors.rule;
  const std::size_t first = layout.ordering.grid.first_row(tile);
  std::copy_n(&vectors.correction[first * kWidth], layout.ordering.grid.rows(tile) * kWidth, own.data());
  vectors.gatherer.finish_tile(
      tile, rounds, own, [&](std::uint32_t offset, std::size_t rows, const float* gathered) {
        claim(vectors.correction.data() + (first + offset) * kWidth, rows * kWidth);
        float* const value = own.data() + offset * kWidth;
        const float* const residual = vectors.residual.data() + (first + offset) * kWidth;
        const NodeId* const out_degree = layout.out_degree.data() + first + offset;
        const std::uint8_t* const self_loop = layout.self_loop.data() + first + offset;
        // The inner loop is that over a batch's vectors, or else that over the rows.
        for (std::size_t row = 0; row < (kWidth == 1 ? 1 : rows); ++row) {
          const NodeId degree = kWidth == 1 ? 0 : out_degree[row];
          const std::uint8_t loop = kWidth == 1 ? 0 : self_loop[row];
#pragma omp simd
          for (std::size_t i = row * kWidth; i < (kWidth == 1 ? rows : (row + 1) * kWidth); ++i)
            value[i] = rule(gathered[i], value[i], residual[i], kWidth == 1 ? out_degree[i] : degree,
                            kWidth == 1 ? self_loop[i] : loop);
        }
      });
}

template <std::size_t kWidth>
PR_GPU_FOR_EACH_CPU SweepTotals record_tile(Vectors<kWidth>& vectors, std::uint32_t tile, HistorySlot history,
                                            const float* swept) {
  const std::size_t first = vectors.layout.ordering.grid.first_row(tile);
  const std::size_t rows = vectors.layout.ordering.grid.rows(tile);
  float* const correction = &vectors.correction[first * kWidth];
  float* const result = vectors.result_in(history.slot) + first * kWidth;
  float* const change = vectors.change_in(history.slot) + first * kWidth;
  const NodeId* const out_degree = &vectors.layout.out_degree[first];
  Lanes<float> moved{};
  Lanes<float> size{};
  lanewise<kWidth>(rows, [&](At at) {
    const auto [i, row, lane] = at;
    const float weight = CorrectionRule::weight(out_degree[row]);
    change[i] = (swept[i] - correction[i]) * weight;
    correction[i] = result[i] = swept[i];
    moved[lane] += std::fabs(change[i]);
    size[lane] += std::fabs(swept[i]) * weight;
  });
  SweepTotals totals{{}, total(moved), total(size)};
  for (unsigned slot = 0; slot < history.filled; ++slot) {
    const float* const other = vectors.change_in(slot) + first * kWidth;
    // Short sums, since the mix is only as good as these are.
    constexpr std::size_t kValues = 32 * kLanes;
    for (std::size_t begin = 0; begin < rows * kWidth; begin += kValues) {
      Lanes<float> product{};
      lanewise<1>(std::min(kValues, rows * kWidth - begin),
                  [&](At at) { product[at.lane] += change[begin + at.index] * other[begin + at.index]; });
      totals.products[slot] += total(product);
    }
  }
  return totals;
}

// Summed as differences from the newest, which are small, so that large weights lose no digits.
template <std::size_t kWidth>
PR_GPU_FOR_EACH_CPU void mix_tile(Vectors<kWidth>& vectors, std::uint32_t tile, HistorySlot history,
                                  const MixWeights& weights) {
  const std::size_t first = vectors.layout.ordering.grid.first_row(tile);
  const std::size_t values = vectors.layout.ordering.grid.rows(tile) * kWidth;
  float* const correction = &vectors.correction[first * kWidth];
  constexpr std::size_t kValues = 8 * kLanes;
  for (std::size_t begin = 0; begin < values; begin += kValues) {
    const std::size_t count = std::min(kValues, values - begin);
    std::array<float, kValues> shift{};
    for (unsigned slot = 0; slot < history.filled; ++slot) {
      if (slot == history.slot) continue;
      const float* const other = vectors.result_in(slot) + first * kWidth + begin;
      const float weight = weights.of_slot[slot];
      lanewise<1>(count, [&](At at) {
        shift[at.index] += weight * (other[at.index] - correction[begin + at.index]);
      });
    }
    lanewise<1>(count, [&](At at) { correction[begin + at.index] += shift[at.index]; });
  }
}

template <std::size_t kWidth>
PR_GPU_FOR_EACH_CPU void apply_tile(const Vectors<kWidth>& vectors, std::uint32_t tile,
                                    const float* correction, State<kWidth>& state) {
  const TileGrid& grid = vectors.layout.ordering.grid;
  const CorrectionRule rule = vectors.rule;
  const NodeId first = grid.first_row(tile);
  const double* const rank = &state.rank[first * kWidth];
  const float* const residual = &vectors.residual[first * kWidth];
  const NodeId* const out_degree = &vectors.layout.out_degree[first];
  state.update_rows(first, grid.rows(tile), state.tile_totals[tile] = {}, [=](At at, StepTotals& part) {
    return rule.apply(rank[at.index], correction[at.index], residual[at.index], out_degree[at.row], part);
  });
}

template <std::size_t kWidth>
class CpuCorrector final : public Corrector {
 public:
  CpuCorrector(const Layout& layout, State<kWidth>& state, unsigned history)
      : Corrector({layout.ordering, layout.size.edges, layout.core_edges, kLocalRounds}),
        ordering_(layout.ordering),
        state_(state),
        vectors_(layout, history),
        tile_totals_(ordering_.core_tiles) {}

  float* residual() override { return vectors_.residual.data(); }

  void begin(const CorrectionRule& rule) override {
    vectors_.rule = rule;
    parallel_at_home(0, ordering_.grid.tiles(), [&](std::size_t tile) {
      if (!begun_) vectors_.gatherer.clear(tile);
      begin_tile(vectors_, tile);
    });
    begun_ = true;
  }

  void trade(const Courier& courier) override { vectors_.gatherer.trade(courier); }

  SweepTotals sweep(HistorySlot history) override {
    for (std::uint32_t stage = 0; stage < ordering_.stages; ++stage) {
      const std::uint32_t begin = ordering_.stage_start(stage);
      const std::uint32_t end = ordering_.stage_start(stage + 1);
      vectors_.gatherer.accumulate_tiles(begin, end);
      parallel_at_home(begin, end, [&](std::size_t tile) {
        TileValues<kWidth> own;
        relax_tile(vectors_, tile, work().local_rounds, own);
        tile_totals_[tile] = record_tile(vectors_, tile, history, own.data());
      });
    }
    return std::accumulate(tile_totals_.begin(), tile_totals_.end(), SweepTotals{});
  }

  void mix(HistorySlot history, const MixWeights& weights) override {
    parallel_at_home(0, ordering_.core_tiles,
                     [&](std::size_t tile) { mix_tile(vectors_, tile, history, weights); });
  }

  Totals apply() override {
    vectors_.gatherer.accumulate_tiles(ordering_.first_closing_tile, ordering_.grid.tiles());
    parallel_at_home(0, ordering_.grid.tiles(), [&](std::size_t tile) {
      TileValues<kWidth> own;
      const bool closes = tile >= ordering_.first_closing_tile;
      if (closes) relax_tile(vectors_, tile, 1, own);
      apply_tile(vectors_, tile,
                 closes ? own.data() : &vectors_.correction[ordering_.grid.first_row(tile) * kWidth], state_);
    });
    return state_.add_up_tiles();
  }

 private:
  const Ordering& ordering_;
  State<kWidth>& state_;
  Vectors<kWidth> vectors_;
  std::vector<SweepTotals> tile_totals_;
  bool begun_ = false;
};

}  // namespace

template <std::size_t kWidth>
std::unique_ptr<Corrector> make_corrector(const Layout& layout, State<kWidth>& state, unsigned history) {
  try {
    return std::make_unique<CpuCorrector<kWidth>>(layout, state, history);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

template std::unique_ptr<Corrector> make_corrector(const Layout&, State<1>&, unsigned);
template std::unique_ptr<Corrector> make_corrector(const Layout&, State<kBatchWidth>&, unsigned);

}  // namespace pr_gpu::cpu
