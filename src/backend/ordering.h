// The order in which the tuned backends hold the nodes. It follows from the edges and the policy alone. Each
// backend sorts the nodes by group, stably, and Ordering turns a position in that sequence into a row.
//
//   - First comes the *core*, the nodes with links in and out; then those with no in-links; then the dead
//     ends. Only the core needs iterating.
//   - The core keeps the input's order if most links are short in it, as in a crawl. Otherwise the nodes
//     that are gathered most come first, so that they share cache lines.
//   - Neighbours in that order are dealt out to different bands, and neighbouring tiles to different
//     *stages*. A sweep takes stages and bands in turn, so most of a node's neighbours are updated before it
//     or after it, not at the same time. That makes it converge like Gauss-Seidel on any number of threads.
#pragma once

#include <cstdint>
#include <functional>

#include "backend/tile_grid.h"

namespace pr_gpu {

// Judged from edges of the input that are this far apart, and are asked for in order.
inline EdgeIndex locality_stride(EdgeIndex edges) { return edges / 4096 | 1; }
bool has_locality(NodeId nodes, EdgeIndex edges, const std::function<Edge(EdgeIndex)>& edge_at);
bool has_locality(const EdgeList& edges);

inline constexpr std::uint8_t kNoInLinks = 14;  // the groups before it are the core's
inline constexpr std::uint8_t kDeadEnd = 15;

// `heat` is about an eighth of the out-degree, or 0 in a graph with locality. Only its bit width counts,
// which is coarse enough to keep much of the input's order.
PR_GPU_HOST_DEVICE inline std::uint8_t group_of(bool links_in, bool links_out, std::uint32_t heat) {
  if (!links_out) return kDeadEnd;
  if (!links_in) return kNoInLinks;
  std::uint8_t group = kNoInLinks - 1;
  for (; heat > 0 && group > 0; heat /= 2) --group;
  return group;
}

class Ordering {
 public:
  Ordering() = default;
  // `core` and `first_dead_end` are positions. The policy's hot rows stay together, in the first stage.
  Ordering(NodeId nodes, NodeId core, NodeId first_dead_end, const TilePolicy& policy);

  PR_GPU_HOST_DEVICE NodeId row_at(NodeId position) const {
    const std::uint32_t tile = position / grid.tile_rows;
    const std::uint32_t offset = position & (grid.tile_rows - 1);
    const std::uint32_t turn = tile - hot_tiles_;
    const std::uint32_t place =
        turn < dealt_tiles_ ? hot_tiles_ + part_start(dealt_tiles_, stages, turn % stages) + turn / stages
                            : tile;
    return place * grid.tile_rows + grid.band_start(grid.rows(tile), offset % grid.bands) +
           offset / grid.bands;
  }

  // In tiles, of any stage up to one past the last.
  std::uint32_t stage_start(std::uint32_t stage) const;
  bool has_hot_rows() const { return hot_tiles_ > 0; }
  NodeId core_rows() const { return grid.first_row(core_tiles); }

  TileGrid grid{};
  std::uint32_t stages = 0;
  std::uint32_t core_tiles = 0;
  std::uint32_t first_closing_tile = 0;  // from here on, tiles beyond the core's hold dead ends

 private:
  std::uint32_t hot_tiles_ = 0;
  std::uint32_t dealt_tiles_ = 0;  // the whole tiles of the core after those
};

// Those into the core's tiles.
struct CoreEdges {
  EdgeIndex all;
  EdgeIndex local;
};

}  // namespace pr_gpu
