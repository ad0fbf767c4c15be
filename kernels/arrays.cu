#include <thrust/binary_search.h>
#include <thrust/count.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/remove.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

#include <cfloat>

#include "algorithms.cuh"
#include "arrays.cuh"
#include "graph/columns.h"
#include "graph/link_sums.h"
#include "graph/numbering.h"
#include "graph/weighting.h"

namespace pr_gpu::gpu {
namespace {

// Read as one number, an edge is its target above its source.
using EdgeBits = std::uint64_t;
constexpr EdgeBits kDropped = UINT64_MAX;

__device__ EdgeBits bits_of(NodeId source, NodeId target) { return EdgeBits{target} << 32 | source; }

// Sorted, with their signs flipped.
DeviceArray<std::uint64_t> distinct_numbers(const EdgeArrays& arrays, std::uint64_t flip,
                                            const Stream& stream) {
  const DeviceArray<std::uint64_t> room(2 * arrays.size);
  std::uint64_t* const all = room.data();
  for_each_index(stream, room.size(),
                 [=, sources = arrays.sources, targets = arrays.targets] __device__(std::uint64_t i) {
                   all[i] = item_of<std::uint64_t>(i % 2 == 0 ? sources : targets, i / 2) ^ flip;
                 });
  thrust::sort(on(stream), all, all + room.size());
  DeviceArray<std::uint64_t> distinct(thrust::unique(on(stream), all, all + room.size()) - all);
  stream.copy(distinct.data(), all, distinct.size());
  stream.wait();
  return distinct;
}

struct Faults {
  unsigned number;
  unsigned weight;
};

// Edges that are dropped keep their places.
void list_edges(const EdgeArrays& arrays, const ReadOptions& options, const std::uint64_t* numbers,
                const CardEdges& list, const Stream& stream) {
  const DeviceArray<Faults> fault_room(1);
  Faults* const faults = fault_room.data();
  stream.zero(faults, 1);
  const Column from = options.reverse ? arrays.targets : arrays.sources;
  const Column to = options.reverse ? arrays.sources : arrays.targets;
  const Column given = arrays.weights.value_or(Column());
  const std::uint64_t flip = sign_flip(arrays);
  const EdgeIndex size = arrays.size;
  const NodeId nodes = list.nodes;
  const bool drops_loops = options.drop_loops;
  auto* const edges = reinterpret_cast<EdgeBits*>(list.edges.data());
  double* const weights = list.weights.data();
  for_each_index(stream, list.size, [=] __device__(std::uint64_t i) {
    const bool is_opposite = i >= size;
    const EdgeIndex index = is_opposite ? i - size : i;
    const auto node_in = [&](const Column& column) {
      const auto number = item_of<std::uint64_t>(column, index);
      if (numbers != nullptr)
        return static_cast<NodeId>(thrust::lower_bound(thrust::seq, numbers, numbers + nodes, number ^ flip) -
                                   numbers);
      if (number >= nodes) atomicOr(&faults->number, 1U);
      return static_cast<NodeId>(number);
    };
    const NodeId source = node_in(is_opposite ? to : from);
    const NodeId target = node_in(is_opposite ? from : to);
    edges[i] = source == target && (drops_loops || is_opposite) ? kDropped : bits_of(source, target);
    if (weights == nullptr) return;
    weights[i] = given.data != nullptr ? item_of<double>(given, index) : 1;
    if (!(weights[i] >= 0 && weights[i] <= DBL_MAX)) atomicOr(&faults->weight, 1U);
  });
  const Faults found = stream.read(faults);
  if (found.number != 0) refuse_number_past(nodes);
  if (found.weight != 0) refuse_weights();
}

struct IsDropped {
  __device__ bool operator()(const thrust::tuple<EdgeBits, double>& link) const {
    return thrust::get<0>(link) == kDropped;
  }
};

void close_up(CardEdges& list, const Stream& stream) {
  auto* const edges = reinterpret_cast<EdgeBits*>(list.edges.data());
  if (list.weights.data() == nullptr) {
    list.size = thrust::remove(on(stream), edges, edges + list.size, kDropped) - edges;
    return;
  }
  const auto links = thrust::make_zip_iterator(edges, list.weights.data());
  list.size = thrust::remove_if(on(stream), links, links + list.size, IsDropped()) - links;
}

void swap_halves(EdgeBits* edges, EdgeIndex size, const Stream& stream) {
  for_each_index(stream, size,
                 [=] __device__(std::uint64_t i) { edges[i] = edges[i] << 32 | edges[i] >> 32; });
}

// A thread adds up a node's links in the order in which they were listed, so every run gives the same bits.
void even_out_on_card(CardEdges& list, const Stream& stream) {
  Edge* const links = list.edges.data();
  auto* const edges = reinterpret_cast<EdgeBits*>(links);
  double* const weights = list.weights.data();
  const EdgeIndex size = list.size;
  swap_halves(edges, size, stream);
  thrust::stable_sort_by_key(on(stream), edges, edges + size, weights);
  const DeviceArray<EdgeIndex> start_room(std::size_t{list.nodes} + 1);
  EdgeIndex* const starts = start_room.data();
  for_each_index(stream, start_room.size(), [=] __device__(std::uint64_t node) {
    starts[node] = thrust::lower_bound(thrust::seq, edges, edges + size, node << 32) - edges;
  });
  swap_halves(edges, size, stream);
  for_each_index(stream, list.nodes, [=] __device__(std::uint64_t node) {
    const EdgeIndex first = starts[node];
    const EdgeIndex end = starts[node + 1];
    for (EdgeIndex i = first + even_out_links(links + first, weights + first, end - first).count; i < end;
         ++i)
      links[i] = {UINT32_MAX, UINT32_MAX};
  });
  close_up(list, stream);
  if (static_cast<EdgeIndex>(thrust::count(on(stream), weights, weights + list.size, 1.0)) == list.size)
    list.weights = {};
}

}  // namespace

CardEdges take_arrays(const EdgeArrays& arrays, const ReadOptions& options, NodeNumbers& numbers,
                      Ferry& ferry, const Stream& stream) {
  // Their owner may still be writing them, on a stream of its own.
  check(cudaDeviceSynchronize(), "waiting for the arrays");
  const std::uint64_t flip = sign_flip(arrays);
  DeviceArray<std::uint64_t> distinct;
  numbers.clear();
  if (!arrays.nodes) {
    distinct = distinct_numbers(arrays, flip, stream);
    check_node_count(distinct.size());
    numbers = ferry.download(distinct.data(), distinct.size(), stream);
    for (std::uint64_t& number : numbers) number ^= flip;
  }
  CardEdges list{arrays.nodes.value_or(static_cast<NodeId>(numbers.size())),
                 arrays.size * (options.undirected ? 2 : 1)};
  if (list.nodes == 0) throw Error("the graph has no nodes");
  list.edges = DeviceArray<Edge>(list.size);
  if (arrays.weights || options.count_repeats) list.weights = DeviceArray<double>(list.size);
  list_edges(arrays, options, distinct.data(), list, stream);
  if (options.undirected || options.drop_loops) close_up(list, stream);
  if (list.weights.data() != nullptr) even_out_on_card(list, stream);
  return list;
}

}  // namespace pr_gpu::gpu
