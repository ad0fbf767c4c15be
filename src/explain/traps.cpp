// Pearce's form of Tarjan's search, which keeps one number a node. Its path is an array, so a long one cannot
// overflow the call stack.
#include "explain/traps.h"

#include <algorithm>

namespace pr_gpu {
namespace {

// A node's mark is 0 until it is reached, then the lowest index that it is known to reach, and at last its
// component. Indexes rise from 1 and are reused, and components fall from the number of nodes, so a finished
// node never lowers a mark.
class ComponentSearch {
 public:
  explicit ComponentSearch(const LinkTable& links)
      : links_(links), marks_(links.nodes(), 0), next_component_(links.nodes()) {}

  // Each node's component, from 1 to the number of nodes.
  Buffer<NodeId> run() && {
    for (NodeId start = 0; start < links_.nodes(); ++start) {
      if (marks_[start] == 0) enter(start);
      while (!path_.empty()) advance();
    }
    return std::move(marks_);
  }

 private:
  struct Visit {
    NodeId node;
    NodeId index;
    NodeId links_done;
  };

  void enter(NodeId node) {
    marks_[node] = ++open_nodes_;
    path_.push_back({node, open_nodes_, 0});
  }

  // A link that is entered stays to be done, so that its target's mark is seen on the way back.
  void advance() {
    Visit& visit = path_.back();
    const std::span<const NodeId> targets = links_.targets(visit.node);
    NodeId& lowest = marks_[visit.node];
    for (; visit.links_done < targets.size(); ++visit.links_done) {
      const NodeId target = targets[visit.links_done];
      if (marks_[target] == 0) return enter(target);
      lowest = std::min(lowest, marks_[target]);
    }
    waiting_.push_back(visit.node);
    if (lowest == visit.index) close_component(visit.index);
    path_.pop_back();
  }

  void close_component(NodeId root_index) {
    for (; open_nodes_ >= root_index; --open_nodes_) {
      marks_[waiting_.back()] = next_component_;
      waiting_.pop_back();
    }
    --next_component_;
  }

  const LinkTable& links_;
  Buffer<NodeId> marks_;
  Buffer<Visit> path_;
  Buffer<NodeId> waiting_;  // left by the search, and not yet in a component
  NodeId open_nodes_ = 0;
  NodeId next_component_;
};

}  // namespace

Buffer<NodeId> find_traps(const LinkTable& links) {
  Buffer<NodeId> components = ComponentSearch(links).run();
  const bool is_one_component = std::ranges::count(components, links.nodes()) == links.nodes();
  std::vector<bool> is_trap(std::size_t{links.nodes()} + 1, !is_one_component);
  for (NodeId node = 0; node < links.nodes(); ++node) {
    const NodeId own = components[node];
    const auto leaves = [&](NodeId target) { return components[target] != own; };
    if (is_trap[own] && (links.is_dead_end(node) || std::ranges::any_of(links.targets(node), leaves)))
      is_trap[own] = false;
  }
  Buffer<NodeId> numbers(is_trap.size(), kNoTrap);
  NodeId traps = 0;
  for (NodeId& component : components) {
    if (is_trap[component] && numbers[component] == kNoTrap) numbers[component] = traps++;
    component = numbers[component];
  }
  return components;
}

}  // namespace pr_gpu
