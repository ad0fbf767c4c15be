// The order in which the tuned backends hold the nodes. It follows from the edges and the policy alone.
//
//   - First comes the *core*, the nodes with links in and out; then those with no in-links; then the dead
//   ends.
//     Only the core needs iterating.
//   - The core keeps the input's order if most links are short in it, as in a crawl. Otherwise the nodes that
//   are
//     gathered most come first, so that they share cache lines.
//   - Neighbours in that order are dealt out to different bands, and neighbouring tiles to different
//   *stages*.
//     A sweep takes stages and bands in turn, so most of a node's neighbours are updated before it or after
//     it, not at the same time. That makes it converge like Gauss-Seidel on any number of threads.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "backend/tile_grid.h"

namespace pr_gpu {

struct Ordering {
  TileGrid grid;
  Buffer<NodeId> row_of_node;
  std::vector<std::uint32_t> stage_starts;  // in tiles; the last is where the core's tiles end
  std::uint32_t first_closing_tile;         // from here on, tiles beyond the core's hold dead ends

  std::uint32_t core_tiles() const { return stage_starts.back(); }
  NodeId core_rows() const { return grid.first_row(core_tiles()); }

  Buffer<double> by_node(std::span<const double> by_row) const;
  // An empty vector stays empty.
  Buffer<double> by_row(std::span<const double> by_node) const;
};

// Those into the core's tiles.
struct CoreEdges {
  EdgeIndex all;
  EdgeIndex local;
};

Ordering order_nodes(const EdgeList& edges, const TilePolicy& policy);

}  // namespace pr_gpu
