// The edge list never lies on the device whole. It streams through twice, once to count each row and once to
// drop each source into its row, in whatever order the integer atomics give. Then pieces of consecutive rows
// are sorted and rid of repeats, which makes the result canonical, and close up towards the front.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/binary_search.h>
#include <thrust/count.h>
#include <thrust/scan.h>

#include <algorithm>
#include <bit>

#include "algorithms.cuh"
#include "build.cuh"
#include "uploader.cuh"

namespace pr_gpu::gpu {
namespace {

__device__ EdgeIndex fetch_add(EdgeIndex* counter, long long amount) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(counter), static_cast<unsigned long long>(amount));
}

struct CountInLink {
  const NodeId* targets;
  const NodeId* row_of_node;
  EdgeIndex* counts;
  __device__ void operator()(std::uint64_t i) const { fetch_add(counts + row_of_node[targets[i]], 1); }
};

// Fills each row from its end, which leaves the cursors at the rows' starts.
struct PlaceInLink {
  const Edge* edges;
  const NodeId* row_of_node;
  EdgeIndex* cursors;
  NodeId* sources;
  __device__ void operator()(std::uint64_t i) const {
    const Edge edge = edges[i];
    sources[fetch_add(cursors + row_of_node[edge.target], -1) - 1] = row_of_node[edge.source];
  }
};

void group_by_target(const EdgeList& edges, const Buffer<NodeId>& row_of_node, EdgeIndex piece,
                     DeviceCsc& graph, const Stream& stream) {
  EdgeIndex* const offsets = graph.offsets.data();
  const DeviceArray<NodeId> rows(row_of_node.size());
  stream.upload(rows.data(), row_of_node.data(), rows.size());
  Uploader uploader(edges, piece, stream);
  stream.zero(offsets, graph.offsets.size());
  uploader.send<NodeId>([](Edge edge) { return edge.target; },
                        [&](const NodeId* targets, EdgeIndex count) {
                          for_each_index(stream, count, CountInLink{targets, rows.data(), offsets});
                        });
  thrust::inclusive_scan(on(stream), offsets, offsets + graph.offsets.size(), offsets);
  uploader.send<Edge>(
      [](Edge edge) { return edge; },
      [&](const Edge* batch, EdgeIndex count) {
        for_each_index(stream, count, PlaceInLink{batch, rows.data(), offsets, graph.sources.data()});
      });
}

// Makes rows canonical, from the first on. Rows that are done have their final offsets, the others still
// those of the list with repeats; graph.size.edges is where the done ones end.
class RowMerger {
 public:
  RowMerger(DeviceCsc& graph, EdgeIndex piece, const Stream& stream)
      : graph_(graph), stream_(stream), keys_(piece), spare_keys_(piece), selected_(1) {}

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
    workspace_.run("sorting edges", [&](void* storage, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortKeys(storage, bytes, keys, count, 0, key_bits, stream_);
    });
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
    for_each_index(stream_, end - begin, [=] __device__(std::uint64_t i) { links_here[sources[i]] = 1; });
    for (std::uint64_t first = 0; first < table.size(); first += keys_.size()) {
      const auto count = static_cast<int>(std::min(keys_.size(), table.size() - first));
      workspace_.run("merging repeated edges", [&](void* storage, std::size_t& bytes) {
        return cub::DeviceSelect::Flagged(storage, bytes, thrust::counting_iterator<std::uint64_t>(first),
                                          links_here + first, keys_.data(), selected_.data(), count, stream_);
      });
      append(keys_.data(), stream_.read(selected_.data()), UINT32_MAX);
    }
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
  DeviceArray<int> selected_;
  Workspace workspace_;
};

}  // namespace

DeviceCsc build_csc(const EdgeList& edges, const Buffer<NodeId>& row_of_node, EdgeIndex piece,
                    const Stream& stream) {
  const NodeId nodes = edges.nodes;
  piece = std::clamp<EdgeIndex>(edges.size(), 1, piece);
  DeviceCsc graph{{nodes, 0, 0},
                  DeviceArray<EdgeIndex>(std::size_t{nodes} + 1),
                  DeviceArray<NodeId>(edges.size()),
                  DeviceArray<NodeId>(nodes)};
  group_by_target(edges, row_of_node, piece, graph, stream);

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
  graph.size.dead_ends = static_cast<NodeId>(thrust::count(on(stream), out_degree, out_degree + nodes, 0U));
  return graph;
}

}  // namespace pr_gpu::gpu
