// The CPU's one routine for summing values over in-links, in fp64 for power steps and in fp32 for sweeps.
// First the remote edges of a range of tiles accumulate into partial sums. Then each tile adds its local
// edges and finishes its nodes, a band at a time. Nothing is written while remote edges read, so values
// change in place.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "cpu/layout.h"

namespace pr_gpu::cpu {

inline constexpr std::size_t kLanes = Shape::kLanes;
inline constexpr std::size_t kStretch = 32;  // the terms of one chain of additions
static_assert(kStretch + std::max(Shape::kPieceDepth, kTiles.most_rows / Shape::kLanes) / kStretch + 6 <=
              kDeepestSum);

// Calls body(i, lane) for i below `count`, in a form that is vectorised with a sum for each lane.
template <class Body>
void lanewise(std::size_t count, Body body) {
  std::size_t first = 0;
  for (; first + kLanes <= count; first += kLanes) {
#pragma GCC ivdep
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < kLanes; ++lane) body(first + lane, lane);
  }
  for (std::size_t lane = 0; first + lane < count; ++lane) body(first + lane, lane);
}

// Other cores hold these values in their caches. Stores would take the lines from them one at a time.
template <class Value>
void claim(Value* values, std::size_t count) {
  for (std::size_t i = 0; i < count; i += 64 / sizeof(Value)) __builtin_prefetch(values + i, 1);
}

template <class Value>
using Lanes = std::array<Value, kLanes>;

template <class Value>
double total(const Lanes<Value>& lanes) {
  return (double{lanes[0] + lanes[1]} + (lanes[2] + lanes[3])) +
         (double{lanes[4] + lanes[5]} + (lanes[6] + lanes[7]));
}

template <bool kPrefetch, class Value, class Index>
Lanes<Value> sum_stretch(const Index* sources, std::size_t depth, const Value* values) {
  Lanes<Value> sums{};
  for (const Index* const end = sources + depth * kLanes; sources != end; sources += kLanes) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      if (kPrefetch) __builtin_prefetch(values + sources[lane + kPrefetchBytes / sizeof(Index)]);
      sums[lane] += values[sources[lane]];
    }
  }
  return sums;
}

// Calls deliver(destination, sum) for each of the slice's rows.
template <Part kPart, bool kPrefetch = false, class Value, class Deliver>
void sum_slice(const Slice& slice, const Value* values, Deliver deliver) {
  const auto* const destinations = static_cast<const Entry<kPart>*>(slice.entries);
  const auto stretch = [&](std::size_t from) {
    return sum_stretch<kPrefetch>(destinations + (1 + from) * kLanes, std::min(kStretch, slice.depth - from),
                                  values);
  };
  Lanes<Value> sums = stretch(0);
  if (slice.group > 1) {
    for (std::size_t from = kStretch; from < slice.depth; from += kStretch) {
      const Lanes<Value> more = stretch(from);
      for (std::size_t lane = 0; lane < kLanes; ++lane) sums[lane] += more[lane];
    }
    for (std::size_t lane = 0; lane < kLanes; lane += 2) sums[lane] += sums[lane + 1];
    if (slice.group > 2) sums[0] += sums[2], sums[4] += sums[6];
    if (slice.group > 4) sums[0] += sums[4];
  }
  static_assert(kLanes == 8 && Shape::kRowDepth <= kStretch);
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    if (destinations[lane] != kNowhere<kPart>) deliver(destinations[lane], sums[lane]);
  }
}

template <class Value>
class Gatherer {
 public:
  // A tile's values, and a zero for padding.
  using TileValues = std::array<Value, kTiles.most_rows + 1>;

  // `values` has one for each row, and then a zero.
  Gatherer(const Layout& layout, const Value* values)
      : layout_(layout),
        values_(values),
        partial_(layout.size.nodes),
        pieces_(layout.remote.starts.back().pieces) {}

  // Needed once, before any gathering: rows without remote edges are never written.
  void clear(std::uint32_t tile) {
    const TileGrid& grid = layout_.ordering.grid;
    if (has_remote(tile)) std::fill_n(&partial_[grid.first_row(tile)], grid.rows(tile), Value{0});
  }

  void accumulate(std::span<const Slice> slices) {
    // Where the values fit in the cache, fetching ahead is only more work.
    if (layout_.size.nodes * sizeof(Value) > 4 << 20) return accumulate_with<true>(slices);
    accumulate_with<false>(slices);
  }

  // Goes over the bands `rounds` times if the tile has local edges, and else once. It calls finish(the band's
  // offset in the tile, the sums of its rows), which may change `own`, a copy of the tile's values.
  template <class Finish>
  void finish_tile(std::uint32_t tile, unsigned rounds, TileValues& own, Finish finish) {
    const TileGrid& grid = layout_.ordering.grid;
    const std::uint32_t rows = grid.rows(tile);
    const SliceCounts* const bands = &layout_.local_start(tile);
    add_up_hubs(tile);
    own[grid.tile_rows] = 0;
    if (!has_local(tile)) rounds = 1;
    alignas(64) std::array<Value, kTiles.most_rows / kTiles.bands> sums;
    for (std::uint32_t turn = 0; turn < rounds * kTiles.bands; ++turn) {
      const std::uint32_t band = turn % kTiles.bands;
      const std::uint32_t begin = grid.band_start(rows, band);
      const std::uint32_t count = grid.band_start(rows, band + 1) - begin;
      if (has_remote(tile)) {
        std::copy_n(partial_.data() + grid.first_row(tile) + begin, count, sums.data());
      } else {
        std::fill_n(sums.data(), count, Value{0});
      }
      for (std::size_t slice = bands[band].slices; slice < bands[band + 1].slices; ++slice) {
        sum_slice<Part::kLocal>(layout_.local.slices[slice], own.data(),
                                [&](std::size_t row, Value sum) { sums[row] += sum; });
      }
      finish(begin, std::span<const Value>(sums.data(), count));
    }
  }

  bool has_local(std::uint32_t tile) const {
    return layout_.local_start(tile + 1).slices > layout_.local_start(tile).slices;
  }

 private:
  bool has_remote(std::uint32_t tile) const {
    return layout_.remote.starts[tile + 1].slices > layout_.remote.starts[tile].slices;
  }

  template <bool kPrefetch>
  void accumulate_with(std::span<const Slice> slices) {
    for (const Slice& slice : slices) {
      Value* const to = slice.is_piece ? pieces_.data() : partial_.data();
      sum_slice<Part::kRemote, kPrefetch>(slice, values_,
                                          [=](std::size_t destination, Value sum) { to[destination] = sum; });
    }
  }

  void add_up_hubs(std::uint32_t tile) {
    for (std::size_t index = layout_.remote.starts[tile].hubs; index < layout_.remote.starts[tile + 1].hubs;
         ++index) {
      const Hub& hub = layout_.remote.hubs[index];
      CarefulSum sum{};
      for (const Value piece : std::span(pieces_).subspan(hub.first_piece, hub.pieces)) sum.add(piece);
      partial_[hub.row] = static_cast<Value>(sum.value());
    }
  }

  const Layout& layout_;
  const Value* values_;
  Buffer<Value> partial_;
  Buffer<Value> pieces_;
};

}  // namespace pr_gpu::cpu
