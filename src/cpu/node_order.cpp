#include "cpu/node_order.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <utility>

#include "graph/bitmap.h"
#include "support/parallel.h"

namespace pr_gpu::cpu {
namespace {

using GroupCounts = std::array<NodeId, kDeadEnd + 1>;

// One edge in eight, chosen by its ends.
bool is_sampled(Edge edge) { return std::bit_cast<std::uint64_t>(edge) * 0x9E3779B97F4A7C15 >> 61 == 0; }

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
      groups[node] = group_of(links_in.contains(node), links_out.contains(node), groups[node]);
    }
  });
  return groups;
}

NodeOrder order_groups(const Bytes& groups, const TilePolicy& policy) {
  const auto nodes = static_cast<NodeId>(groups.size());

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

  const Ordering ordering(nodes, starts[0][kNoInLinks], starts[0][kDeadEnd], policy);
  Buffer<NodeId> row_of_node(nodes);
  for_each_node([&](std::size_t node, NodeId position) { row_of_node[node] = ordering.row_at(position); });
  return {ordering, std::move(row_of_node)};
}

}  // namespace

NodeOrder order_nodes(const EdgeList& edges, const TilePolicy& policy) {
  return order_groups(group_nodes(edges), policy);
}

NodeOrder order_nodes(const InLinks& links, std::span<const NodeId> out_degree, const TilePolicy& policy) {
  const bool by_degree = !has_locality(
      static_cast<NodeId>(out_degree.size()), links.offsets[out_degree.size()], [&](EdgeIndex edge) {
        const auto row = std::ranges::upper_bound(links.offsets, edge) - links.offsets.begin() - 1;
        return Edge{links.sources[edge], static_cast<NodeId>(row)};
      });
  Bytes groups(out_degree.size());
  parallel_ranges(groups.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) {
      groups[node] = group_of(links.offsets[node + 1] > links.offsets[node], out_degree[node] > 0,
                              by_degree ? out_degree[node] / 8 : 0);
    }
  });
  return order_groups(groups, policy);
}

Buffer<double> NodeOrder::by_row(std::span<const double> by_node) const {
  Buffer<double> values(by_node.size());
  parallel_ranges(values.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) values[row_of_node[node]] = by_node[node];
  });
  return values;
}

Buffer<double> NodeOrder::by_node(const double* by_row, std::size_t stride) const {
  Buffer<double> values(row_of_node.size());
  parallel_ranges(values.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) values[node] = by_row[row_of_node[node] * stride];
  });
  return values;
}

}  // namespace pr_gpu::cpu
