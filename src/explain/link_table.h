// Each node's links, with the chance that a surfer who follows one takes it.
#pragma once

#include <span>

#include "pr_gpu/edges.h"

namespace pr_gpu {

class LinkTable {
 public:
  // Repeats are merged, or added up if they have weights, as a Graph does.
  explicit LinkTable(EdgeList edges);

  NodeId nodes() const { return static_cast<NodeId>(offsets_.size() - 1); }
  bool is_dead_end(NodeId node) const { return offsets_[node] == offsets_[node + 1]; }
  std::span<const NodeId> targets(NodeId node) const {
    return std::span(targets_).subspan(offsets_[node], offsets_[node + 1] - offsets_[node]);
  }

  // Calls visit(target, part) with each link's part of `amount`.
  template <class Visit>
  void split(NodeId node, double amount, Visit visit) const {
    if (is_dead_end(node)) return;
    const double mean = amount / static_cast<double>(targets(node).size());
    for (EdgeIndex link = offsets_[node]; link < offsets_[node + 1]; ++link)
      visit(targets_[link], weights_.empty() ? mean : mean * weights_[link]);
  }

 private:
  friend class Lotteries;

  Buffer<EdgeIndex> offsets_;
  Buffer<NodeId> targets_;
  Buffer<double> weights_;  // none, or each node's average 1
};

}  // namespace pr_gpu
