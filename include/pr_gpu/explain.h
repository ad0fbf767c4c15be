// Why the ranks are what they are, and where rank drains away. All of it takes time linear in the graph.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "pr_gpu/solve.h"

namespace pr_gpu {

class LinkTable;
struct SeedFile;

// Each node is in one group.
struct Groups {
  Labels names;
  Buffer<NodeId> of_node;
};

enum class GroupBy { kHost, kFolder };

// From labels that are URLs or paths. A folder is the first below the one that all labels share.
Groups groups_by(GroupBy rule, const Labels& labels);
// By host if the labels are URLs on several, else by folder if there are several, else none.
Groups evident_groups(const Labels& labels);

struct ListedGroups {
  Groups groups;
  NodeId unlisted_nodes = 0;          // they form the group "(no group)"
  std::vector<std::string> warnings;  // of rows without a node, and of groups that look like one
};

// From rows of a label and its group. Throws Error for a file that is unclear, or that names no node.
ListedGroups groups_in(const SeedFile& file, const Labels& labels);

struct Holding {
  NodeId node;
  double rank;
};

// Here and below, a list has the `top` largest of what is counted beside it, in falling order.
struct NodeSet {
  NodeId count = 0;
  double rank = 0;
  std::vector<Holding> largest;
};

// A strong component with links and no way out, other than the whole graph.
struct Trap {
  NodeId nodes;
  double rank;
  NodeId leader;  // its highest node
};

// A site without dead ends is usually one trap and a few pages that lead into it. That is no fault to point
// at.
inline bool is_body_of_graph(NodeId trap_nodes, NodeId nodes) { return trap_nodes > 0.9 * nodes; }

struct Traps {
  NodeId count = 0;
  NodeId nodes = 0;
  double rank = 0;
  std::vector<Trap> largest;
};

struct Drains {
  NodeSet dead_ends;
  NodeSet without_in_links;
  Traps traps;
};

// Flows are in rank a step. The four that arrive add up to the rank.
struct GroupShare {
  NodeId group;
  NodeId nodes = 0;
  double rank = 0;
  double from_jumps = 0;
  double from_dead_ends = 0;
  double from_itself = 0;
  double from_others = 0;
  double to_others = 0;
};

// Along the links from one group to another.
struct Flow {
  NodeId from;
  NodeId to;
  double rank;
};

struct GroupFlows {
  NodeId groups = 0;
  std::vector<GroupShare> shares;
  EdgeIndex linked_pairs = 0;
  std::vector<Flow> flows;
};

// What one more power step would bring a node.
struct Origin {
  NodeId node;
  double rank = 0;
  double from_jumps = 0;
  double from_dead_ends = 0;
  NodeId in_links = 0;
  std::vector<Holding> largest{};  // each source, and what its link brings
  double from_other_links = 0;
  double unsettled = 0;  // the rank less all those; at most Δ
};

// The ranks that it takes are those of Graph::solve() with the same edges and `model`.
class Explainer {
 public:
  explicit Explainer(EdgeList edges);
  ~Explainer();

  const LinkTable& links() const { return *links_; }
  // The nodes of the trap that it is in, or 0.
  NodeId trap_size(NodeId node) const;

  Drains drains(std::span<const double> ranks, std::size_t top) const;
  GroupFlows flows(const Groups& groups, std::span<const double> ranks, const SolveOptions& model,
                   std::size_t top) const;
  // Of distinct nodes, in one pass over the edges.
  std::vector<Origin> origins(std::span<const NodeId> nodes, std::span<const double> ranks,
                              const SolveOptions& model, std::size_t top) const;

 private:
  std::unique_ptr<const LinkTable> links_;
  Buffer<NodeId> trap_of_;
  Buffer<NodeId> trap_sizes_;
  std::vector<bool> has_in_link_;
};

}  // namespace pr_gpu
