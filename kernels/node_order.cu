#include <cub/device/device_radix_sort.cuh>
#include <thrust/binary_search.h>

#include <bit>

#include "algorithms.cuh"
#include "node_order.cuh"

namespace pr_gpu::gpu {

NodeOrder order_nodes(const LinkCounts& counts, NodeId nodes, bool has_locality, TilePolicy policy,
                      const Stream& stream) {
  // A key is the group above the node.
  const DeviceArray<std::uint64_t> key_room(2 * std::size_t{nodes});
  cub::DoubleBuffer<std::uint64_t> keys(key_room.data(), key_room.data() + nodes);
  for_each_index(stream, nodes,
                 [=, in = counts.in.data(), out = counts.out.data(),
                  listed = keys.Current()] __device__(std::uint64_t node) {
                   const std::uint64_t group =
                       group_of(in[node] > 0, out[node] > 0, has_locality ? 0 : out[node] / 8);
                   listed[node] = group << 32 | node;
                 });
  Workspace workspace;
  workspace.run("sorting the nodes", [&](void* storage, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(storage, bytes, keys, std::size_t{nodes}, 32,
                                          32 + std::bit_width(kDeadEnd), stream);
  });
  const std::uint64_t* const sorted = keys.Current();
  const auto start_of = [&](std::uint64_t group) {
    return static_cast<NodeId>(thrust::lower_bound(on(stream), sorted, sorted + nodes, group << 32) - sorted);
  };

  if (has_locality) policy.hot_rows = 0;
  const Ordering ordering(nodes, start_of(kNoInLinks), start_of(kDeadEnd), policy);
  DeviceArray<NodeId> row_of_node(counts.in.size());
  for_each_index(stream, row_of_node.size(), [=, rows = row_of_node.data()] __device__(std::uint64_t index) {
    const auto position = static_cast<NodeId>(index);
    if (position < nodes) {
      rows[static_cast<NodeId>(sorted[position])] = ordering.row_at(position);
    } else {
      rows[position] = position;
    }
  });
  return {ordering, std::move(row_of_node)};
}

DeviceArray<double> NodeOrder::by_node(const double* by_row, const Stream& stream) const {
  DeviceArray<double> values(ordering.grid.nodes);
  for_each_index(stream, values.size(),
                 [to = values.data(), from = by_row,
                  rows = row_of_node.data()] __device__(std::uint64_t node) { to[node] = from[rows[node]]; });
  return values;
}

void NodeOrder::to_rows(const double* by_node, double* by_row, const Stream& stream) const {
  for_each_index(stream, ordering.grid.nodes, [=, rows = row_of_node.data()] __device__(std::uint64_t node) {
    by_row[rows[node]] = by_node[node];
  });
}

}  // namespace pr_gpu::gpu
