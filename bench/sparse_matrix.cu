#include <thrust/binary_search.h>
#include <thrust/count.h>
#include <thrust/fill.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

#include <climits>

#include "algorithms.cuh"
#include "edge_feed.cuh"
#include "sparse_matrix.cuh"
#include "support/arithmetic.h"

namespace pr_gpu::bench {

using gpu::DeviceArray;
using gpu::for_each_index;
using gpu::on;

std::optional<SparseMatrix> build_csr(const EdgeList& edges, const gpu::Stream& stream) {
  if (edges.size() > INT_MAX || edges.nodes >= INT_MAX) return std::nullopt;
  // Read as one number, an edge is its target above its source.
  static_assert(offsetof(Edge, target) == sizeof(NodeId));
  const DeviceArray<std::uint64_t> key_room(edges.size());
  std::uint64_t* const keys = key_room.data();
  gpu::Ferry ferry(sizeof(Edge) * edges.size());
  ferry.upload(reinterpret_cast<Edge*>(keys), edges.size(), gpu::EdgeCopier(edges), stream);
  thrust::sort(on(stream), keys, keys + key_room.size());
  const EdgeIndex entries = thrust::unique(on(stream), keys, keys + key_room.size()) - keys;

  const NodeId nodes = edges.nodes;
  SparseMatrix matrix{{nodes, entries, 0},
                      DeviceArray<int>(nodes + 1),
                      DeviceArray<int>(entries),
                      DeviceArray<NodeId>(nodes),
                      {}};
  int* const offsets = matrix.offsets.data();
  int* const columns = matrix.columns.data();
  NodeId* const out_degree = matrix.out_degree.data();
  stream.zero(out_degree, nodes);
  for_each_index(stream, nodes + 1, [=] __device__(std::uint64_t row) {
    offsets[row] = static_cast<int>(thrust::lower_bound(thrust::seq, keys, keys + entries, row << 32) - keys);
  });
  for_each_index(stream, entries, [=] __device__(std::uint64_t entry) {
    columns[entry] = static_cast<int>(keys[entry] & UINT32_MAX);
    atomicAdd(out_degree + columns[entry], 1U);
  });
  matrix.size.dead_ends = static_cast<NodeId>(thrust::count(on(stream), out_degree, out_degree + nodes, 0U));
  return matrix;
}

std::optional<SparseMatrix> to_sliced_ell(SparseMatrix csr, const gpu::Stream& stream) {
  constexpr std::uint64_t kWindow = 1 << 16;
  const NodeId nodes = csr.size.nodes;
  const int* const row_offsets = csr.offsets.data();
  const DeviceArray<std::uint64_t> key_room(nodes);
  std::uint64_t* const keys = key_room.data();
  // The window, then the length downwards, then the node within the window.
  for_each_index(stream, nodes, [=] __device__(std::uint64_t node) {
    const std::uint64_t shortness = INT_MAX - (row_offsets[node + 1] - row_offsets[node]);
    keys[node] = node / kWindow << 48 | shortness << 16 | node % kWindow;
  });
  thrust::sort(on(stream), keys, keys + nodes);

  const std::uint64_t slices = ceil_div(nodes, kSliceRows);
  const DeviceArray<std::uint64_t> start_room(slices + 1);
  std::uint64_t* const starts = start_room.data();
  stream.zero(starts, 1);
  for_each_index(stream, slices, [=] __device__(std::uint64_t slice) {
    starts[slice + 1] = kSliceRows * (INT_MAX - (keys[slice * kSliceRows] >> 16 & UINT32_MAX));
  });
  thrust::inclusive_scan(on(stream), starts, starts + slices + 1, starts);
  const std::uint64_t padded = stream.read(starts + slices);
  if (padded > INT_MAX) return std::nullopt;

  SparseMatrix matrix{csr.size, DeviceArray<int>(slices + 1), DeviceArray<int>(padded),
                      std::move(csr.out_degree), DeviceArray<NodeId>(nodes)};
  int* const offsets = matrix.offsets.data();
  int* const columns = matrix.columns.data();
  NodeId* const row_of_node = matrix.row_of_node.data();
  const int* const csr_columns = csr.columns.data();
  for_each_index(stream, slices + 1,
                 [=] __device__(std::uint64_t slice) { offsets[slice] = static_cast<int>(starts[slice]); });
  for_each_index(stream, nodes, [=] __device__(std::uint64_t row) {
    row_of_node[(keys[row] >> 48) * kWindow + keys[row] % kWindow] = static_cast<NodeId>(row);
  });
  thrust::fill_n(on(stream), columns, padded, -1);
  for_each_index(stream, csr.size.edges, [=] __device__(std::uint64_t index) {
    const auto entry = static_cast<int>(index);
    const auto node =
        thrust::upper_bound(thrust::seq, row_offsets, row_offsets + nodes, entry) - row_offsets - 1;
    const NodeId row = row_of_node[node];
    columns[offsets[row / kSliceRows] + (entry - row_offsets[node]) * kSliceRows + row % kSliceRows] =
        csr_columns[entry];
  });
  stream.wait();
  return matrix;
}

}  // namespace pr_gpu::bench
