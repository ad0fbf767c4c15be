// How both tuned backends cut the rows into tiles of bounded work. A tile is one of
//
//   - whole rows, consecutive, empty ones included, within TileLimits::rows and TileLimits::edges;
//   - one long row, within TileLimits::piece;
//   - one piece of a *hub*, a row longer still. A second level adds a hub's pieces up.
//
// The cuts follow from the offsets and the limits alone, and so does the order of every sum.
#pragma once

#include <cstdint>

#include "pr_gpu/edges.h"
#include "support/arithmetic.h"

namespace pr_gpu {

struct alignas(16) Tile {
  EdgeIndex first_edge;
  NodeId first_row;
  std::uint16_t edges;
  std::uint16_t rows;  // 0 for a piece of a hub
};

struct Hub {
  std::uint64_t first_tile;
  NodeId row;
  std::uint32_t pieces;
};

struct TileLimits {
  std::uint32_t rows;
  std::uint32_t edges;
  std::uint32_t piece;
  std::uint32_t alignment;  // `edges` and `piece` count from the last multiple of this, where loads start
  std::uint32_t window;     // rows that are cut independently of all others, so that cutting is parallel
};

struct TileCounts {
  std::uint64_t tiles;
  std::uint64_t hubs;

  PR_GPU_HOST_DEVICE TileCounts operator+(const TileCounts& other) const {
    return {tiles + other.tiles, hubs + other.hubs};
  }
};

// Cut every window once with null outputs to count, scan the counts, and cut again to write.
struct TileCutter {
  const EdgeIndex* offsets;
  NodeId nodes;
  TileLimits limits;
  Tile* tiles = nullptr;
  Hub* hubs = nullptr;

  PR_GPU_HOST_DEVICE std::uint64_t windows() const { return ceil_div(nodes, limits.window); }

  // Writes from position `at`, and returns the position after.
  PR_GPU_HOST_DEVICE TileCounts cut(std::uint64_t window, TileCounts at) const {
    const std::uint64_t end = smaller((window + 1) * limits.window, nodes);
    for (std::uint64_t row = window * limits.window; row < end;) {
      const EdgeIndex first = offsets[row];
      std::uint64_t rows = rows_that_fit(row, smaller(end - row, limits.rows));
      if (rows == 0 && offsets[row + 1] <= aligned(first) + limits.piece) rows = 1;
      if (rows == 0) {
        cut_hub(row++, at);
      } else {
        emit(first, offsets[row + rows], row, rows, at);
        row += rows;
      }
    }
    return at;
  }

 private:
  PR_GPU_HOST_DEVICE static std::uint64_t smaller(std::uint64_t a, std::uint64_t b) { return a < b ? a : b; }
  PR_GPU_HOST_DEVICE EdgeIndex aligned(EdgeIndex edge) const { return edge - edge % limits.alignment; }

  PR_GPU_HOST_DEVICE std::uint64_t rows_that_fit(std::uint64_t row, std::uint64_t most) const {
    const EdgeIndex limit = aligned(offsets[row]) + limits.edges;
    std::uint64_t fit = 0;
    while (fit < most) {
      const std::uint64_t middle = (fit + most + 1) / 2;
      if (offsets[row + middle] <= limit) {
        fit = middle;
      } else {
        most = middle - 1;
      }
    }
    return fit;
  }

  PR_GPU_HOST_DEVICE void cut_hub(std::uint64_t row, TileCounts& at) const {
    const std::uint64_t first_tile = at.tiles;
    for (EdgeIndex edge = offsets[row]; edge < offsets[row + 1]; edge = aligned(edge) + limits.piece) {
      emit(edge, smaller(aligned(edge) + limits.piece, offsets[row + 1]), row, 0, at);
    }
    if (hubs != nullptr) {
      hubs[at.hubs] = {first_tile, static_cast<NodeId>(row),
                       static_cast<std::uint32_t>(at.tiles - first_tile)};
    }
    ++at.hubs;
  }

  PR_GPU_HOST_DEVICE void emit(EdgeIndex begin, EdgeIndex end, std::uint64_t row, std::uint64_t rows,
                               TileCounts& at) const {
    if (tiles != nullptr) {
      tiles[at.tiles] = {begin, static_cast<NodeId>(row), static_cast<std::uint16_t>(end - begin),
                         static_cast<std::uint16_t>(rows)};
    }
    ++at.tiles;
  }
};

}  // namespace pr_gpu
