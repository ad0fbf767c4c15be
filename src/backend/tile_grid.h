// How both tuned backends divide the rows. A *tile* is a run of rows whose values fit in a core's cache or a
// block's shared memory; edges between its own nodes are *local*, all others *remote*. A tile is a few
// *bands*, which a sweep updates one after the other.
#pragma once

#include <cstdint>

#include "pr_gpu/edges.h"
#include "support/arithmetic.h"

namespace pr_gpu {

struct TileGrid {
  NodeId nodes;
  std::uint32_t tile_rows;  // a power of two; the last tile may have fewer
  std::uint32_t bands;      // in each tile

  PR_GPU_HOST_DEVICE std::uint32_t tiles() const {
    return static_cast<std::uint32_t>(ceil_div(nodes, tile_rows));
  }

  // Of any tile up to one past the last.
  PR_GPU_HOST_DEVICE NodeId first_row(std::uint32_t tile) const {
    return static_cast<NodeId>(smaller<std::uint64_t>(std::uint64_t{tile} * tile_rows, nodes));
  }
  PR_GPU_HOST_DEVICE std::uint32_t rows(std::uint32_t tile) const {
    return smaller(tile_rows, nodes - tile * tile_rows);
  }

  // Where a band starts within a tile of `rows`.
  PR_GPU_HOST_DEVICE std::uint32_t band_start(std::uint32_t rows, std::uint32_t band) const {
    return part_start(rows, bands, band);
  }

  // The same tiles, and further ones.
  TileGrid extended_to(NodeId rows) const { return {rows, tile_rows, bands}; }
};

// What a device asks of the grid.
struct TilePolicy {
  std::uint32_t fewest_rows;
  std::uint32_t most_rows;
  std::uint32_t bands;
  std::uint32_t tiles_per_stage;  // enough to keep it busy
  std::uint32_t most_stages;
  NodeId hot_rows = 0;  // the most gathered rows, which it wants side by side
};

}  // namespace pr_gpu
