// The second part of a pass: a block holds its tile's values in shared memory, adds the local edges to the
// remote sums, and hands each row's total to the kernel's ending, with coalesced loads and stores. A batch
// has neighbouring blocks for a tile's vectors, which find its edges in L2.
#pragma once

#include "accumulate.cuh"
#include "gather.cuh"

namespace pr_gpu::gpu {

// What a tile's kernel reads of the graph.
template <class Value>
struct TileInputs {
  TileGrid grid;
  Planes planes;
  const Slice* local_slices;
  const SliceCounts* local_starts;
  const Value* partial;
  const NodeId* out_degree;

  TileInputs(const Layout& layout, const Accumulator<Value>& accumulator)
      : grid{layout.ordering.grid},
        planes(accumulator.planes()),
        local_slices(layout.local.slices.data()),
        local_starts(layout.local.starts.data()),
        partial(accumulator.partial()),
        out_degree(layout.out_degree.data()) {}
};

// A block's view of its tile. Its dynamic shared memory is Tuning::shared_bytes().
template <class Value, bool kWeighted>
class TileBlock {
 public:
  __device__ TileBlock(const TileInputs<Value>& inputs, std::uint32_t first_tile = 0)
      : number(first_tile + blockIdx.x / inputs.planes.width),
        vector(blockIdx.x % inputs.planes.width),
        first_row(inputs.grid.first_row(number)),
        first_value(vector * inputs.planes.stride + first_row),
        rows(inputs.grid.rows(number)),
        own(shared_values<Value>()),
        grid_{inputs.grid.nodes, inputs.grid.tile_rows, Tuning::kBands},
        slices_(inputs.local_slices),
        bands_(inputs.local_starts + std::size_t{number} * Tuning::kBands),
        partial_(inputs.partial + first_value),
        sums_(own + grid_.tile_rows + 1) {}

  __device__ bool has_local() const { return bands_[Tuning::kBands].slices > bands_[0].slices; }

  // Copies the tile's values to `own`.
  __device__ void load(const Value* values) const {
    if (is_scout()) prefetch_band(0);
#pragma unroll 8
    for (unsigned i = threadIdx.x; i < rows; i += Tuning::kTileThreads) own[i] = values[first_value + i];
    if (threadIdx.x == 0) own[grid_.tile_rows] = 0;
  }

  // Goes over the bands `rounds` times if the tile has local edges, and else once. For each row it calls
  // finish(its offset, fetch(its offset), its sum), which may change the row's value in `own`.
  // Well before, ahead(first offset, rows) may prefetch what will be fetched.
  template <bool kStream, class Ahead, class Fetch, class Finish>
  __device__ void finish_rows(unsigned rounds, Ahead ahead, Fetch fetch, Finish finish) const {
    const bool local = has_local();
    for (unsigned i = threadIdx.x; i < grid_.tile_rows / Tuning::kBands; i += Tuning::kTileThreads)
      sums_[i] = 0;
#pragma unroll 1
    for (unsigned turn = 0; turn < (local ? rounds : 1) * Tuning::kBands; ++turn) {
      const unsigned band = turn % Tuning::kBands;
      __syncthreads();
      if (is_scout() && turn < Tuning::kBands) {
        const unsigned begin = grid_.band_start(rows, band);
        const unsigned count = grid_.band_start(rows, band + 1) - begin;
        prefetch(partial_ + begin, count);
        ahead(begin, count);
        if (band + 1 < Tuning::kBands) prefetch_band(band + 1);
      }
      if (local) {
        sum_band<kStream>(band);
        __syncthreads();
      }
      finish_band(band, fetch, finish);
    }
  }

  const std::uint32_t number;
  const unsigned vector;
  const std::size_t first_row;
  const std::size_t first_value;  // among the Planes
  const unsigned rows;
  Value* const own;

 private:
  static constexpr unsigned kWarps = Tuning::kTileThreads / kLanes;

  template <bool kStream>
  __device__ void sum_band(unsigned band) const {
    const Slice* const slices = slices_ + bands_[band].slices;
    const auto count = static_cast<unsigned>(bands_[band + 1].slices - bands_[band].slices);
    sum_slices<Part::kLocal, kWeighted, kStream, Value>(
        slices, threadIdx.x / kLanes, kWarps, count, [this](unsigned source) { return own[source]; },
        [this](const Slice&, unsigned row, Value sum) { sums_[row] = sum; });
  }

  // The last warp has the shortest slices, so it has time to ask for what comes next.
  __device__ static bool is_scout() { return Tuning::kPrefetch && threadIdx.x == Tuning::kTileThreads - 1; }

  __device__ void prefetch_band(unsigned band) const {
    const SliceCounts from = bands_[band];
    const SliceCounts to = bands_[band + 1];
    if (to.slices == from.slices) return;
    prefetch(slices_ + from.slices, to.slices - from.slices);
    prefetch(static_cast<const std::byte*>(slices_[from.slices].entries), to.bytes - from.bytes);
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

// Queues a kernel that takes a block for each of `tiles` and each vector.
template <class Value, class... Parameters, class... Arguments>
void queue_tiles(void (*kernel)(TileInputs<Value>, Parameters...), std::uint32_t tiles, const Stream& stream,
                 const TileInputs<Value>& inputs, const Arguments&... arguments) {
  if (tiles == 0) return;
  kernel<<<tiles * inputs.planes.width, Tuning::kTileThreads,
           Tuning::shared_bytes(inputs.grid.tile_rows, sizeof(Value)), stream>>>(inputs, arguments...);
  check_launch("starting a pass");
}

// Once for each such kernel on the current card.
template <class Value, class... Parameters>
void allow_tiles(void (*kernel)(TileInputs<Value>, Parameters...)) {
  allow_shared(kernel, Tuning::shared_bytes(tile_policy().most_rows, sizeof(Value)));
}

}  // namespace pr_gpu::gpu
