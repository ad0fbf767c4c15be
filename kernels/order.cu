#include <cub/device/device_radix_sort.cuh>
#include <thrust/binary_search.h>
#include <thrust/functional.h>
#include <thrust/gather.h>
#include <thrust/sequence.h>

#include "algorithms.cuh"
#include "backend/update.h"
#include "order.cuh"

namespace pr_gpu::gpu {

Ranking order_ranks(const double* rank, double* share, double* spare_keys, const Layout& layout,
                    std::size_t top, Ferry& ferry, const Stream& stream) {
  if (top == 0) return {};
  const std::size_t nodes = layout.size.nodes;
  const DeviceArray<NodeId> id_room(2 * nodes);
  cub::DoubleBuffer<double> keys(share, spare_keys);
  cub::DoubleBuffer<NodeId> ids(id_room.data(), id_room.data() + nodes);
  const NodeId* const row_of_node = layout.row_of_node.data();
  thrust::gather(on(stream), row_of_node, row_of_node + nodes, rank, keys.Current());
  thrust::sequence(on(stream), ids.Current(), ids.Current() + nodes);
  Workspace workspace;
  workspace.run("sorting the ranks", [&](void* storage, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairsDescending(storage, bytes, keys, ids, nodes, 0, 64, stream);
  });

  const double* const sorted = keys.Current();
  std::size_t leaders = nodes;
  if (top < nodes) {
    const double lowest = stream.read(sorted + top - 1);
    leaders =
        thrust::upper_bound(on(stream), sorted, sorted + nodes, lowest, thrust::greater<double>()) - sorted;
  }
  Ranking ranking{ferry.download(ids.Current(), leaders, stream), ferry.download(sorted, leaders, stream)};
  for_each_index(stream, nodes,
                 [ranks = rank, shares = share, degrees = layout.out_degree.data()] __device__(
                     std::uint64_t row) { shares[row] = with_share(ranks[row], degrees[row]).share; });
  return ranking;
}

}  // namespace pr_gpu::gpu
