#include "blocks/bands.h"

#include "backend/mapper.h"

namespace pr_gpu::blocks {
namespace {

// For slicing a stripe.
constexpr std::uint64_t kBufferBytes = 24 << 20;
// In edges.
constexpr std::uint64_t kNodeWork = 4;

}  // namespace

std::uint64_t most_parcels(const GraphShape& shape, std::uint64_t bands) {
  const std::uint64_t stripes =
      (shape.edges + shape.nodes) * (shape.is_weighted ? 2 : 1) / least_stripe_size(bands);
  return std::min((stripes + bands) * bands, shape.edges);
}

std::uint64_t task_bytes(const GraphShape& shape, std::uint64_t bands) {
  return kTaskBytesPerNode * most_nodes_in_band(shape.nodes, bands) +
         sizeof(Parcel) * most_parcels(shape, bands) + kBufferBytes;
}

std::uint32_t fewest_bands(const GraphShape& shape, std::uint64_t room, std::uint64_t most_nodes) {
  std::uint32_t best = kMostBlocks;
  for (std::uint32_t bands = 1; bands < kMostBlocks; ++bands) {
    if (most_nodes_in_band(shape.nodes, bands) > most_nodes) continue;
    if (task_bytes(shape, bands) <= room) return bands;
    if (task_bytes(shape, bands) < task_bytes(shape, best)) best = bands;
  }
  return best;
}

bool vectors_fit(const GraphShape& shape, std::uint64_t bands, std::uint64_t room) {
  return kVectorBytesPerNode * shape.nodes + task_bytes(shape, bands) <= room;
}

std::uint64_t block_bytes(const GraphShape& shape, std::uint64_t bands) {
  // A row has a destination, and an eighth of a slice's description, in each block that it is in.
  const std::uint64_t rows = std::min(shape.edges, shape.nodes * std::min<std::uint64_t>(bands, 2));
  return shape.edges * (shape.is_weighted ? 12 : 4) + 6 * rows + kVectorBytesPerNode * shape.nodes;
}

std::vector<NodeId> cut_bands(const StoredGraph& graph, std::uint32_t bands) {
  constexpr NodeId kPart = 1 << 16;
  std::uint64_t left = std::min(bands, graph.nodes);  // the open band too
  const std::uint64_t most = most_nodes_in_band(graph.nodes, left);
  std::uint64_t work_left = 2 * graph.edges() + kNodeWork * graph.nodes;
  std::uint64_t work = 0;
  std::vector<NodeId> starts = {0};
  Buffer<NodeId> out_degree;
  graph.for_each_row(0, left > 1 ? graph.nodes : 0,
                     [&](NodeId node, EdgeIndex first_edge, EdgeIndex end_edge) {
                       if (node % kPart == 0)
                         out_degree = graph.out_degree.load(node, std::min(kPart, graph.nodes - node));
                       const std::uint64_t size = node - starts.back();
                       const std::uint64_t rest = graph.nodes - node;
                       const bool may_close = left > 1 && size > 0 && rest <= (left - 1) * most;
                       if (may_close && (size == most || rest < left || work * left >= work_left)) {
                         starts.push_back(node);
                         work_left -= std::min(std::exchange(work, 0), work_left);
                         --left;
                       }
                       work += end_edge - first_edge + out_degree[node % kPart] + kNodeWork;
                     });
  starts.push_back(graph.nodes);
  const auto border = std::ranges::lower_bound(starts, graph.border().own);
  if (*border != graph.border().own) starts.insert(border, graph.border().own);
  return starts;
}

std::vector<Buffer<Stretch>> split_rows(const InLinks& links, const std::vector<NodeId>& starts) {
  std::vector<Buffer<Stretch>> stretches(starts.size() - 1);
  const NodeId* const sources = links.sources.data();
  std::size_t band = 0;
  for (NodeId row = 0; row + 1 < links.offsets.size(); ++row) {
    const NodeId* const last = sources + links.offsets[row + 1];
    for (const NodeId* begin = sources + links.offsets[row]; begin < last;) {
      if (*begin < starts[band] || *begin >= starts[band + 1])
        band = std::ranges::upper_bound(starts, *begin) - starts.begin() - 1;
      const NodeId* const end =
          last[-1] < starts[band + 1] ? last : std::lower_bound(begin, last, starts[band + 1]);
      stretches[band].push_back(
          {row, static_cast<std::uint32_t>(begin - sources), static_cast<std::uint32_t>(end - begin)});
      begin = end;
    }
  }
  return stretches;
}

}  // namespace pr_gpu::blocks
