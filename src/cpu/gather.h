// The CPU's one routine for summing values over in-links, in fp64 for power steps and in fp32 for sweeps.
// First the remote edges of a range of tiles accumulate into partial sums. Then each tile adds its local
// edges and finishes its nodes, a band at a time. Nothing is written while remote edges read, so values
// change in place.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "cpu/layout.h"
#include "cpu/pack.h"
#include "support/dispatch.h"

namespace pr_gpu::cpu {

inline constexpr std::size_t kLanes = Shape::kLanes;
inline constexpr std::size_t kStretch = 32;  // the terms of one chain of additions
static_assert(kStretch + std::max(Shape::kPieceDepth, kTiles.most_rows / Shape::kLanes) / kStretch + 6 <=
              kDeepestSum);

// A value's place where each row has those of kWidth vectors side by side. A batch has a lane for each
// vector.
struct At {
  std::size_t index;
  std::size_t row;
  std::size_t lane;
};
static_assert(kBatchWidth == kLanes);

// Calls body(at) for the values of that many rows, in a form that is vectorised with a sum for each lane.
template <std::size_t kWidth, class Body>
void lanewise(std::size_t rows, Body body) {
  std::size_t first = 0;
  for (; first + kLanes <= rows * kWidth; first += kLanes) {
#pragma GCC ivdep
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < kLanes; ++lane)
      body(At{first + lane, kWidth == 1 ? first + lane : first / kWidth, lane});
  }
  if constexpr (kWidth == 1) {
    for (std::size_t lane = 0; first + lane < rows; ++lane) body(At{first + lane, first + lane, lane});
  }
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

// What a gather does besides adding.
enum class Gather { kPlain, kPrefetching, kWeighted };

// Where the values fit in the cache, fetching ahead is only more work.
inline Gather remote_gather(bool is_weighted, std::size_t value_bytes) {
  return is_weighted ? Gather::kWeighted : value_bytes > 4 << 20 ? Gather::kPrefetching : Gather::kPlain;
}

// A piece's values are `stride` apart.
template <class Value>
double sum_of_hub(const Hub& hub, const Value* pieces, std::size_t stride) {
  CarefulSum sum{};
  for (std::size_t piece = 0; piece < hub.pieces; ++piece)
    sum.add(pieces[(hub.first_piece + piece) * stride]);
  return sum.value();
}

template <Gather kGather, class Value, class Sum, class Index>
Lanes<Sum> sum_stretch(const Index* sources, const double* weights, std::size_t depth, const Sum* values) {
  Lanes<Sum> sums{};
  for (const Index* const end = sources + depth * kLanes; sources != end; sources += kLanes) {
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      if (kGather == Gather::kPrefetching)
        __builtin_prefetch(values + sources[lane + kPrefetchBytes / sizeof(Index)]);
      if constexpr (kGather == Gather::kWeighted) {
        sums[lane] += values[sources[lane]] * static_cast<Value>(*weights++);
      } else {
        sums[lane] += values[sources[lane]];
      }
    }
  }
  return sums;
}

// Calls deliver(destination, sum) for each of the slice's rows. A Sum is a Value or a Pack of them.
template <Part kPart, Gather kGather, class Value, class Sum, class Deliver>
void sum_slice(const Slice& slice, const Sum* values, Deliver deliver) {
  const auto* const destinations = static_cast<const Entry<kPart>*>(slice.entries);
  const auto stretch = [&](std::size_t from) {
    return sum_stretch<kGather, Value>(
        destinations + (1 + from) * kLanes,
        kGather == Gather::kWeighted ? weights_of<kPart>(slice, kLanes) + from * kLanes : nullptr,
        std::min(kStretch, slice.depth - from), values);
  };
  Lanes<Sum> sums = stretch(0);
  if (slice.group > 1) {
    for (std::size_t from = kStretch; from < slice.depth; from += kStretch) {
      const Lanes<Sum> more = stretch(from);
      for (std::size_t lane = 0; lane < kLanes; ++lane) sums[lane] += more[lane];
    }
    for (std::size_t lane = 0; lane < kLanes; lane += 2) sums[lane] += sums[lane + 1];
    if (slice.group > 2) sums[0] += sums[2], sums[4] += sums[6];
    if (slice.group > 4) sums[0] += sums[4];
  }
  static_assert(kLanes == 8 && Shape::kRowDepth <= kStretch);
#pragma GCC unroll 8
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    if (destinations[lane] != kNowhere<kPart>) deliver(destinations[lane], sums[lane]);
  }
}

template <class Value, std::size_t kWidth>
class Gatherer {
 public:
  // A tile's values, and zeros for padding.
  struct alignas(64) TileValues : std::array<Value, (kTiles.most_rows + 1) * kWidth> {};

  // `values` has kWidth for each row, the border's too, and then as many zeros.
  Gatherer(const Layout& layout, Value* values)
      : layout_(layout),
        values_(reinterpret_cast<Sum*>(values)),
        partial_(layout.border.end()),
        pieces_(layout.remote.starts.back().pieces) {
    std::fill_n(partial_.data() + layout.border.first, layout.border.sent, Sum{});
  }

  // Needed once, before any gathering: rows without remote edges are never written.
  void clear(std::uint32_t tile) {
    const TileGrid& grid = layout_.ordering.grid;
    if (has_remote(tile)) std::fill_n(&partial_[grid.first_row(tile)], grid.rows(tile), Sum{});
  }

  void accumulate(std::span<const Slice> slices) {
    const Gather gather = remote_gather(layout_.is_weighted, layout_.border.end() * sizeof(Sum));
    if (gather == Gather::kWeighted) return accumulate_with<Gather::kWeighted>(slices);
    if (gather == Gather::kPrefetching) return accumulate_with<Gather::kPrefetching>(slices);
    accumulate_with<Gather::kPlain>(slices);
  }

  // The remote edges of tiles [begin, end), on all threads.
  void accumulate_tiles(std::uint32_t begin, std::uint32_t end);

  void trade(const Courier& courier) {
    const std::uint32_t begin = layout_.ordering.grid.tiles();
    const std::uint32_t end = layout_.ordering.grid.extended_to(layout_.border.end()).tiles();
    accumulate_tiles(begin, end);
    for (std::uint32_t tile = begin; tile < end; ++tile) add_up_hubs(tile);
    courier.trade(partial_.data() + layout_.border.first, values_ + layout_.border.first);
  }

  // Goes over the bands `rounds` times if the tile has local edges, and else once. It calls finish(the band's
  // offset in the tile, its rows, their sums), which may change `own`, a copy of the tile's values.
  template <class Finish>
  void finish_tile(std::uint32_t tile, unsigned rounds, TileValues& own, Finish finish) {
    const TileGrid& grid = layout_.ordering.grid;
    const std::uint32_t rows = grid.rows(tile);
    const SliceCounts* const bands = &layout_.local_start(tile);
    add_up_hubs(tile);
    Sum* const sources = reinterpret_cast<Sum*>(own.data());
    sources[grid.tile_rows] = {};
    if (!has_local(tile)) rounds = 1;
    alignas(64) std::array<Sum, kTiles.most_rows / kTiles.bands> sums;
    const auto add = [&](std::size_t row, const Sum& sum) { sums[row] += sum; };
    for (std::uint32_t turn = 0; turn < rounds * kTiles.bands; ++turn) {
      const std::uint32_t band = turn % kTiles.bands;
      const std::uint32_t begin = grid.band_start(rows, band);
      const std::uint32_t count = grid.band_start(rows, band + 1) - begin;
      if (has_remote(tile)) {
        std::copy_n(partial_.data() + grid.first_row(tile) + begin, count, sums.data());
      } else {
        std::fill_n(sums.data(), count, Sum{});
      }
      const std::span<const Slice> slices(layout_.local.slices.data() + bands[band].slices,
                                          bands[band + 1].slices - bands[band].slices);
      if (layout_.is_weighted) {
        for (const Slice& slice : slices)
          sum_slice<Part::kLocal, Gather::kWeighted, Value>(slice, sources, add);
      } else {
        for (const Slice& slice : slices) sum_slice<Part::kLocal, Gather::kPlain, Value>(slice, sources, add);
      }
      finish(begin, count, reinterpret_cast<const Value*>(sums.data()));
    }
  }

  bool has_local(std::uint32_t tile) const {
    return layout_.local_start(tile + 1).slices > layout_.local_start(tile).slices;
  }

 private:
  using Sum = Wide<Value, kWidth>;

  bool has_remote(std::uint32_t tile) const {
    return layout_.remote.starts[tile + 1].slices > layout_.remote.starts[tile].slices;
  }

  template <Gather kGather>
  void accumulate_with(std::span<const Slice> slices) {
    for (const Slice& slice : slices) {
      Sum* const to = slice.is_piece ? pieces_.data() : partial_.data();
      sum_slice<Part::kRemote, kGather, Value>(
          slice, values_, [=](std::size_t destination, const Sum& sum) { to[destination] = sum; });
    }
  }

  void add_up_hubs(std::uint32_t tile) {
    for (std::size_t index = layout_.remote.starts[tile].hubs; index < layout_.remote.starts[tile + 1].hubs;
         ++index) {
      const Hub& hub = layout_.remote.hubs[index];
      for (std::size_t vector = 0; vector < kWidth; ++vector) {
        reinterpret_cast<Value*>(&partial_[hub.row])[vector] = static_cast<Value>(
            sum_of_hub(hub, reinterpret_cast<const Value*>(pieces_.data()) + vector, kWidth));
      }
    }
  }

  const Layout& layout_;
  Sum* values_;
  Buffer<Sum> partial_;
  Buffer<Sum> pieces_;
};

template <class Value, std::size_t kWidth>
PR_GPU_FOR_EACH_CPU void accumulate_slices(Gatherer<Value, kWidth>& gatherer, std::span<const Slice> slices) {
  gatherer.accumulate(slices);
}

template <class Value, std::size_t kWidth>
void Gatherer<Value, kWidth>::accumulate_tiles(std::uint32_t begin, std::uint32_t end) {
  parallel_slices(layout_.remote, begin, end,
                  [&](std::span<const Slice> slices) { accumulate_slices(*this, slices); });
}

}  // namespace pr_gpu::cpu
