#include <cub/device/device_reduce.cuh>

#include "algorithms.cuh"
#include "corrector.cuh"

namespace pr_gpu::gpu {
namespace {

struct Vectors {
  CorrectionRule rule;
  const std::uint8_t* self_loop;
  const float* residual;
  float* correction;
  float* history;
  std::size_t stride;

  __device__ float* result_in(unsigned slot) const { return history + 2 * stride * slot; }
  __device__ float* change_in(unsigned slot) const { return result_in(slot) + stride; }
};

struct AddSweepTotals {
  __host__ __device__ SweepTotals operator()(const SweepTotals& a, const SweepTotals& b) const {
    return a + b;
  }
};

// Leaves the tile's new values in tile.own.
__device__ __forceinline__ void relax(const TileBlock<float>& tile, const TileInputs<float>& inputs,
                                      const Vectors& vectors, unsigned rounds) {
  struct Node {
    float residual;
    NodeId out_degree;
    std::uint8_t self_loop;
  };
  const float* const residual = vectors.residual + tile.first_row;
  const NodeId* const out_degree = inputs.out_degree + tile.first_row;
  const std::uint8_t* const self_loop = vectors.self_loop + tile.first_row;
  tile.load(vectors.correction);
  tile.finish_rows<false>(
      rounds,
      [&](std::size_t i) {
        return Node{__ldg(residual + i), __ldg(out_degree + i), __ldg(self_loop + i)};
      },
      [&](std::size_t i, const Node& node, float gathered) {
        tile.own[i] = vectors.rule(gathered, tile.own[i], node.residual, node.out_degree, node.self_loop);
      });
  __syncthreads();
}

// Sums in fp32 within a warp, since desktop cards are slow at fp64.
__device__ void publish(float (&sums)[kMostHistory + 2], SweepTotals* to) {
  constexpr unsigned kWarps = Tuning::kTileThreads / kLanes;
  __shared__ float of_warp[kWarps][kMostHistory + 2];
#pragma unroll
  for (unsigned k = 0; k < kMostHistory + 2; ++k) {
#pragma unroll
    for (int distance = kLanes / 2; distance > 0; distance /= 2)
      sums[k] += __shfl_down_sync(kAllLanes, sums[k], distance);
    if (threadIdx.x % kLanes == 0) of_warp[threadIdx.x / kLanes][k] = sums[k];
  }
  __syncthreads();
  if (threadIdx.x >= kMostHistory + 2) return;
  double sum = 0;
  for (const auto& warp : of_warp) sum += warp[threadIdx.x];
  (threadIdx.x < kMostHistory    ? to->products[threadIdx.x]
   : threadIdx.x == kMostHistory ? to->change
                                 : to->size) = sum;
}

__global__ __launch_bounds__(Tuning::kTileThreads,
                             Tuning::kTilesPerSm) void sweep_tiles(TileInputs<float> inputs, Vectors vectors,
                                                                   std::uint32_t first_tile, unsigned rounds,
                                                                   HistorySlot history,
                                                                   SweepTotals* tile_totals) {
  const TileBlock<float> tile(inputs, first_tile + blockIdx.x);
  relax(tile, inputs, vectors, rounds);

  float sums[kMostHistory + 2] = {};
#pragma unroll 2
  for (unsigned i = threadIdx.x; i < tile.rows; i += Tuning::kTileThreads) {
    const std::size_t row = tile.first_row + i;
    float others[kMostHistory];
#pragma unroll
    for (unsigned slot = 0; slot < kMostHistory; ++slot) {
      others[slot] =
          slot < history.filled && slot != history.slot ? __ldcs(vectors.change_in(slot) + row) : 0;
    }
    const float weight = CorrectionRule::weight(inputs.out_degree[row]);
    const float swept = tile.own[i];
    const float change = (swept - vectors.correction[row]) * weight;
    vectors.correction[row] = swept;
    __stcs(vectors.result_in(history.slot) + row, swept);
    __stcs(vectors.change_in(history.slot) + row, change);
#pragma unroll
    for (unsigned slot = 0; slot < kMostHistory; ++slot)
      sums[slot] += change * (slot == history.slot ? change : others[slot]);
    sums[kMostHistory] += fabsf(change);
    sums[kMostHistory + 1] += fabsf(swept) * weight;
  }
  publish(sums, tile_totals + first_tile + blockIdx.x);
}

// Summed as differences from the newest, which are small, so that large weights lose no digits.
__global__ __launch_bounds__(Tuning::kThreads) void mix_history(Vectors vectors, NodeId rows,
                                                                HistorySlot history, MixWeights weights) {
  const std::size_t row = std::size_t{blockIdx.x} * Tuning::kThreads + threadIdx.x;
  if (row >= rows) return;
  const float newest = vectors.correction[row];
  float others[kMostHistory];
#pragma unroll
  for (unsigned slot = 0; slot < kMostHistory; ++slot) {
    others[slot] =
        slot < history.filled && slot != history.slot ? __ldcs(vectors.result_in(slot) + row) : newest;
  }
  float shift = 0;
#pragma unroll
  for (unsigned slot = 0; slot < kMostHistory; ++slot)
    shift += weights.of_slot[slot] * (others[slot] - newest);
  vectors.correction[row] = newest + shift;
}

__global__ __launch_bounds__(Tuning::kTileThreads,
                             Tuning::kTilesPerSm) void apply_tiles(TileInputs<float> inputs, Vectors vectors,
                                                                   std::uint32_t first_closing_tile,
                                                                   double* rank, double* share,
                                                                   CarefulTotals* tile_totals) {
  const TileBlock<float> tile(inputs, blockIdx.x);
  const bool closes = blockIdx.x >= first_closing_tile;
  if (closes) relax(tile, inputs, vectors, 1);
  StepTotals totals{};
  for (unsigned i = threadIdx.x; i < tile.rows; i += Tuning::kTileThreads) {
    const std::size_t row = tile.first_row + i;
    const NodeState state = vectors.rule.apply(rank[row], closes ? tile.own[i] : vectors.correction[row],
                                               vectors.residual[row], inputs.out_degree[row], totals);
    rank[row] = state.rank;
    share[row] = state.share;
  }
  publish_totals<Tuning::kTileThreads>(totals, tile_totals);
}

void start_correction(const Vectors vectors, const DeviceArray<NodeId>& out_degrees, const Stream& stream) {
  const NodeId* const out_degree = out_degrees.data();
  for_each_index(stream, out_degrees.size(), [=] __device__(std::uint64_t row) {
    vectors.correction[row] = vectors.rule.start(vectors.residual[row], out_degree[row]);
  });
}

class GpuCorrector final : public Corrector {
 public:
  GpuCorrector(const Layout& layout, State& state, unsigned history, const Stream& stream)
      : Corrector({layout.ordering, layout.size.edges, layout.core_edges, Tuning::kLocalRounds}),
        layout_(layout),
        ordering_(layout.ordering),
        state_(state),
        stream_(stream),
        stride_(ceil_div(ordering_.core_rows(), kLanes) * kLanes),
        residual_(layout.size.nodes),
        correction_(residual_.size() + 1),
        history_(2 * stride_ * history),
        tile_totals_(ordering_.core_tiles() + 1),
        accumulator_(layout, stream) {
    stream.zero(correction_.data() + residual_.size(), 1);
    allow_tiles(sweep_tiles);
    allow_tiles(apply_tiles);
  }

  float* residual() override { return residual_.data(); }

  void begin(const CorrectionRule& rule) override {
    vectors_ = {rule,   layout_.self_loop.data(), residual_.data(), correction_.data(), history_.data(),
                stride_};
    start_correction(vectors_, layout_.out_degree, stream_);
  }

  SweepTotals sweep(HistorySlot history) override {
    for (std::size_t stage = 0; stage + 1 < ordering_.stage_starts.size(); ++stage) {
      const std::uint32_t begin = ordering_.stage_starts[stage];
      const std::uint32_t end = ordering_.stage_starts[stage + 1];
      accumulator_.queue(begin, end, correction_.data());
      queue_tiles(sweep_tiles, end - begin, stream_, TileInputs(layout_, accumulator_), vectors_, begin,
                  work().local_rounds, history, tile_totals_.data());
    }
    const auto tiles = static_cast<int>(ordering_.core_tiles());
    SweepTotals* const sum = tile_totals_.data() + tiles;
    workspace_.run("summing a sweep's totals", [&](void* storage, std::size_t& bytes) {
      return cub::DeviceReduce::Reduce(storage, bytes, tile_totals_.data(), sum, tiles, AddSweepTotals{},
                                       SweepTotals{}, stream_);
    });
    return stream_.read(sum);
  }

  void mix(HistorySlot history, const MixWeights& weights) override {
    const NodeId rows = ordering_.core_rows();
    mix_history<<<ceil_div(rows, Tuning::kThreads), Tuning::kThreads, 0, stream_>>>(vectors_, rows, history,
                                                                                    weights);
    check_launch("mixing sweeps");
  }

  StepTotals apply() override {
    const std::uint32_t tiles = ordering_.grid.tiles();
    accumulator_.queue(ordering_.first_closing_tile, tiles, correction_.data());
    queue_tiles(apply_tiles, tiles, stream_, TileInputs(layout_, accumulator_), vectors_,
                ordering_.first_closing_tile, state_.rank.data(), state_.share.data(),
                state_.totals.block_totals());
    return state_.totals.restart(stream_);
  }

 private:
  const Layout& layout_;
  const Ordering& ordering_;
  State& state_;
  const Stream& stream_;
  std::size_t stride_;
  DeviceArray<float> residual_;
  DeviceArray<float> correction_;  // and a zero after them
  DeviceArray<float> history_;
  DeviceArray<SweepTotals> tile_totals_;  // and their sum after them
  Accumulator<float> accumulator_;
  Workspace workspace_;
  Vectors vectors_{};
};

}  // namespace

std::unique_ptr<Corrector> make_corrector(const Layout& layout, State& state, unsigned history,
                                          const Stream& stream) {
  try {
    return std::make_unique<GpuCorrector>(layout, state, history, stream);
  } catch (const OutOfDeviceMemory&) {
    return nullptr;
  }
}

}  // namespace pr_gpu::gpu
