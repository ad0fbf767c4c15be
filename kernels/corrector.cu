#include <cub/device/device_reduce.cuh>

#include "corrector.cuh"
#include "tile.cuh"

namespace pr_gpu::gpu {
namespace {

struct Vectors {
  CorrectionRule rule;
  const std::uint8_t* self_loop;
  const float* residual;
  float* correction;
  float* history;
  std::size_t stride;  // of one Planes in the history

  __device__ float* result_in(unsigned slot) const { return history + 2 * stride * slot; }
  __device__ float* change_in(unsigned slot) const { return result_in(slot) + stride; }
};

struct AddSweepTotals {
  __host__ __device__ SweepTotals operator()(const SweepTotals& a, const SweepTotals& b) const {
    return a + b;
  }
};

// Leaves the tile's new values in tile.own.
template <bool kWeighted>
__device__ __forceinline__ void relax(const TileBlock<float, kWeighted>& tile,
                                      const TileInputs<float>& inputs, const Vectors& vectors,
                                      unsigned rounds) {
  struct Node {
    float residual;
    NodeId out_degree;
    std::uint8_t self_loop;
  };
  const float* const residual = vectors.residual + tile.first_value;
  const NodeId* const out_degree = inputs.out_degree + tile.first_row;
  const std::uint8_t* const self_loop = vectors.self_loop + tile.first_row;
  tile.load(vectors.correction);
  tile.template finish_rows<false>(
      rounds,
      [&](unsigned begin, unsigned count) {
        prefetch(residual + begin, count);
        prefetch(out_degree + begin, count);
        prefetch(self_loop + begin, count);
      },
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

template <bool kWeighted>
__global__ __launch_bounds__(Tuning::kTileThreads,
                             Tuning::kTilesPerSm) void sweep_tiles(TileInputs<float> inputs, Vectors vectors,
                                                                   std::uint32_t first_tile, unsigned rounds,
                                                                   HistorySlot history,
                                                                   SweepTotals* tile_totals) {
  const TileBlock<float, kWeighted> tile(inputs, first_tile);
  relax(tile, inputs, vectors, rounds);
  const std::size_t first_kept = tile.vector * (vectors.stride / inputs.planes.width) + tile.first_row;
  float* const correction = vectors.correction + tile.first_value;

  float sums[kMostHistory + 2] = {};
#pragma unroll 2
  for (unsigned i = threadIdx.x; i < tile.rows; i += Tuning::kTileThreads) {
    const std::size_t kept = first_kept + i;
    float others[kMostHistory];
#pragma unroll
    for (unsigned slot = 0; slot < kMostHistory; ++slot) {
      others[slot] =
          slot < history.filled && slot != history.slot ? __ldcs(vectors.change_in(slot) + kept) : 0;
    }
    const float weight = CorrectionRule::weight(inputs.out_degree[tile.first_row + i]);
    const float swept = tile.own[i];
    const float change = (swept - correction[i]) * weight;
    correction[i] = swept;
    __stcs(vectors.result_in(history.slot) + kept, swept);
    __stcs(vectors.change_in(history.slot) + kept, change);
#pragma unroll
    for (unsigned slot = 0; slot < kMostHistory; ++slot)
      sums[slot] += change * (slot == history.slot ? change : others[slot]);
    sums[kMostHistory] += fabsf(change);
    sums[kMostHistory + 1] += fabsf(swept) * weight;
  }
  publish(sums, tile_totals + first_tile * inputs.planes.width + blockIdx.x);
}

// Summed as differences from the newest, which are small, so that large weights lose no digits.
__global__ __launch_bounds__(Tuning::kThreads) void mix_history(Vectors vectors, Planes planes, NodeId rows,
                                                                HistorySlot history, MixWeights weights) {
  const std::size_t row = std::size_t{blockIdx.x} * Tuning::kThreads + threadIdx.x;
  if (row >= rows) return;
  const std::size_t kept = blockIdx.y * (vectors.stride / planes.width) + row;
  float& correction = vectors.correction[blockIdx.y * planes.stride + row];
  const float newest = correction;
  float others[kMostHistory];
#pragma unroll
  for (unsigned slot = 0; slot < kMostHistory; ++slot) {
    others[slot] =
        slot < history.filled && slot != history.slot ? __ldcs(vectors.result_in(slot) + kept) : newest;
  }
  float shift = 0;
#pragma unroll
  for (unsigned slot = 0; slot < kMostHistory; ++slot)
    shift += weights.of_slot[slot] * (others[slot] - newest);
  correction = newest + shift;
}

template <bool kWeighted>
__global__ __launch_bounds__(Tuning::kTileThreads,
                             Tuning::kTilesPerSm) void apply_tiles(TileInputs<float> inputs, Vectors vectors,
                                                                   std::uint32_t first_closing_tile,
                                                                   double* rank, double* share,
                                                                   CarefulTotals* tile_totals) {
  const TileBlock<float, kWeighted> tile(inputs);
  const bool closes = tile.number >= first_closing_tile;
  if (closes) relax(tile, inputs, vectors, 1);
  StepTotals totals{};
  for (unsigned i = threadIdx.x; i < tile.rows; i += Tuning::kTileThreads) {
    const std::size_t at = tile.first_value + i;
    const NodeState state =
        vectors.rule.apply(rank[at], closes ? tile.own[i] : vectors.correction[at], vectors.residual[at],
                           inputs.out_degree[tile.first_row + i], totals);
    rank[at] = state.rank;
    share[at] = state.share;
  }
  publish_totals<Tuning::kTileThreads>(totals, tile_totals + tile.vector * inputs.grid.tiles() + tile.number);
}

__global__ __launch_bounds__(Tuning::kThreads) void start_correction(Vectors vectors, Planes planes,
                                                                     NodeId rows, const NodeId* out_degree) {
  const std::size_t row = std::size_t{blockIdx.x} * Tuning::kThreads + threadIdx.x;
  const std::size_t at = blockIdx.y * planes.stride + row;
  if (row < rows) vectors.correction[at] = vectors.rule.start(vectors.residual[at], out_degree[row]);
}

class GpuCorrector final : public Corrector {
 public:
  GpuCorrector(const Layout& layout, State& state, unsigned history, const Stream& stream)
      : Corrector({layout.ordering, layout.size.edges, layout.core_edges, Tuning::kLocalRounds}),
        layout_(layout),
        ordering_(layout.ordering),
        state_(state),
        planes_(state.planes),
        stream_(stream),
        stride_(Planes(planes_.width, ordering_.core_rows()).size()),
        residual_(planes_.size()),
        correction_(planes_.size()),
        history_(2 * stride_ * history),
        tile_totals_(ordering_.core_tiles * planes_.width + 1),
        accumulator_(layout, planes_, correction_.data(), stream),
        sweep_tiles_(layout.is_weighted ? sweep_tiles<true> : sweep_tiles<false>),
        apply_tiles_(layout.is_weighted ? apply_tiles<true> : apply_tiles<false>) {
    stream.zero(correction_.data() + layout.border.end(), 1);
    allow_tiles(sweep_tiles_);
    allow_tiles(apply_tiles_);
  }

  float* residual() override { return residual_.data(); }

  void begin(const CorrectionRule& rule) override {
    vectors_ = {rule,   layout_.self_loop.data(), residual_.data(), correction_.data(), history_.data(),
                stride_};
    start_correction<<<blocks_for(layout_.size.nodes), Tuning::kThreads, 0, stream_>>>(
        vectors_, planes_, layout_.size.nodes, layout_.out_degree.data());
    check_launch("starting a correction");
    accumulator_.notice(0, ordering_.grid.tiles());
  }

  void trade(const Courier& courier) override { accumulator_.trade(courier); }

  SweepTotals sweep(HistorySlot history) override {
    for (std::uint32_t stage = 0; stage < ordering_.stages; ++stage) {
      const std::uint32_t begin = ordering_.stage_start(stage);
      const std::uint32_t end = ordering_.stage_start(stage + 1);
      accumulator_.queue(begin, end);
      queue_tiles(sweep_tiles_, end - begin, stream_, TileInputs(layout_, accumulator_), vectors_, begin,
                  work().local_rounds, history, tile_totals_.data());
      accumulator_.notice(begin, end);
    }
    const auto blocks = static_cast<int>(tile_totals_.size() - 1);
    SweepTotals* const sum = tile_totals_.data() + blocks;
    workspace_.run("summing a sweep's totals", [&](void* storage, std::size_t& bytes) {
      return cub::DeviceReduce::Reduce(storage, bytes, tile_totals_.data(), sum, blocks, AddSweepTotals{},
                                       SweepTotals{}, stream_);
    });
    return stream_.read(sum);
  }

  void mix(HistorySlot history, const MixWeights& weights) override {
    const NodeId rows = ordering_.core_rows();
    if (rows == 0) return;
    mix_history<<<blocks_for(rows), Tuning::kThreads, 0, stream_>>>(vectors_, planes_, rows, history,
                                                                    weights);
    check_launch("mixing sweeps");
    accumulator_.notice(0, ordering_.core_tiles);
  }

  Totals apply() override {
    const std::uint32_t tiles = ordering_.grid.tiles();
    accumulator_.queue(ordering_.first_closing_tile, tiles);
    queue_tiles(apply_tiles_, tiles, stream_, TileInputs(layout_, accumulator_), vectors_,
                ordering_.first_closing_tile, state_.rank.data(), state_.share.data(),
                state_.totals.block_totals());
    return state_.totals.restart(stream_);
  }

 private:
  dim3 blocks_for(NodeId rows) const { return dim3(ceil_div(rows, Tuning::kThreads), planes_.width); }

  const Layout& layout_;
  const Ordering& ordering_;
  State& state_;
  Planes planes_;
  const Stream& stream_;
  std::size_t stride_;
  DeviceArray<float> residual_;
  DeviceArray<float> correction_;
  DeviceArray<float> history_;
  DeviceArray<SweepTotals> tile_totals_;  // and their sum after them
  Accumulator<float> accumulator_;
  decltype(&sweep_tiles<false>) sweep_tiles_;
  decltype(&apply_tiles<false>) apply_tiles_;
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
