// From the canonical graph to slices, for host and device alike.
#pragma once

#include <cstddef>
#include <cstdint>

#include "backend/slices.h"
#include "graph/csc.h"

namespace pr_gpu {

// Rows from `first_row` on, which starts a tile.
struct RowParts {
  const EdgeIndex* offsets;
  const NodeId* sources;
  const double* weights;  // or null
  NodeId first_row;
  LocalRange* local;  // from first_row on
  // A block lists only its rows that have edges, and its sources are another band's.
  const NodeId* block_rows = nullptr;
  NodeId block_sources = 0;

  PR_GPU_HOST_DEVICE NodeId destination(NodeId row) const {
    return block_rows != nullptr ? block_rows[row] : row;
  }

  PR_GPU_HOST_DEVICE LocalRange& range(NodeId row) const { return local[row - first_row]; }

  template <Part kPart>
  PR_GPU_HOST_DEVICE std::uint32_t length(NodeId row) const {
    if (kPart == Part::kLocal) return range(row).length;
    return static_cast<std::uint32_t>(offsets[row + 1] - offsets[row]) - range(row).length;
  }
};

// A tile keeps its local edges apart unless they are too few to pay for that, or so many that the one thread
// or block that takes them would be the last to finish.
PR_GPU_HOST_DEVICE inline bool keeps_local_edges(EdgeIndex local, const TileGrid& grid, EdgeIndex all_edges) {
  return local >= grid.tile_rows / 8 && (local <= 64 * EdgeIndex{grid.tile_rows} || local <= all_edges / 256);
}

// What a slice is to hold.
struct Cut {
  NodeId position;  // of its first row in the sorted order
  std::uint32_t rows;
  std::uint32_t skip;         // the edges in earlier pieces of the hub
  std::uint32_t destination;  // a piece's number, or the segment's first row
};

// Cut every segment once with null outputs to count, scan the counts, cut again, and fill every lane. Shape
// has kLanes; kRowDepth, the depth past which a row gets more lanes; kPieceDepth; and kWordBytes, the bytes
// of consecutive entries that a lane loads at once.
template <class Shape, Part kPart>
struct SliceWriter {
  using Index = Entry<kPart>;
  static constexpr bool kLocal = kPart == Part::kLocal;
  static constexpr std::uint32_t kLanes = Shape::kLanes;
  static constexpr std::uint32_t kPerWord = ceil_div(Shape::kWordBytes, sizeof(Index));
  // From this length on a row has a slice to itself, so such rows need no order.
  static constexpr std::uint32_t kAlone = Shape::kRowDepth * kLanes / 2 + 1;

  TileGrid grid;
  RowParts parts;
  const std::uint16_t*
      order;  // from parts.first_row on: each segment's rows by sort_key, as offsets in the tile
  std::byte* bytes = nullptr;  // these four are indexed by the counts that cut() is given
  Slice* slices = nullptr;
  Hub* hubs = nullptr;
  Cut* cuts = nullptr;

  PR_GPU_HOST_DEVICE std::uint32_t segments_per_tile() const { return kLocal ? grid.bands : 1; }

  // Of any segment up to one past the last.
  PR_GPU_HOST_DEVICE NodeId first_row(std::uint32_t segment) const {
    const std::uint32_t tile = segment / segments_per_tile();
    const std::uint32_t band = segment % segments_per_tile();
    return grid.first_row(tile) + (band == 0 ? 0 : grid.band_start(grid.rows(tile), band));
  }

  // From 0 for the longest to kAlone for an empty one.
  PR_GPU_HOST_DEVICE std::uint32_t sort_key(NodeId row) const {
    return kAlone - smaller(parts.length<kPart>(row), kAlone);
  }

  PR_GPU_HOST_DEVICE std::uint32_t length_at(NodeId position) const {
    return parts.length<kPart>(row_at(position));
  }

  // Writes from `at` on, and returns the counts after the segment. `lengths` is length_at, or a copy of it.
  template <class Lengths>
  PR_GPU_HOST_DEVICE SliceCounts cut(std::uint32_t segment, SliceCounts at, Lengths lengths) const {
    constexpr std::uint32_t kPiece = Shape::kPieceDepth * kLanes;
    const NodeId begin = first_row(segment);
    const NodeId end = first_row(segment + 1);
    for (NodeId position = begin; position < end;) {
      const std::uint32_t length = lengths(position);
      if (length == 0) break;
      if (kLocal || length <= kPiece) {
        std::uint32_t group = 1;
        while (group < kLanes && length > group * Shape::kRowDepth) group *= 2;
        const std::uint32_t rows = smaller(kLanes / group, end - position);
        emit({position, rows, 0, begin}, length, group, false, at);
        position += rows;
        continue;
      }
      const auto pieces = static_cast<std::uint32_t>(ceil_div(length, kPiece));
      if (hubs != nullptr) hubs[at.hubs] = {parts.destination(row_at(position)), at.pieces, pieces};
      for (std::uint32_t piece = 0; piece < pieces; ++piece) {
        emit({position, 1, piece * kPiece, at.pieces++}, smaller(length - piece * kPiece, kPiece), kLanes,
             true, at);
      }
      ++at.hubs;
      ++position;
    }
    return at;
  }

  PR_GPU_HOST_DEVICE void fill(std::uint64_t index, std::uint32_t lane) const {
    const Slice slice = slices[index];
    const Cut plan = cuts[index];
    Index* const entries = static_cast<Index*>(const_cast<void*>(slice.entries)) + lane * kPerWord;
    const auto entry = [&](std::uint32_t k) -> Index& {
      return entries[k / kPerWord * kPerWord * kLanes + k % kPerWord];
    };
    double* const weights = const_cast<double*>(weights_of<kPart>(slice, kLanes)) + lane;
    entry(0) = kNowhere<kPart>;
    std::uint32_t k = 1;
    if (const std::uint32_t member = lane & (slice.group - 1); lane < plan.rows * slice.group) {
      const NodeId row = row_at(plan.position + lane / slice.group);
      if (member == 0)
        entry(0) = slice.is_piece ? plan.destination
                   : kLocal       ? row - plan.destination
                                  : parts.destination(row);
      const LocalRange local = parts.range(row);
      const NodeId* const sources = parts.sources + parts.offsets[row];
      const std::uint32_t length = parts.length<kPart>(row);
      for (std::uint64_t edge = plan.skip + member; edge < length && k <= slice.depth; edge += slice.group) {
        const std::uint64_t at = kLocal ? local.begin + edge : edge + (edge < local.begin ? 0 : local.length);
        if (parts.weights != nullptr) weights[(k - 1) * kLanes] = parts.weights[parts.offsets[row] + at];
        entry(k++) = kLocal ? sources[at] & (grid.tile_rows - 1) : sources[at];
      }
    }
    for (; k <= slice.depth; ++k) {
      entry(k) = kLocal ? grid.tile_rows : parts.block_rows != nullptr ? parts.block_sources : grid.nodes;
      if (parts.weights != nullptr) weights[(k - 1) * kLanes] = 0;
    }
  }

 private:
  PR_GPU_HOST_DEVICE NodeId row_at(NodeId position) const {
    return (position & ~(grid.tile_rows - 1)) + order[position - parts.first_row];
  }

  PR_GPU_HOST_DEVICE void emit(const Cut& plan, std::uint32_t length, std::uint32_t group, bool is_piece,
                               SliceCounts& at) const {
    const std::uint64_t entries = ceil_div(1 + ceil_div(length, group), kPerWord) * kPerWord;
    if (slices != nullptr) {
      slices[at.slices] = {bytes + at.bytes, static_cast<std::uint16_t>(entries - 1),
                           static_cast<std::uint16_t>(group), is_piece};
      cuts[at.slices] = plan;
    }
    ++at.slices;
    at.bytes +=
        (entries * sizeof(Index) + (parts.weights != nullptr ? (entries - 1) * sizeof(double) : 0)) * kLanes;
  }
};

}  // namespace pr_gpu
