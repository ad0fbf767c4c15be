// The canonical graph on disk, in scratch files or in a saved graph: each node's in-links in ascending order,
// with repeats merged and their weights added up.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "graph/border.h"
#include "graph/csc.h"
#include "graph/footprint.h"
#include "graph/stored_labels.h"

namespace pr_gpu {

// Some consecutive in-links. A node that has too many for one stripe has several to itself.
struct Stripe {
  NodeId first_row;
  NodeId end_row;
  EdgeIndex first_edge;
  EdgeIndex end_edge;
  bool is_part_of_row;
};

inline EdgeIndex edges_in(std::span<const Stripe> stripes) {
  EdgeIndex edges = 0;
  for (const Stripe& stripe : stripes) edges += stripe.end_edge - stripe.first_edge;
  return edges;
}

struct StoredGraph {
  NodeId nodes = 0;
  NodeId dead_ends = 0;
  bool is_weighted = false;
  DiskArray<EdgeIndex> offsets;
  DiskArray<NodeId> sources;
  DiskArray<double> weights;
  DiskArray<NodeId> out_degree;
  StoredLabels labels;  // none, if the caller holds them
  // Whether the opposites of some or all edges were added.
  bool has_undirected = false;
  bool has_directed = true;
  std::string path{};  // of the saved graph that it is, if other processes can open that
  // Set for a process's part, whose weights are even already, and whose out-degrees count all parts' edges.
  std::optional<Border> part_border{};

  Border border() const { return part_border.value_or(Border::none(nodes)); }
  bool has_uneven_weights() const { return is_weighted && !part_border; }
  EdgeIndex edges() const { return sources.size(); }
  GraphShape shape() const { return {nodes, edges(), labels.text.size(), is_weighted}; }

  // Calls visit(row, its first edge, its end) for rows [first, end).
  template <class Visit>
  void for_each_row(NodeId first, NodeId end, Visit visit) const {
    constexpr NodeId kRows = 1 << 16;
    for (NodeId row = first; row < end;) {
      const Buffer<EdgeIndex> some = offsets.load(row, std::min(kRows, end - row) + 1);
      if (!std::ranges::is_sorted(some) || some.back() > edges()) refuse_damaged(offsets.file());
      for (std::size_t i = 1; i < some.size(); ++i) visit(row++, some[i - 1], some[i]);
    }
  }

  // Rows [first, end), in stripes of at most `size` rows and edges together.
  std::vector<Stripe> stripes(NodeId first, NodeId end, EdgeIndex size) const;
  Stripe whole() const { return {0, nodes, 0, edges(), false}; }

  // Both throw Error if they are not canonical.
  InLinks in_links(const Stripe& stripe) const;
  EdgeList edge_list(std::span<const Stripe> stripes) const;

  // Throws Error if `what`, which needs all edges in memory, has no room for them.
  EdgeList load_edges(std::string_view what) const;
  // In pieces that take at most a sixteenth of the memory that is left.
  void for_each_piece(const std::function<void(EdgeList&)>& visit) const;
};

}  // namespace pr_gpu
