// How both tuned backends store edges: no offsets, no values but weights, and in the order in which lanes
// read them.
//
// A row has a local part, whose sources are 16-bit offsets into its tile, and a remote part, whose sources
// are rows. The parts of one *segment* (for local ones a band, for remote ones a tile) are sorted by length,
// empty ones left out, and cut into *slices*. In a slice each lane has a destination and then `depth`
// sources, padded with one that holds zero. A short part has one lane, and a longer one a group of 2, 4 or
// more, so that no slice is deep. A *hub*, too long even for all lanes, is cut into pieces that a second
// level adds up.
//
// In a graph with weights, a slice's sources are followed by theirs, in fp64 and lane by lane.
//
// All of it follows from the canonical graph, and so does the order of every sum.
#pragma once

#include <cstdint>
#include <type_traits>

#include "backend/tile_grid.h"

namespace pr_gpu {

enum class Part { kLocal, kRemote };

template <Part kPart>
using Entry = std::conditional_t<kPart == Part::kLocal, std::uint16_t, NodeId>;

// The destination of a lane that delivers nothing.
template <Part kPart>
inline constexpr auto kNowhere = static_cast<Entry<kPart>>(-1);

struct alignas(16) Slice {
  const void* entries;
  std::uint16_t depth;
  std::uint16_t group;     // the lanes that share a row; the first of them has the destination
  std::uint32_t is_piece;  // the destination is then the piece's number, not a row (local: within the band)
};

template <Part kPart>
PR_GPU_HOST_DEVICE const double* weights_of(const Slice& slice, std::uint32_t lanes) {
  return reinterpret_cast<const double*>(static_cast<const Entry<kPart>*>(slice.entries) +
                                         (slice.depth + 1) * lanes);
}

struct Hub {
  NodeId row;
  std::uint32_t first_piece;
  std::uint32_t pieces;
};

// Of one segment or, once scanned, of all before it.
struct SliceCounts {
  std::uint64_t slices;
  std::uint64_t bytes;
  std::uint32_t hubs;
  std::uint32_t pieces;

  PR_GPU_HOST_DEVICE SliceCounts operator+(const SliceCounts& other) const {
    return {slices + other.slices, bytes + other.bytes, hubs + other.hubs, pieces + other.pieces};
  }
};

}  // namespace pr_gpu
