// The graph as the CPU step reads it. Within a tile the rows are stored in order of length: a row's loop then
// runs as often as the one before it did, and the branch that ends it, the main cost of a plain CSC pass over
// a graph with locality, is predicted. Nothing is padded.
#pragma once

#include <cstdint>

#include "backend/tiles.h"
#include "graph/csc.h"

namespace pr_gpu::cpu {

// A tile is tens of microseconds of work, and its row sums stay in the L1 cache.
inline constexpr TileLimits kLimits = {
    .rows = 2048, .edges = 32768, .piece = 32768, .alignment = 1, .window = 16384};

struct StoredRow {
  std::uint16_t row;  // within the tile
  std::uint16_t length;
};

struct Layout {
  Buffer<Tile> tiles;
  Buffer<Hub> hubs;
  Buffer<StoredRow> rows;  // a tile's are at [first_row, first_row + rows), in the order of its sources
  Buffer<NodeId> sources;
  Buffer<NodeId> out_degree;
};

Layout lay_out(Csc graph);

}  // namespace pr_gpu::cpu
