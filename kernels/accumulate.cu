#include <cub/warp/warp_reduce.cuh>

#include "gather.cuh"

namespace pr_gpu::gpu {
namespace {

constexpr unsigned kWarps = Tuning::kThreads / kLanes;
constexpr unsigned kSlicesPerBlock = kWarps * Tuning::kSlicesPerWarp;

// A block's warps take neighbouring slices side by side, so that they find each other's values in L1.
template <class Value>
__global__ __launch_bounds__(Tuning::kThreads, 1024 / Tuning::kThreads) void accumulate(
    const Slice* slices, std::uint64_t count, const Value* values, Value* partial, Value* pieces, Halt halt) {
  if (halt) return;
  const std::uint64_t first = std::uint64_t{blockIdx.x} * kSlicesPerBlock;
  const auto here = static_cast<unsigned>(smaller<std::uint64_t>(count - first, kSlicesPerBlock));
#pragma unroll 1
  for (unsigned index = threadIdx.x / kLanes; index < here; index += kWarps) {
    const Slice slice = load_slice(slices + first + index);
    const RowSum<Value> row = sum_slice<Part::kRemote, true>(slice, values, threadIdx.x % kLanes);
    if (row.destination != kNowhere<Part::kRemote>)
      (slice.is_piece ? pieces : partial)[row.destination] = row.sum;
  }
}

// A warp for each hub. A lane adds every 32nd piece, compensated, since there may be millions.
template <class Value>
__global__ __launch_bounds__(Tuning::kThreads) void add_up_hubs(const Hub* hubs, unsigned count,
                                                                const Value* pieces, Value* partial) {
  __shared__ cub::WarpReduce<double>::TempStorage storage[kWarps];
  const unsigned lane = threadIdx.x % kLanes;
  const unsigned warp = threadIdx.x / kLanes;
  const unsigned index = blockIdx.x * kWarps + warp;
  if (index >= count) return;
  const Hub hub = hubs[index];
  CarefulSum part{};
#pragma unroll 8
  for (unsigned piece = lane; piece < hub.pieces; piece += kLanes) part.add(pieces[hub.first_piece + piece]);
  const double sum = cub::WarpReduce<double>(storage[warp]).Sum(part.value());
  if (lane == 0) partial[hub.row] = static_cast<Value>(sum);
}

}  // namespace

template <class Value>
Accumulator<Value>::Accumulator(const Layout& layout, const Stream& stream)
    : layout_(layout),
      stream_(stream),
      partial_(layout.size.nodes),
      pieces_(layout.remote.tile_starts.back().pieces) {
  stream.zero(partial_.data(), partial_.size());
}

template <class Value>
void Accumulator<Value>::queue(std::uint32_t begin, std::uint32_t end, const Value* values, Halt halt) const {
  const SlicedEdges& remote = layout_.remote;
  const SliceCounts& from = remote.tile_starts[begin];
  const SliceCounts& to = remote.tile_starts[end];
  if (const std::uint64_t slices = to.slices - from.slices; slices > 0) {
    accumulate<<<ceil_div(slices, kSlicesPerBlock), Tuning::kThreads, 0, stream_>>>(
        remote.slices.data() + from.slices, slices, values, partial_.data(), pieces_.data(), halt);
  }
  if (const unsigned hubs = to.hubs - from.hubs; hubs > 0) {
    add_up_hubs<<<ceil_div(hubs, kWarps), Tuning::kThreads, 0, stream_>>>(
        remote.hubs.data() + from.hubs, hubs, pieces_.data(), partial_.data());
  }
  check_launch("starting a pass");
}

template class Accumulator<double>;
template class Accumulator<float>;

}  // namespace pr_gpu::gpu
