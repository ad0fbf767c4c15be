#include "backend/ordering.h"

#include <algorithm>
#include <bit>

namespace pr_gpu {

bool has_locality(NodeId nodes, EdgeIndex edges, const std::function<Edge(EdgeIndex)>& edge_at) {
  const NodeId reach = std::min<NodeId>(nodes / 64, 2048);
  std::uint64_t seen = 0;
  std::uint64_t near = 0;
  for (EdgeIndex next = 0; next < edges; next += locality_stride(edges), ++seen) {
    const Edge edge = edge_at(next);
    near += std::max(edge.source, edge.target) - std::min(edge.source, edge.target) < reach ? 1 : 0;
  }
  return 5 * near >= 2 * seen;
}

bool has_locality(const EdgeList& edges) {
  auto run = edges.runs.begin();
  EdgeIndex first = 0;
  return has_locality(edges.nodes, edges.size(), [&](EdgeIndex index) {
    while (index - first >= run->size()) first += run++->size();
    return (*run)[index - first];
  });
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
