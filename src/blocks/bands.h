// How many bands there are, and where they are cut.
#pragma once

#include <vector>

#include "graph/stored.h"
#include "pr_gpu/graph.h"

namespace pr_gpu::blocks {

// A task holds a band of sums and a band of shares.
inline constexpr std::uint64_t kTaskBytesPerNode = 16;
// A rank, an out-degree, and the shares of two steps.
inline constexpr std::uint64_t kVectorBytesPerNode = 28;

// A band may have a quarter more than its share of the nodes, so that the work can be evened out.
inline std::uint64_t most_nodes_in_band(std::uint64_t nodes, std::uint64_t bands) {
  return std::min(ceil_div(5 * nodes, 4 * bands), nodes);
}

// If each stripe has edges from every band.
std::uint64_t most_parcels(const GraphShape& shape, std::uint64_t bands);

// The working memory that a blocked solve needs.
std::uint64_t task_bytes(const GraphShape& shape, std::uint64_t bands);

// The fewest of at most `most_nodes` whose tasks fit in `room`, or else those that come nearest.
std::uint32_t fewest_bands(const GraphShape& shape, std::uint64_t room, std::uint64_t most_nodes = kMaxNodes);

// Where it can, it leaves a quarter of the room to the page cache and to other programs.
inline std::uint32_t default_bands(const GraphShape& shape, std::uint64_t room,
                                   std::uint64_t most_nodes = kMaxNodes) {
  return fewest_bands(shape, room - room / 4, most_nodes);
}

// Whether all vectors are held in `room`, beside a task.
bool vectors_fit(const GraphShape& shape, std::uint64_t bands, std::uint64_t room);

// The scratch space for the blocks and the vectors, about.
std::uint64_t block_bytes(const GraphShape& shape, std::uint64_t bands);

// The starts of at most that many bands, none empty, and then the number of nodes. A node's work is its links
// in and out, and its update. A part's border starts a band, which may be one more.
std::vector<NodeId> cut_bands(const StoredGraph& graph, std::uint32_t bands);

// The in-links of one row from one band.
struct Stretch {
  NodeId row;  // within the stripe
  std::uint32_t begin;
  std::uint32_t length;
};

// By band.
std::vector<Buffer<Stretch>> split_rows(const InLinks& links, const std::vector<NodeId>& starts);

}  // namespace pr_gpu::blocks
