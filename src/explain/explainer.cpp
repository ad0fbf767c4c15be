// Each analysis is one pass in the order of the nodes, with compensated sums.
#include <algorithm>
#include <numeric>

#include "explain/arrivals.h"
#include "explain/largest.h"
#include "explain/traps.h"
#include "io/label_match.h"
#include "pr_gpu/error.h"
#include "pr_gpu/explain.h"
#include "support/arithmetic.h"

namespace pr_gpu {
namespace {

void require_ranks(std::span<const double> ranks, const LinkTable& links) {
  if (ranks.size() != links.nodes()) throw UsageError("there must be a rank for each node");
}

template <class Has>
NodeSet node_set(std::span<const double> ranks, std::size_t top, Has has) {
  NodeId count = 0;
  CarefulSum rank{};
  Largest<Holding> largest(top);
  for (NodeId node = 0; node < ranks.size(); ++node) {
    if (!has(node)) continue;
    ++count;
    rank.add(ranks[node]);
    largest.offer({node, ranks[node]});
  }
  return {count, rank.value(), largest.take()};
}

Traps sum_traps(std::span<const NodeId> trap_of, std::span<const double> ranks, std::size_t top) {
  struct Tally {
    NodeId nodes;
    NodeId leader;
    CarefulSum rank;
  };
  Buffer<Tally> tallies;
  for (NodeId node = 0; node < ranks.size(); ++node) {
    if (trap_of[node] == kNoTrap) continue;
    if (trap_of[node] == tallies.size()) tallies.push_back({0, node, {}});
    Tally& tally = tallies[trap_of[node]];
    ++tally.nodes;
    tally.rank.add(ranks[node]);
    if (ranks[node] > ranks[tally.leader]) tally.leader = node;
  }
  NodeId nodes = 0;
  CarefulSum rank{};
  Largest<Trap> largest(top);
  for (const Tally& tally : tallies) {
    nodes += tally.nodes;
    rank.add(tally.rank);
    largest.offer({tally.nodes, tally.rank.value(), tally.leader});
  }
  return {static_cast<NodeId>(tallies.size()), nodes, rank.value(), largest.take()};
}

// The nodes of each group, which lie side by side.
class Members {
 public:
  explicit Members(const Groups& groups)
      : starts_(groups.names.size() + 2, 0), nodes_(groups.of_node.size()) {
    for (const NodeId group : groups.of_node) ++starts_[std::size_t{group} + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (NodeId node = 0; node < nodes_.size(); ++node) nodes_[starts_[groups.of_node[node] + 1]++] = node;
  }

  std::span<const NodeId> of(NodeId group) const {
    return std::span(nodes_).subspan(starts_[group], starts_[group + 1] - starts_[group]);
  }

 private:
  Buffer<NodeId> starts_;
  Buffer<NodeId> nodes_;
};

// One row of the matrix of flows. Emptying it takes as long as it has entries, however many groups there are.
class FlowRow {
 public:
  explicit FlowRow(NodeId groups) : sums_(groups, CarefulSum{}), is_reached_(groups) {}

  void add(NodeId group, double rank) {
    if (!is_reached_[group]) reached_.push_back(group);
    is_reached_[group] = true;
    sums_[group].add(rank);
  }

  template <class Take>
  void drain(Take take) {
    for (const NodeId group : reached_) {
      take(group, sums_[group].value());
      sums_[group] = {};
      is_reached_[group] = false;
    }
    reached_.clear();
  }

 private:
  Buffer<CarefulSum> sums_;
  std::vector<bool> is_reached_;
  Buffer<NodeId> reached_;
};

template <class Term>
double sum_over(std::span<const NodeId> nodes, Term term) {
  CarefulSum sum{};
  for (const NodeId node : nodes) sum.add(term(node));
  return sum.value();
}

}  // namespace

Explainer::Explainer(EdgeList edges)
    : links_(std::make_unique<LinkTable>(std::move(edges))),
      trap_of_(find_traps(*links_)),
      has_in_link_(links_->nodes()) {
  for (NodeId node = 0; node < links_->nodes(); ++node) {
    for (const NodeId target : links_->targets(node)) has_in_link_[target] = true;
    if (trap_of_[node] == trap_sizes_.size()) trap_sizes_.push_back(0);
    if (trap_of_[node] != kNoTrap) ++trap_sizes_[trap_of_[node]];
  }
}

Explainer::~Explainer() = default;

NodeId Explainer::trap_size(NodeId node) const {
  return trap_of_[node] == kNoTrap ? 0 : trap_sizes_[trap_of_[node]];
}

Drains Explainer::drains(std::span<const double> ranks, std::size_t top) const {
  require_ranks(ranks, *links_);
  return {node_set(ranks, top, [&](NodeId node) { return links_->is_dead_end(node); }),
          node_set(ranks, top, [&](NodeId node) { return !has_in_link_[node]; }),
          sum_traps(trap_of_, ranks, top)};
}

GroupFlows Explainer::flows(const Groups& groups, std::span<const double> ranks, const SolveOptions& model,
                            std::size_t top) const {
  require_ranks(ranks, *links_);
  const auto count = static_cast<NodeId>(groups.names.size());
  if (groups.of_node.size() != ranks.size() || std::ranges::max(groups.of_node) >= count)
    throw UsageError("each node must be in a group that has a name");
  const Members members(groups);
  FlowRow row(count);
  Buffer<CarefulSum> from_others(count, CarefulSum{});
  Largest<GroupShare> shares(top);
  Largest<Flow> flows(top);
  EdgeIndex pairs = 0;
  for (NodeId group = 0; group < count; ++group) {
    const std::span<const NodeId> nodes = members.of(group);
    for (const NodeId node : nodes) {
      links_->split(node, model.beta * ranks[node],
                    [&](NodeId target, double part) { row.add(groups.of_node[target], part); });
    }
    GroupShare share{group, static_cast<NodeId>(nodes.size()),
                     sum_over(nodes, [&](NodeId node) { return ranks[node]; })};
    row.drain([&](NodeId to, double rank) {
      (to == group ? share.from_itself : share.to_others) += rank;
      if (to == group) return;
      from_others[to].add(rank);
      flows.offer({group, to, rank});
      ++pairs;
    });
    shares.offer(share);
  }

  GroupFlows result{count, shares.take(), pairs, flows.take()};
  const Arrivals arrivals(*links_, ranks, model);
  for (GroupShare& share : result.shares) {
    const std::span<const NodeId> nodes = members.of(share.group);
    share.from_jumps = sum_over(nodes, [&](NodeId node) { return arrivals.from_jumps(node); });
    share.from_dead_ends = sum_over(nodes, [&](NodeId node) { return arrivals.from_dead_ends(node); });
    share.from_others = from_others[share.group].value();
  }
  return result;
}

std::vector<Origin> Explainer::origins(std::span<const NodeId> nodes, std::span<const double> ranks,
                                       const SolveOptions& model, std::size_t top) const {
  require_ranks(ranks, *links_);
  if (nodes.empty()) return {};
  const Arrivals arrivals(*links_, ranks, model);
  std::vector<Origin> origins;
  Buffer<NodeId> place_of(ranks.size(), kNoNode);
  for (const NodeId node : nodes) {
    if (node >= ranks.size() || place_of[node] != kNoNode)
      throw UsageError("the nodes to explain must be distinct nodes of the graph");
    place_of[node] = static_cast<NodeId>(origins.size());
    origins.push_back({node, ranks[node], arrivals.from_jumps(node), arrivals.from_dead_ends(node)});
  }

  std::vector<CarefulSum> from_links(nodes.size());
  std::vector<Largest<Holding>> largest(nodes.size(), Largest<Holding>(top));
  for (NodeId source = 0; source < ranks.size(); ++source) {
    links_->split(source, model.beta * ranks[source], [&](NodeId target, double part) {
      const NodeId place = place_of[target];
      if (place == kNoNode) return;
      ++origins[place].in_links;
      from_links[place].add(part);
      largest[place].offer({source, part});
    });
  }

  for (std::size_t place = 0; place < origins.size(); ++place) {
    Origin& origin = origins[place];
    origin.unsettled = origin.rank - origin.from_jumps - origin.from_dead_ends - from_links[place].value();
    origin.largest = largest[place].take();
    for (const Holding& link : origin.largest) from_links[place].add(-link.rank);
    if (origin.largest.size() < origin.in_links)
      origin.from_other_links = std::max(from_links[place].value(), 0.0);
  }
  return origins;
}

}  // namespace pr_gpu
