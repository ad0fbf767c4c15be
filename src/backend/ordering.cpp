#include "backend/ordering.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <utility>

#include "graph/bitmap.h"
#include "support/parallel.h"

namespace pr_gpu {
namespace {

// The core's groups go by the bit width of a sampled out-degree, which is coarse enough to keep the input's
// order.
constexpr unsigned kCoreGroups = 9;
constexpr unsigned kNoInLinks = kCoreGroups;
constexpr unsigned kDeadEnd = kCoreGroups + 1;
using GroupCounts = std::array<NodeId, kDeadEnd + 1>;

// One edge in eight, chosen by its ends.
bool is_sampled(Edge edge) { return std::bit_cast<std::uint64_t>(edge) * 0x9E3779B97F4A7C15 >> 61 == 0; }

// Judged from evenly spaced edges of the input.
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

void count_up_to_full(std::uint8_t& count) {
  const std::atomic_ref shared(count);
  std::uint8_t seen = shared.load(std::memory_order_relaxed);
  while (seen < UINT8_MAX && !shared.compare_exchange_weak(seen, seen + 1, std::memory_order_relaxed)) {
  }
}

using Bytes = Buffer<std::uint8_t>;

void sample_out_degrees(std::span<const Edge> run, Bytes& counts) {
  std::array<NodeId, 4096> sample;
  for (; !run.empty(); run = run.subspan(std::min(run.size(), sample.size()))) {
    std::size_t size = 0;
    for (const Edge edge : run.first(std::min(run.size(), sample.size()))) {
      sample[size] = edge.source;
      size += is_sampled(edge) ? 1 : 0;
    }
    for (std::size_t i = 0; i < size; ++i) {
      __builtin_prefetch(&counts[sample[std::min(i + 16, size - 1)]], 1);
      count_up_to_full(counts[sample[i]]);
    }
  }
}

Bytes group_nodes(const EdgeList& edges) {
  const bool by_degree = !has_locality(edges);
  Replicas<Bitmap> sources = Bitmap::replicas(edges.nodes, edges.size());
  Replicas<Bitmap> targets = Bitmap::replicas(edges.nodes, edges.size());
  Replicas<Bytes> degrees(by_degree ? edges.size() / std::max<NodeId>(edges.nodes, 1 << 14) : 1, edges.nodes,
                          std::uint8_t{0});
  parallel_for(edges.runs.size(), [&](std::size_t run) {
    sources.local().insert<&Edge::source>(edges.runs[run]);
    targets.local().insert<&Edge::target>(edges.runs[run]);
    if (by_degree) sample_out_degrees(edges.runs[run], degrees.local());
  });
  const Bitmap links_out = Bitmap::union_of(std::move(sources));
  const Bitmap links_in = Bitmap::union_of(std::move(targets));
  Bytes groups = std::move(degrees).merged(
      edges.nodes, [](Bytes& into, const Bytes& from, std::size_t begin, std::size_t end) {
        for (std::size_t node = begin; node < end; ++node)
          into[node] = std::min(into[node] + from[node], UINT8_MAX);
      });
  parallel_ranges(edges.nodes, [&](std::size_t begin, std::size_t end) {
    for (NodeId node = begin; node < end; ++node) {
      groups[node] = !links_out.contains(node)  ? kDeadEnd
                     : !links_in.contains(node) ? kNoInLinks
                                                : kCoreGroups - 1 - std::bit_width(groups[node]);
    }
  });
  return groups;
}

// Deals the whole tiles of the core out to the stages. Returns where each tile goes.
std::vector<std::uint32_t> deal_tiles(NodeId core, const TilePolicy& policy, Ordering& ordering) {
  const TileGrid& grid = ordering.grid;
  const auto core_tiles = static_cast<std::uint32_t>(ceil_div(core, grid.tile_rows));
  const std::uint32_t whole_tiles = std::min(core_tiles, grid.nodes / grid.tile_rows);
  const std::uint32_t stages = std::clamp(whole_tiles / policy.tiles_per_stage, 1U, policy.most_stages);
  std::vector<std::uint32_t> place(grid.tiles());
  std::uint32_t next = 0;
  for (std::uint32_t stage = 0; stage < stages; ++stage) {
    ordering.stage_starts.push_back(next);
    for (std::uint32_t tile = stage; tile < whole_tiles; tile += stages) place[tile] = next++;
  }
  ordering.stage_starts.push_back(core_tiles);
  for (; next < place.size(); ++next) place[next] = next;
  return place;
}

}  // namespace

Ordering order_nodes(const EdgeList& edges, const TilePolicy& policy) {
  const NodeId nodes = edges.nodes;
  const Buffer<std::uint8_t> groups = group_nodes(edges);

  // A stable counting sort by group, in parts.
  constexpr std::size_t kPart = 1 << 16;
  std::vector<GroupCounts> starts(ceil_div(nodes, kPart));
  const auto for_each_node = [&](auto visit) {
    parallel_for(starts.size(), [&](std::size_t part) {
      GroupCounts counts = starts[part];
      const std::size_t end = std::min<std::size_t>((part + 1) * kPart, nodes);
      for (std::size_t node = part * kPart; node < end; ++node) visit(node, counts[groups[node]]++);
      starts[part] = counts;
    });
  };
  for_each_node([](std::size_t, NodeId) {});
  NodeId total = 0;
  for (unsigned group = 0; group <= kDeadEnd; ++group) {
    for (GroupCounts& part : starts) total += std::exchange(part[group], total);
  }

  const NodeId core = starts[0][kNoInLinks];
  const std::uint32_t tile_rows =
      std::clamp(std::bit_floor(nodes / (policy.tiles_per_stage * policy.most_stages)), policy.fewest_rows,
                 policy.most_rows);
  Ordering ordering{{nodes, tile_rows, policy.bands}, Buffer<NodeId>(nodes), {}, 0};
  const std::vector<std::uint32_t> place = deal_tiles(core, policy, ordering);
  ordering.first_closing_tile = std::max(ordering.core_tiles(), starts[0][kDeadEnd] / tile_rows);

  const TileGrid grid = ordering.grid;
  const int tile_bits = std::countr_zero(tile_rows);
  for_each_node([&](std::size_t node, NodeId position) {
    const std::uint32_t tile = position >> tile_bits;
    const std::uint32_t offset = position & (tile_rows - 1);
    ordering.row_of_node[node] =
        place[tile] * tile_rows + grid.band_start(grid.rows(tile), offset % grid.bands) + offset / grid.bands;
  });
  return ordering;
}

Buffer<double> Ordering::by_row(std::span<const double> by_node) const {
  Buffer<double> values(by_node.size());
  parallel_ranges(values.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) values[row_of_node[node]] = by_node[node];
  });
  return values;
}

Buffer<double> Ordering::by_node(std::span<const double> by_row) const {
  Buffer<double> values(row_of_node.size());
  parallel_ranges(values.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) values[node] = by_row[row_of_node[node]];
  });
  return values;
}

}  // namespace pr_gpu
