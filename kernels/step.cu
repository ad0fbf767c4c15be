// The fused power step. Work is dealt out by edges, not by rows: a warp takes a tile of up to 512 consecutive
// edges, whatever rows they belong to, and
//
//   1. loads their sources, a 128-byte line at a time, and gathers all their shares at once. Neighbouring
//   lanes
//      hold neighbouring sources of one row, or of similar rows, so they share sectors;
//   2. transposes the shares through shared memory, and sums them by row with a segmented scan;
//   3. updates the tile's nodes, one to a lane, with coalesced loads and stores.
//
// So no lane waits on a long row or idles on a short one, and warps meet at a barrier only to add their
// totals. A tile that lies within one row needs no step 2. Hubs get their update from a small second kernel.
#include <cub/warp/warp_reduce.cuh>

#include <algorithm>

#include "step.cuh"
#include "totals.cuh"

namespace pr_gpu::gpu {
namespace {

constexpr int kEdges = Tuning::kEdgesPerLane;
constexpr int kRows = Tuning::kRowsPerLane;
constexpr unsigned kAllLanes = 0xFFFFFFFF;

struct LayoutView {
  const Tile* tiles;
  const std::uint16_t* row_starts;
  const RowEnd* row_ends;
  const NodeId* sources;
  const NodeId* out_degree;
  NodeId nodes;
};

// What happens to a row's sum: the node's update. Its inputs are fetched apart from their use, so that they
// travel while the shares do. All but the shares is used once a pass, and is marked to leave the caches
// first.
class Finish {
 public:
  struct Inputs {
    double old_rank;
    NodeId out_degree;
  };

  __device__ Finish(const LayoutView& layout, const StepArguments& step)
      : rule_(step.beta, step.before->dead_end_mass.value(), layout.nodes),
        out_degree_(layout.out_degree),
        rank_(step.rank),
        next_share_(step.next_share) {}

  __device__ Inputs fetch(std::size_t row) const { return {__ldcs(rank_ + row), __ldcs(out_degree_ + row)}; }

  __device__ void apply(std::size_t row, const Inputs& inputs, double gathered) {
    const NodeState state = rule_(gathered, inputs.old_rank, inputs.out_degree, totals);
    __stcs(rank_ + row, state.rank);
    next_share_[row] = state.share;
  }

  StepTotals totals{};

 private:
  UpdateRule rule_;
  const NodeId* out_degree_;
  double* rank_;
  double* next_share_;
};

// One warp's shared memory.
struct Stage {
  alignas(16) double slots[slot_of(Tuning::kTileEdges)];
  double carry_into[kLanes];
  cub::WarpReduce<double>::TempStorage reduce;
};

// The shares at positions lane, lane + 32, …, or 0 outside [begin, end). `sources` is position 0, and begin
// < 32.
__device__ __forceinline__ void gather(const NodeId* sources, const double* share, int lane, int begin,
                                       int end, double (&shares)[kEdges]) {
  const auto inside = [&](int i) { return i * kLanes < end - lane && (i > 0 || lane >= begin); };
  NodeId source[kEdges];
#pragma unroll
  for (int i = 0; i < kEdges; ++i) source[i] = inside(i) ? __ldcs(sources + lane + i * kLanes) : 0;
#pragma unroll
  for (int i = 0; i < kEdges; ++i) shares[i] = inside(i) ? __ldg(share + source[i]) : 0;
}

template <int kCount>
__device__ __forceinline__ double pairwise_sum(const double* terms) {
  if constexpr (kCount == 1) {
    return terms[0];
  } else {
    return pairwise_sum<kCount / 2>(terms) + pairwise_sum<kCount / 2>(terms + kCount / 2);
  }
}

// The sum of a tile that lies within one row, in lane 0.
__device__ __forceinline__ double sum_within_row(const NodeId* sources, const double* share, int lane,
                                                 int begin, int end, Stage& stage) {
  double sum = 0;
#pragma unroll 1
  for (; end > 0; sources += Tuning::kTileEdges, begin = 0, end -= Tuning::kTileEdges) {
    double shares[kEdges];
    gather(sources, share, lane, begin, end, shares);
    sum += pairwise_sum<kEdges>(shares);
  }
  return cub::WarpReduce<double>(stage.reduce).Sum(sum);
}

// Leaves in each slot the sum of its row so far within its lane, and in carry_into the part from earlier
// lanes.
__device__ __forceinline__ void scan_by_row(const double (&shares)[kEdges], unsigned row_starts, int lane,
                                            Stage& stage) {
  __syncwarp();  // the last tile's sums have been read
#pragma unroll
  for (int i = 0; i < kEdges; ++i) stage.slots[slot_of(lane) + slot_of(i * kLanes)] = shares[i];
  __syncwarp();

  auto* const pairs = reinterpret_cast<double2*>(stage.slots + slot_of(lane * kEdges));
  double sum = 0;
#pragma unroll
  for (int i = 0; i < kEdges; i += 2) {
    double2 pair = pairs[i / 2];
    if ((row_starts & 1U << i) == 0) pair.x += sum;
    if ((row_starts & 2U << i) == 0) pair.y += pair.x;
    sum = pair.y;
    pairs[i / 2] = pair;
  }

  // The row that is open at the end of this lane began `reach` lanes back.
  const unsigned lanes_with_start = __ballot_sync(kAllLanes, row_starts != 0) | 1U;
  const int reach = __clz(lanes_with_start << (kLanes - 1 - lane));
#pragma unroll
  for (int distance = 1; distance < kLanes; distance *= 2) {
    const double earlier = __shfl_up_sync(kAllLanes, sum, distance);
    if (distance <= reach) sum += earlier;
  }
  if (lane < kLanes - 1) stage.carry_into[lane + 1] = sum;
  __syncwarp();
}

__device__ __forceinline__ void step_tile(const LayoutView& layout, const StepArguments& step,
                                          std::size_t index, const Tile& tile, int lane, Stage& stage,
                                          Finish& finish) {
  const auto begin = static_cast<int>(tile.first_edge % kLanes);
  const int end = begin + tile.edges;
  const NodeId* const sources = layout.sources + (tile.first_edge - begin);

  if (tile.rows <= 1) {
    const bool finishes = lane == 0 && tile.rows == 1;
    const Finish::Inputs inputs = finishes ? finish.fetch(tile.first_row) : Finish::Inputs{};
    const double sum = sum_within_row(sources, step.share, lane, begin, end, stage);
    if (finishes) finish.apply(tile.first_row, inputs, sum);
    if (lane == 0 && tile.rows == 0) step.piece_sums[index] = sum;
    return;
  }

  const std::size_t row = std::size_t{tile.first_row} + lane;
  const int rows_left = tile.rows - lane;
  Finish::Inputs inputs[kRows];
  RowEnd ends[kRows];
#pragma unroll
  for (int i = 0; i < kRows; ++i) {
    if (i * kLanes >= rows_left) continue;
    inputs[i] = finish.fetch(row + i * kLanes);
    ends[i] = layout.row_ends[row + i * kLanes];
  }
  if (tile.edges > 0) {
    const unsigned row_starts = __ldcs(layout.row_starts + index * kLanes + lane);
    double shares[kEdges];
    gather(sources, step.share, lane, begin, end, shares);
    scan_by_row(shares, row_starts, lane, stage);
  }
#pragma unroll
  for (int i = 0; i < kRows; ++i) {
    if (i * kLanes >= rows_left) break;
    finish.apply(row + i * kLanes, inputs[i],
                 stage.slots[ends[i].slot()] + stage.carry_into[ends[i].carry_lane()]);
  }
}

__device__ bool halted(const StepArguments& step) { return step.before->delta.value() <= step.halt_at_delta; }

// A block's warps take consecutive tiles side by side, so that they find each other's shares in L1.
__global__ __launch_bounds__(Tuning::kThreads,
                             Tuning::kBlocksPerSm) void power_step(LayoutView layout, StepArguments step,
                                                                   unsigned tiles, unsigned tiles_per_block) {
  __shared__ Stage stages[Tuning::kWarpsPerBlock];
  if (halted(step)) return;
  const int lane = threadIdx.x % kLanes;
  const unsigned warp = threadIdx.x / kLanes;
  unsigned index = blockIdx.x * tiles_per_block + warp;
  const unsigned end = min((blockIdx.x + 1) * tiles_per_block, tiles);
  Tile tile = layout.tiles[min(index, end - 1)];

  Stage& stage = stages[warp];
  if (lane == 0) stage.slots[RowEnd::kZeroSlot] = stage.carry_into[RowEnd::kNoCarry] = 0;
  __syncwarp();
  Finish finish(layout, step);
  for (; index < end; index += Tuning::kWarpsPerBlock) {
    const Tile next = layout.tiles[min(index + Tuning::kWarpsPerBlock, end - 1)];
    step_tile(layout, step, index, tile, lane, stage, finish);
    tile = next;
  }
  publish_totals<Tuning::kThreads>(finish.totals, step.block_totals);
}

// A warp for each hub. A lane adds every 32nd piece, compensated, since there may be millions.
__global__ __launch_bounds__(Tuning::kThreads) void finish_hubs(LayoutView layout, StepArguments step,
                                                                const Hub* hubs, unsigned hub_count) {
  __shared__ cub::WarpReduce<double>::TempStorage storage[Tuning::kWarpsPerBlock];
  if (halted(step)) return;
  const unsigned lane = threadIdx.x % kLanes;
  const unsigned warp = threadIdx.x / kLanes;
  const unsigned index = blockIdx.x * Tuning::kWarpsPerBlock + warp;
  Finish finish(layout, step);
  if (index < hub_count) {
    const Hub hub = hubs[index];
    const Finish::Inputs inputs = finish.fetch(hub.row);
    CarefulSum part{};
#pragma unroll 8
    for (unsigned piece = lane; piece < hub.pieces; piece += kLanes) {
      part.add(step.piece_sums[hub.first_tile + piece]);
    }
    const double sum = cub::WarpReduce<double>(storage[warp]).Sum(part.value());
    if (lane == 0) finish.apply(hub.row, inputs, sum);
  }
  publish_totals<Tuning::kThreads>(finish.totals, step.block_totals);
}

// It follows from the graph alone, not from the card.
struct Grid {
  unsigned tiles_per_block;
  unsigned tile_blocks;
  unsigned hub_blocks;

  explicit Grid(const Layout& layout)
      : tiles_per_block(
            Tuning::kWarpsPerBlock *
            std::clamp<std::size_t>(layout.tiles.size() / Tuning::kFewestWarps, 1, Tuning::kTilesPerWarp)),
        tile_blocks(ceil_div(layout.tiles.size(), tiles_per_block)),
        hub_blocks(ceil_div(layout.hubs.size(), Tuning::kWarpsPerBlock)) {}
};

}  // namespace

std::size_t step_blocks(const Layout& layout) {
  const Grid grid(layout);
  return grid.tile_blocks + grid.hub_blocks;
}

void queue_step(const Layout& layout, const StepArguments& arguments, const Stream& stream) {
  const Grid grid(layout);
  const LayoutView view{layout.tiles.data(),   layout.row_starts.data(), layout.row_ends.data(),
                        layout.sources.data(), layout.out_degree.data(), layout.size.nodes};
  power_step<<<grid.tile_blocks, Tuning::kThreads, 0, stream>>>(view, arguments, layout.tiles.size(),
                                                                grid.tiles_per_block);
  check_launch("starting a step");
  if (grid.hub_blocks == 0) return;
  StepArguments for_hubs = arguments;
  for_hubs.block_totals += grid.tile_blocks;
  finish_hubs<<<grid.hub_blocks, Tuning::kThreads, 0, stream>>>(view, for_hubs, layout.hubs.data(),
                                                                layout.hubs.size());
  check_launch("starting a step");
}

cudaError_t load_step_kernel() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, power_step);
}

}  // namespace pr_gpu::gpu
