#include "backend/ordering.h"

#include <algorithm>
#include <bit>

namespace pr_gpu {

bool has_locality(const EdgeList& edges) {
  const NodeId reach = std::min<NodeId>(edges.nodes / 64, 2048);
  const EdgeIndex stride = edges.size() / 4096 | 1;
  EdgeIndex next = 0;
  std::uint64_t seen = 0;
  std::uint64_t near = 0;
  for (const std::span<Edge> run : edges.runs) {
    for (; next < run.size(); next += stride, ++seen) {
      const auto [low, high] = std::minmax(run[next].source, run[next].target);
      near += high - low < reach ? 1 : 0;
    }
    next -= run.size();
  }
  return 5 * near >= 2 * seen;
}

Ordering::Ordering(NodeId nodes, NodeId core, NodeId first_dead_end, const TilePolicy& policy)
    : grid{nodes,
           std::clamp(std::bit_floor(nodes / (policy.tiles_per_stage * policy.most_stages)),
                      policy.fewest_rows, policy.most_rows),
           policy.bands},
      core_tiles(static_cast<std::uint32_t>(ceil_div(core, grid.tile_rows))),
      first_closing_tile(std::max(core_tiles, first_dead_end / grid.tile_rows)) {
  const std::uint32_t whole_tiles = std::min(core_tiles, nodes / grid.tile_rows);
  stages = std::clamp(whole_tiles / policy.tiles_per_stage, 1U, policy.most_stages);
  hot_tiles_ = std::min(static_cast<std::uint32_t>(ceil_div(policy.hot_rows, grid.tile_rows)), whole_tiles);
  dealt_tiles_ = whole_tiles - hot_tiles_;
}

std::uint32_t Ordering::stage_start(std::uint32_t stage) const {
  if (stage == 0) return 0;
  return stage == stages ? core_tiles : hot_tiles_ + part_start(dealt_tiles_, stages, stage);
}

}  // namespace pr_gpu
