// The edge list need not lie on the device whole. It streams through twice, once to count each node's links
// and once to drop each source into its row, in whatever order the integer atomics give. Then pieces of
// consecutive rows are sorted and rid of repeats, which makes the result canonical, and close up towards the
// front.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/binary_search.h>
#include <thrust/count.h>
#include <thrust/gather.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>

#include <algorithm>
#include <bit>

#include "algorithms.cuh"
#include "build.cuh"

namespace pr_gpu::gpu {
namespace {

__device__ EdgeIndex fetch_add(EdgeIndex* counter, long long amount) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(counter), static_cast<unsigned long long>(amount));
}

// The feed may keep a workspace's worth of edges, and as many more as fit in what a solve will take anyway.
std::size_t bytes_to_keep(const BuildEdges& edges, EdgeIndex piece) {
  const std::uint64_t nodes = edges.nodes();
  const std::uint64_t free = free_memory();
  const std::uint64_t spare =
      free - std::min(free, (edges.is_weighted() ? 12 : 4) * edges.size() + 48 * nodes);
  return std::min(64 * piece + 80 * nodes, spare / 2);
}

template <class Item>
LinkCounts count_links(EdgeFeed<Item>& feed, NodeId nodes, const Stream& stream) {
  LinkCounts counts{DeviceArray<EdgeIndex>(nodes), DeviceArray<std::uint32_t>(nodes)};
  EdgeIndex* const in = counts.in.data();
  std::uint32_t* const out = counts.out.data();
  stream.zero(in, nodes);
  stream.zero(out, nodes);
  feed.for_each([=] __device__(Edge edge) {
    fetch_add(in + edge.target, 1);
    if (__ldcg(out + edge.source) < LinkCounts::kEnoughOut) atomicAdd(out + edge.source, 1U);
  });
  return counts;
}

bool is_local(const BuildEdges& edges, const Stream& stream) {
  if (edges.on_card.size == 0) return has_locality(edges.on_host);
  const EdgeIndex stride = locality_stride(edges.size());
  const DeviceArray<Edge> room(ceil_div(edges.size(), stride));
  for_each_index(stream, room.size(),
                 [=, to = room.data(), from = edges.on_card.edges.data()] __device__(std::uint64_t i) {
                   to[i] = from[i * stride];
                 });
  const Buffer<Edge> sample = stream.download(room);
  return has_locality(edges.nodes(), edges.size(), [&](EdgeIndex index) { return sample[index / stride]; });
}

__device__ void put_weight(Edge /*edge*/, double* /*weights*/, EdgeIndex /*place*/) {}
__device__ void put_weight(const WeightedEdge& edge, double* weights, EdgeIndex place) {
  weights[place] = edge.weight;
}

template <class Item>
void group_by_target(const BuildEdges& edges, const PartFacts& part, const TilePolicy& policy,
                     EdgeIndex piece, DeviceCsc& graph, Ferry& ferry, const Stream& stream) {
  const NodeId nodes = edges.nodes();
  EdgeFeed<Item> feed(edges, bytes_to_keep(edges, piece), ferry, stream);
  const LinkCounts counts = count_links(feed, nodes, stream);
  ferry.upload(counts.out.data(), std::span(part.out_degree), stream);
  graph.offsets = DeviceArray<EdgeIndex>(std::size_t{nodes} + 1);
  graph.sources = DeviceArray<NodeId>(edges.size());
  if (edges.is_weighted()) graph.weights = DeviceArray<double>(edges.size());
  graph.order = order_nodes(counts, graph.border.own, is_local(edges, stream), policy, stream);

  EdgeIndex* const offsets = graph.offsets.data();
  NodeId* const sources = graph.sources.data();
  const NodeId* const row_of_node = graph.order.row_of_node.data();
  thrust::scatter(on(stream), counts.in.data(), counts.in.data() + nodes, row_of_node, offsets);
  stream.zero(offsets + nodes, 1);
  thrust::inclusive_scan(on(stream), offsets, offsets + graph.offsets.size(), offsets);
  // Fills each row from its end, which leaves the cursors at the rows' starts.
  feed.for_each([=, weights = graph.weights.data()] __device__(Item edge) {
    const EdgeIndex place = fetch_add(offsets + row_of_node[edge.target], -1) - 1;
    sources[place] = row_of_node[edge.source];
    put_weight(edge, weights, place);
  });
  stream.wait();
}

// Makes rows canonical, from the first on. Rows that are done have their final offsets, the others still
// those of the list with repeats; graph.size.edges is where the done ones end.
class RowMerger {
 public:
  RowMerger(DeviceCsc& graph, EdgeIndex piece, const Stream& stream)
      : graph_(graph),
        stream_(stream),
        keys_(piece),
        spare_keys_(piece),
        weights_(graph.weights.data() != nullptr ? piece : 0),
        selected_(1) {}

  // Rows that together fit the piece. A key is the row within them above the source.
  void merge_rows(NodeId first_row, NodeId rows, EdgeIndex begin, EdgeIndex end) {
    const int source_bits = std::bit_width(graph_.size.nodes);
    const int key_bits = source_bits + std::bit_width(rows - 1);
    const auto count = static_cast<int>(end - begin);
    EdgeIndex* const offsets = graph_.offsets.data() + first_row;
    const NodeId* const sources = graph_.sources.data();
    std::uint64_t* const listed = keys_.data();
    for_each_index(stream_, count, [=] __device__(std::uint64_t i) {
      const std::uint64_t row =
          thrust::upper_bound(thrust::seq, offsets, offsets + rows, begin + i) - offsets - 1;
      listed[i] = row << source_bits | sources[begin + i];
    });

    cub::DoubleBuffer<std::uint64_t> keys(keys_.data(), spare_keys_.data());
    double* const own_weights = weights_.size() > 0 ? graph_.weights.data() + begin : nullptr;
    cub::DoubleBuffer<double> weights(own_weights, weights_.data());
    workspace_.run("sorting edges", [&](void* storage, std::size_t& bytes) {
      return own_weights != nullptr
                 ? cub::DeviceRadixSort::SortPairs(storage, bytes, keys, weights, count, 0, key_bits, stream_)
                 : cub::DeviceRadixSort::SortKeys(storage, bytes, keys, count, 0, key_bits, stream_);
    });
    if (weights.Current() != own_weights) stream_.copy(own_weights, weights.Current(), count);
    std::uint64_t* const merged = keys.Alternate();
    workspace_.run("merging repeated edges", [&](void* storage, std::size_t& bytes) {
      return cub::DeviceSelect::Unique(storage, bytes, keys.Current(), merged, selected_.data(), count,
                                       stream_);
    });
    const int kept = stream_.read(selected_.data());

    const EdgeIndex done = graph_.size.edges;
    for_each_index(stream_, rows, [=] __device__(std::uint64_t row) {
      offsets[row] =
          done + (thrust::lower_bound(thrust::seq, merged, merged + kept, row << source_bits) - merged);
    });
    append(merged, kept, (std::uint64_t{1} << source_bits) - 1);
  }

  // One row that is longer than the piece: its sources are ticked off in a table, and read back in order.
  void merge_long_row(NodeId row, EdgeIndex begin, EdgeIndex end) {
    const EdgeIndex done = graph_.size.edges;
    stream_.upload(graph_.offsets.data() + row, &done, 1);
    const DeviceArray<std::uint8_t> table(graph_.size.nodes);
    std::uint8_t* const links_here = table.data();
    const NodeId* const sources = graph_.sources.data() + begin;
    stream_.zero(links_here, table.size());
    double* const weights = weights_.size() > 0 ? graph_.weights.data() + begin : nullptr;
    const DeviceArray<double> weight_table(weights != nullptr ? table.size() : 0);
    double* const weight_from = weight_table.data();
    for_each_index(stream_, end - begin, [=] __device__(std::uint64_t i) {
      links_here[sources[i]] = 1;
      if (weights != nullptr) weight_from[sources[i]] = weights[i];
    });
    for (std::uint64_t first = 0; first < table.size(); first += keys_.size()) {
      const auto count = static_cast<int>(std::min(keys_.size(), table.size() - first));
      workspace_.run("merging repeated edges", [&](void* storage, std::size_t& bytes) {
        return cub::DeviceSelect::Flagged(storage, bytes, thrust::counting_iterator<std::uint64_t>(first),
                                          links_here + first, keys_.data(), selected_.data(), count, stream_);
      });
      append(keys_.data(), stream_.read(selected_.data()), UINT32_MAX);
    }
    if (weights != nullptr)
      thrust::gather(on(stream_), sources, sources + (end - begin), weight_from, weights);
  }

  void append(const std::uint64_t* keys, int count, std::uint64_t source_mask) {
    NodeId* const sources = graph_.sources.data() + graph_.size.edges;
    NodeId* const out_degree = graph_.out_degree.data();
    for_each_index(stream_, count, [=] __device__(std::uint64_t i) {
      const auto source = static_cast<NodeId>(keys[i] & source_mask);
      sources[i] = source;
      atomicAdd(out_degree + source, 1U);
    });
    graph_.size.edges += count;
  }

 private:
  DeviceCsc& graph_;
  const Stream& stream_;
  DeviceArray<std::uint64_t> keys_;
  DeviceArray<std::uint64_t> spare_keys_;
  DeviceArray<double> weights_;  // edges that have any do not repeat, and so stay where their rows are
  DeviceArray<int> selected_;
  Workspace workspace_;
};

}  // namespace

DeviceCsc build_csc(BuildEdges edges, const PartFacts& part, const TilePolicy& policy, EdgeIndex piece,
                    Ferry& ferry, const Stream& stream) {
  const NodeId nodes = edges.nodes();
  piece = std::clamp<EdgeIndex>(edges.size(), 1, piece);
  DeviceCsc graph{.size = {nodes, 0, 0}, .border = part.border.value_or(Border::none(nodes))};
  (edges.is_weighted() ? group_by_target<WeightedEdge> : group_by_target<Edge>)(edges, part, policy, piece,
                                                                                graph, ferry, stream);
  edges.on_card = {};

  graph.out_degree = DeviceArray<NodeId>(nodes);
  EdgeIndex* const offsets = graph.offsets.data();
  NodeId* const out_degree = graph.out_degree.data();
  stream.zero(out_degree, nodes);
  RowMerger merger(graph, piece, stream);
  EdgeIndex begin = 0;
  for (NodeId row = 0; row < nodes;) {
    const EdgeIndex* const ends = offsets + row + 1;
    const EdgeIndex* const last = offsets + nodes;
    const auto fit =
        static_cast<NodeId>(thrust::upper_bound(on(stream), ends, last + 1, begin + piece) - ends);
    const NodeId rows = std::max(fit, 1U);
    const EdgeIndex end = stream.read(offsets + row + rows);
    if (fit == 0) {
      merger.merge_long_row(row, begin, end);
    } else {
      merger.merge_rows(row, rows, begin, end);
    }
    row += rows;
    begin = end;
  }
  stream.upload(offsets + nodes, &graph.size.edges, 1);
  const NodeId own = graph.border.own;
  if (part.border) {
    const DeviceArray<NodeId> by_node(own);
    ferry.upload(by_node.data(), std::span(part.out_degree), stream);
    thrust::scatter(on(stream), by_node.data(), by_node.data() + own, graph.order.row_of_node.data(),
                    out_degree);
  }
  graph.size.dead_ends = static_cast<NodeId>(thrust::count(on(stream), out_degree, out_degree + own, 0U));
  return graph;
}

}  // namespace pr_gpu::gpu
