#include <cub/warp/warp_reduce.cuh>

#include "accumulate.cuh"
#include "gather.cuh"

namespace pr_gpu::gpu {
namespace {

constexpr unsigned kWarps = Tuning::kThreads / kLanes;
constexpr unsigned kRemoteWarps = Tuning::kRemoteThreads / kLanes;

// Where values come from. Without locality a pass is bound by L2's requests, which the hot rows then stay out
// of. The sums from a band are added to those from others.
enum class From { kMemory, kHotRows, kPacks, kBand };

template <class Value>
struct Job {
  const Slice* slices;
  unsigned count;
  const void* values;
  NodeId hot_rows;
  Value* partial;
  std::size_t stride;
  Value* pieces;  // each with its vectors side by side
  Halt halt;
};

// A block's warps take neighbouring slices side by side, so that they find each other's values in L1.
template <class Value, From kFrom, bool kWeighted>
__global__ __launch_bounds__(Tuning::kRemoteThreads, 1) void accumulate(Job<Value> job) {
  constexpr unsigned kWidth = kFrom == From::kPacks ? kBatchWidth : 1;
  using Sum = std::conditional_t<kWidth == 1, Value, Pack<Value>>;
  if (job.halt.holds(kWidth)) return;
  const Sum* __restrict__ const values = static_cast<const Sum*>(job.values);
  Value* const hot = shared_values<Value>();
  if constexpr (kFrom == From::kHotRows) {
#pragma unroll 8
    for (unsigned row = threadIdx.x; row < job.hot_rows; row += Tuning::kRemoteThreads)
      hot[row] = values[row];
    __syncthreads();
  }
  const auto value_of = [&](NodeId source) -> Sum {
    if constexpr (kFrom == From::kPacks) {
      return values[source];
    } else {
      return kFrom == From::kHotRows && source < job.hot_rows ? hot[source] : __ldg(values + source);
    }
  };
  const auto deliver = [&](const Slice& slice, std::size_t destination, const Sum& sum) {
    Value* const to = slice.is_piece ? job.pieces + destination * kWidth : job.partial + destination;
    if constexpr (kFrom == From::kBand) {
      *to = slice.is_piece ? sum : *to + sum;
    } else {
#pragma unroll
      for (unsigned vector = 0; vector < kWidth; ++vector)
        to[vector * (slice.is_piece ? 1 : job.stride)] = reinterpret_cast<const Value*>(&sum)[vector];
    }
  };
  sum_slices<Part::kRemote, kWeighted, true, Value>(job.slices,
                                                    blockIdx.x * kRemoteWarps + threadIdx.x / kLanes,
                                                    gridDim.x * kRemoteWarps, job.count, value_of, deliver);
}

template <class Value, bool kWeighted>
auto kernel_for(const Layout& layout, unsigned width) {
  if (width > 1) return accumulate<Value, From::kPacks, kWeighted>;
  return layout.hot_rows > 0 ? accumulate<Value, From::kHotRows, kWeighted>
                             : accumulate<Value, From::kMemory, kWeighted>;
}

template <class Value>
auto kernel_for(const Layout& layout, unsigned width) {
  return layout.is_weighted ? kernel_for<Value, true>(layout, width)
                            : kernel_for<Value, false>(layout, width);
}

// A warp for each hub and vector. A lane adds every 32nd piece, compensated, since there may be millions.
template <class Value>
__global__ __launch_bounds__(Tuning::kThreads) void add_up_hubs(const Hub* hubs, unsigned count,
                                                                Job<Value> job, bool adds) {
  __shared__ cub::WarpReduce<double>::TempStorage storage[kWarps];
  const unsigned lane = threadIdx.x % kLanes;
  const unsigned warp = threadIdx.x / kLanes;
  const unsigned index = blockIdx.x * kWarps + warp;
  if (index >= count) return;
  const Hub hub = hubs[index];
  CarefulSum part{};
#pragma unroll 8
  for (std::size_t piece = lane; piece < hub.pieces; piece += kLanes)
    part.add(job.pieces[(hub.first_piece + piece) * gridDim.y + blockIdx.y]);
  const double sum = cub::WarpReduce<double>(storage[warp]).Sum(part.value());
  Value& partial = job.partial[blockIdx.y * job.stride + hub.row];
  if (lane == 0) partial = static_cast<Value>(adds ? partial + sum : sum);
}

template <class Value>
__global__ __launch_bounds__(Tuning::kThreads) void pack_rows(const Value* values, std::size_t stride,
                                                              NodeId rows, Pack<Value>* packs, Halt halt) {
  const std::size_t row = std::size_t{blockIdx.x} * Tuning::kThreads + threadIdx.x;
  if (row >= rows || halt.holds(kBatchWidth)) return;
  Pack<Value> pack;
#pragma unroll
  for (unsigned vector = 0; vector < kBatchWidth; ++vector) pack.of[vector] = values[vector * stride + row];
  packs[row] = pack;
}

}  // namespace

template <class Value>
Accumulator<Value>::Accumulator(const Layout& layout, Planes planes, Value* values, const Stream& stream)
    : layout_(layout),
      planes_(planes),
      values_(values),
      stream_(stream),
      packs_(planes.width > 1 ? planes.stride : 0),
      partial_(planes.size()),
      pieces_(std::size_t{layout.remote.tile_starts.back().pieces} * planes.width),
      hot_rows_(planes.width > 1 ? 0 : std::min<NodeId>(layout.hot_rows, hot_bytes() / sizeof(Value))),
      blocks_(card_attribute(cudaDevAttrMultiProcessorCount)) {
  stream.zero(partial_.data(), partial_.size());
  stream.zero(packs_.data(), packs_.size());
  if (hot_rows_ > 0) allow_shared(kernel_for<Value>(layout, 1), hot_bytes());
}

template <class Value>
void Accumulator<Value>::notice(std::uint32_t begin, std::uint32_t end, Halt halt) const {
  const NodeId first = layout_.ordering.grid.first_row(begin);
  const NodeId rows = layout_.ordering.grid.first_row(end) - first;
  if (planes_.width == 1 || rows == 0) return;
  pack_rows<<<ceil_div(rows, Tuning::kThreads), Tuning::kThreads, 0, stream_>>>(
      values_ + first, planes_.stride, rows, packs_.data() + first, halt);
  check_launch("starting a pass");
}

template <class Value>
void Accumulator<Value>::queue(std::uint32_t begin, std::uint32_t end, Halt halt) const {
  const SlicedEdges& remote = layout_.remote;
  const SliceCounts& from = remote.tile_starts[begin];
  const SliceCounts& to = remote.tile_starts[end];
  if (to.slices == from.slices) return;
  const Job<Value> job{remote.slices.data() + from.slices,
                       static_cast<unsigned>(to.slices - from.slices),
                       planes_.width > 1 ? static_cast<const void*>(packs_.data()) : values_,
                       hot_rows_,
                       partial_.data(),
                       planes_.stride,
                       pieces_.data(),
                       halt};
  const unsigned blocks = std::min<unsigned>(ceil_div(job.count, kRemoteWarps), blocks_);
  kernel_for<Value>(
      layout_, planes_.width)<<<blocks, Tuning::kRemoteThreads, hot_rows_ * sizeof(Value), stream_>>>(job);
  if (const unsigned hubs = to.hubs - from.hubs; hubs > 0) {
    add_up_hubs<<<dim3(ceil_div(hubs, kWarps), planes_.width), Tuning::kThreads, 0, stream_>>>(
        remote.hubs.data() + from.hubs, hubs, job, false);
  }
  check_launch("starting a pass");
}

template <class Value>
void Accumulator<Value>::trade(const Courier& courier) const {
  const Border& border = layout_.border;
  const TileGrid& grid = layout_.ordering.grid;
  queue(grid.tiles(), grid.extended_to(border.end()).tiles());
  const Value* const sums = partial_.data() + border.first;
  Value* const values = values_ + border.first;
  if (courier.takes_device_memory) {
    stream_.wait();
    return courier.trade(sums, values);
  }
  if (!staging_) staging_ = allocate_pinned<Value>(std::size_t{border.sent} + border.received + 1);
  stream_.download(staging_.get(), sums, border.sent);
  courier.trade(staging_.get(), staging_.get() + border.sent);
  stream_.upload(values, staging_.get() + border.sent, border.received);
}

void accumulate_parcel(const Parcel& parcel, const std::byte* place, bool is_weighted, const double* shares,
                       double* sums, double* pieces, unsigned sms, const Stream& stream) {
  const Job<double> job{reinterpret_cast<const Slice*>(place + parcel.entry_bytes),
                        parcel.slices,
                        shares,
                        0,
                        sums,
                        0,
                        pieces,
                        {}};
  const unsigned blocks = std::min<unsigned>(ceil_div(job.count, kRemoteWarps), sms);
  const auto kernel =
      is_weighted ? accumulate<double, From::kBand, true> : accumulate<double, From::kBand, false>;
  kernel<<<blocks, Tuning::kRemoteThreads, 0, stream>>>(job);
  if (parcel.hubs > 0) {
    add_up_hubs<<<ceil_div(parcel.hubs, kWarps), Tuning::kThreads, 0, stream>>>(
        reinterpret_cast<const Hub*>(place + parcel.hubs_offset()), parcel.hubs, job, true);
  }
  check_launch("starting a block");
}

template class Accumulator<double>;
template class Accumulator<float>;

}  // namespace pr_gpu::gpu
