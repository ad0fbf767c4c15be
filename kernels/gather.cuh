// The GPU's one routine for summing values over in-links, in fp64 for power steps and in fp32 for sweeps.
//
//   1. accumulate: a warp takes slices of remote edges, and leaves each row's sum in `partial`. Slices hold
//   about
//      equal work whatever the rows are, so a hub is spread over the card. add_up_hubs joins the pieces.
//   2. finish_tile: a block holds its tile's values in shared memory, adds the local edges to those sums, and
//      hands each row's total to the kernel's ending, with coalesced loads and stores.
//
// Every load of entries is a whole 128-byte line, and is marked to leave the caches before the gathered
// values. Nothing is written while remote edges read, so values change in place.
#pragma once

#include "backend/update.h"
#include "layout.cuh"
#include "tuning.cuh"

namespace pr_gpu::gpu {

inline constexpr unsigned kAllLanes = 0xFFFFFFFF;

// Steps that follow a converged one do nothing.
struct Halt {
  const CarefulTotals* before = nullptr;
  double at_delta = -1;

  __device__ explicit operator bool() const { return at_delta >= 0 && before->delta.value() <= at_delta; }
};

template <class Value>
struct RowSum {
  unsigned destination;
  Value sum;
};

// Adds kCount words of a lane. All loads start before any is used.
template <int kCount, bool kStream, class Value, class Gather>
__device__ __forceinline__ void add_words(const unsigned*& words, Value& sum, Gather gather) {
  unsigned word[kCount];
#pragma unroll
  for (int i = 0; i < kCount; ++i) word[i] = kStream ? __ldcs(words + i * kLanes) : __ldg(words + i * kLanes);
  Value part = gather(word[0]);
#pragma unroll
  for (int i = 1; i < kCount; ++i) part += gather(word[i]);
  sum += part;
  words += kCount * kLanes;
}

// The rest, fewer than 2·kCount, without a test for each word.
template <int kCount, bool kStream, class Value, class Gather>
__device__ __forceinline__ void add_rest(const unsigned* words, unsigned count, Value& sum, Gather gather) {
  if ((count & kCount) != 0) add_words<kCount, kStream>(words, sum, gather);
  if constexpr (kCount > 1) add_rest<kCount / 2, kStream>(words, count, sum, gather);
}

// Called by a whole warp. Local entries that a further round will read again are not streamed.
template <Part kPart, bool kStream, class Value>
__device__ __forceinline__ RowSum<Value> sum_slice(const Slice& slice, const Value* values, unsigned lane) {
  constexpr bool kLocal = kPart == Part::kLocal;
  const auto gather = [=](unsigned word) {
    if constexpr (kLocal) {
      return values[word & 0xFFFF] + values[word >> 16];
    } else {
      return __ldg(values + word);
    }
  };
  const unsigned* words = static_cast<const unsigned*>(slice.entries) + lane;
  const unsigned head = kStream ? __ldcs(words) : __ldg(words);
  words += kLanes;
  unsigned count = kLocal ? slice.depth / 2 : slice.depth;
  Value sum = 0;
#pragma unroll 1
  for (; count >= Tuning::kLoads; count -= Tuning::kLoads)
    add_words<Tuning::kLoads, kStream>(words, sum, gather);
  add_rest<Tuning::kLoads / 2, kStream>(words, count, sum, gather);
  if constexpr (kLocal) sum += values[head >> 16];
#pragma unroll 1
  for (unsigned distance = slice.group / 2; distance > 0; distance /= 2)
    sum += __shfl_down_sync(kAllLanes, sum, distance);
  return {kLocal ? head & 0xFFFF : head, sum};
}

// One 16-byte load.
__device__ __forceinline__ Slice load_slice(const Slice* slice) {
  const uint4 bits = __ldg(reinterpret_cast<const uint4*>(slice));
  Slice loaded;
  memcpy(&loaded, &bits, sizeof(loaded));
  return loaded;
}

// The sums of remote edges, and their workspace.
template <class Value>
class Accumulator {
 public:
  Accumulator(const Layout& layout, const Stream& stream);

  // Queues the rows of tiles [begin, end). `values` has one for each row, and then a zero.
  void queue(std::uint32_t begin, std::uint32_t end, const Value* values, Halt halt = {}) const;

  const Value* partial() const { return partial_.data(); }

 private:
  const Layout& layout_;
  const Stream& stream_;
  DeviceArray<Value> partial_;  // rows without remote edges stay 0
  DeviceArray<Value> pieces_;
};

// What a tile's kernel reads of the graph.
template <class Value>
struct TileInputs {
  TileGrid grid;
  const Slice* local_slices;
  const SliceCounts* local_starts;
  const Value* partial;
  const NodeId* out_degree;

  TileInputs(const Layout& layout, const Accumulator<Value>& accumulator)
      : grid{layout.ordering.grid},
        local_slices(layout.local.slices.data()),
        local_starts(layout.local.starts.data()),
        partial(accumulator.partial()),
        out_degree(layout.out_degree.data()) {}
};

// A block's view of its tile. Its dynamic shared memory is Tuning::shared_bytes().
template <class Value>
class TileBlock {
 public:
  __device__ TileBlock(const TileInputs<Value>& inputs, std::uint32_t tile)
      : first_row(inputs.grid.first_row(tile)),
        rows(inputs.grid.rows(tile)),
        own(shared_values()),
        grid_{inputs.grid.nodes, inputs.grid.tile_rows, Tuning::kBands},
        slices_(inputs.local_slices),
        bands_(inputs.local_starts + std::size_t{tile} * Tuning::kBands),
        partial_(inputs.partial + first_row),
        sums_(own + grid_.tile_rows + 1) {}

  __device__ bool has_local() const { return bands_[Tuning::kBands].slices > bands_[0].slices; }

  // Copies the tile's values to `own`.
  __device__ void load(const Value* values) const {
#pragma unroll 4
    for (unsigned i = threadIdx.x; i < rows; i += Tuning::kTileThreads) own[i] = values[first_row + i];
    if (threadIdx.x == 0) own[grid_.tile_rows] = 0;
  }

  // Goes over the bands `rounds` times if the tile has local edges, and else once. For each row it calls
  // finish(its offset, fetch(its offset), its sum), which may change the row's value in `own`.
  template <bool kStream, class Fetch, class Finish>
  __device__ void finish_rows(unsigned rounds, Fetch fetch, Finish finish) const {
    const bool local = has_local();
    for (unsigned i = threadIdx.x; i < grid_.tile_rows / Tuning::kBands; i += Tuning::kTileThreads)
      sums_[i] = 0;
#pragma unroll 1
    for (unsigned turn = 0; turn < (local ? rounds : 1) * Tuning::kBands; ++turn) {
      const unsigned band = turn % Tuning::kBands;
      __syncthreads();
      if (local) {
        sum_band<kStream>(band);
        __syncthreads();
      }
      finish_band(band, fetch, finish);
    }
  }

  const std::size_t first_row;
  const unsigned rows;
  Value* const own;

 private:
  static constexpr unsigned kWarps = Tuning::kTileThreads / kLanes;

  __device__ static Value* shared_values() {
    extern __shared__ double room[];
    return reinterpret_cast<Value*>(room);
  }

  template <bool kStream>
  __device__ void sum_band(unsigned band) const {
    const Slice* const slices = slices_ + bands_[band].slices;
    const auto count = static_cast<unsigned>(bands_[band + 1].slices - bands_[band].slices);
#pragma unroll 1
    for (unsigned index = threadIdx.x / kLanes; index < count; index += kWarps) {
      const RowSum<Value> row =
          sum_slice<Part::kLocal, kStream>(load_slice(slices + index), own, threadIdx.x % kLanes);
      if (row.destination != kNowhere<Part::kLocal>) sums_[row.destination] = row.sum;
    }
  }

  // A thread fetches for several rows before it stores for any, so that their loads overlap.
  template <class Fetch, class Finish>
  __device__ void finish_band(unsigned band, Fetch fetch, Finish finish) const {
    constexpr int kAtOnce = 4;
    const unsigned begin = grid_.band_start(rows, band);
    const unsigned count = grid_.band_start(rows, band + 1) - begin;
    const auto finish_some = [&](unsigned first, auto at_once) {
      decltype(fetch(0)) fetched[at_once()];
      Value remote[at_once()];
#pragma unroll
      for (int k = 0; k < at_once(); ++k) {
        const std::size_t offset = std::size_t{begin + first} + k * Tuning::kTileThreads;
        fetched[k] = fetch(offset);
        remote[k] = partial_[offset];
      }
#pragma unroll
      for (int k = 0; k < at_once(); ++k) {
        Value& sum = sums_[first + k * Tuning::kTileThreads];
        finish(std::size_t{begin + first} + k * Tuning::kTileThreads, fetched[k], remote[k] + sum);
        sum = 0;
      }
    };
    unsigned i = threadIdx.x;
#pragma unroll 1
    for (; i + (kAtOnce - 1) * Tuning::kTileThreads < count; i += kAtOnce * Tuning::kTileThreads)
      finish_some(i, Count<kAtOnce>());
#pragma unroll 1
    for (; i < count; i += Tuning::kTileThreads) finish_some(i, Count<1>());
  }

  template <int kValue>
  struct Count {
    __device__ constexpr int operator()() const { return kValue; }
  };

  TileGrid grid_;
  const Slice* slices_;
  const SliceCounts* bands_;
  const Value* partial_;
  Value* sums_;
};

// Queues a kernel that takes a block for each of `tiles`.
template <class Value, class... Parameters, class... Arguments>
void queue_tiles(void (*kernel)(TileInputs<Value>, Parameters...), std::uint32_t tiles, const Stream& stream,
                 const TileInputs<Value>& inputs, const Arguments&... arguments) {
  if (tiles == 0) return;
  kernel<<<tiles, Tuning::kTileThreads, Tuning::shared_bytes(inputs.grid.tile_rows, sizeof(Value)), stream>>>(
      inputs, arguments...);
  check_launch("starting a pass");
}

// Once for each such kernel on the current card.
template <class Value, class... Parameters>
void allow_tiles(void (*kernel)(TileInputs<Value>, Parameters...)) {
  const auto bytes = static_cast<int>(Tuning::shared_bytes(tile_policy().most_rows, sizeof(Value)));
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
        "reserving shared memory");
}

}  // namespace pr_gpu::gpu
