// Labels come last in their rows, so that the columns line up whatever they hold.
#include <fmt/format.h>

#include <cmath>

#include "explain/explanation.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

std::string percent(double share) {
  return share > 0 && share < 0.00005 ? "<0.01%" : fmt::format("{:.2f}%", 100 * share);
}

class ExplanationWriter {
 public:
  explicit ExplanationWriter(const Explanation& explanation) : of_(explanation) {}

  std::string text() && {
    line("{} and {}, at β = {}{}", counted(of_.size.nodes, "node"), counted(of_.size.edges, "link"), of_.beta,
         of_.solution.converged ? "" : "; the ranks have not converged");
    write("Dead ends (no links out)", of_.drains.dead_ends);
    write("Nodes without in-links", of_.drains.without_in_links);
    write(of_.drains.traps);
    if (of_.flows.groups > 0) write(of_.flows);
    for (const Origin& origin : of_.origins) write(origin);
    return std::move(text_);
  }

 private:
  template <class... Values>
  void line(fmt::format_string<Values...> format, Values&&... values) {
    text_ += fmt::format(format, std::forward<Values>(values)...) + '\n';
  }

  void rest(std::uint64_t count, std::size_t shown) {
    if (count > shown) line("  and {} more", fmt::group_digits(count - shown));
  }

  std::string label(NodeId node) const { return printable(of_.labels[node]); }
  std::string group_name(NodeId group) const { return printable(of_.group_names[group]); }
  std::string share_of(NodeId nodes) const { return percent(static_cast<double>(nodes) / of_.size.nodes); }

  void write(std::string_view title, const NodeSet& set) {
    if (set.count == 0) return line("\n{}: none", title);
    line("\n{}: {}, with {} of the nodes and {} of the rank", title, fmt::group_digits(set.count),
         share_of(set.count), percent(set.rank));
    line("  {:<14}  node", "rank");
    for (const Holding& node : set.largest) line("  {:.12f}  {}", node.rank, label(node.node));
    rest(set.count, set.largest.size());
  }

  void write(const Traps& traps) {
    constexpr std::string_view kTitle = "Traps (links, but no way out)";
    if (traps.count == 0) return line("\n{}: none", kTitle);
    line("\n{}: {}, with {} of the nodes and {} of the rank", kTitle, fmt::group_digits(traps.count),
         share_of(traps.nodes), percent(traps.rank));
    line("  {:<14}  {:>11}  highest node", "rank", "nodes");
    for (const Trap& trap : traps.largest)
      line("  {:.12f}  {:>11}  {}", trap.rank, fmt::group_digits(trap.nodes), label(trap.leader));
    rest(traps.count, traps.largest.size());
    if (is_body_of_graph(traps.largest[0].nodes, of_.size.nodes))
      line("  The first is the body of the graph, which is usual where there are no dead ends.");
  }

  void write(const GroupFlows& flows) {
    const auto row = [&](const auto&... cells) {
      line("  {:>11}  {:>7}  {:>7}  {:>7}  {:>7}  {}", cells...);
    };
    line("\nGroups: {}; in and out are the rank that links carry from and to other groups in a step",
         fmt::group_digits(flows.groups));
    row("nodes", "share", "rank", "in", "out", "group");
    for (const GroupShare& share : flows.shares) {
      row(fmt::group_digits(share.nodes), share_of(share.nodes), percent(share.rank),
          percent(share.from_others), percent(share.to_others), group_name(share.group));
    }
    rest(flows.groups, flows.shares.size());
    if (flows.linked_pairs == 0) return line("\nFlows between groups: none");
    line("\nFlows between groups: {}", fmt::group_digits(flows.linked_pairs));
    line("  {:<14}  from -> to", "rank a step");
    for (const Flow& flow : flows.flows)
      line("  {:.12f}  {} -> {}", flow.rank, group_name(flow.from), group_name(flow.to));
    rest(flows.linked_pairs, flows.flows.size());
  }

  void write(const Origin& origin) {
    const auto part = [&](double rank, const std::string& source) {
      line("{:16.12f}  {:>7}  {}", rank, percent(origin.rank > 0 ? rank / origin.rank : 0), source);
    };
    line("\nThe rank of {} is {:.12f}, and it has {}", label(origin.node), origin.rank,
         counted(origin.in_links, "in-link"));
    line("  {:<14}  {:>7}  from", "rank", "share");
    part(origin.from_jumps, "jumps");
    part(origin.from_dead_ends, "dead ends");
    for (const Holding& link : origin.largest) part(link.rank, "the link from " + label(link.node));
    if (origin.in_links > origin.largest.size())
      part(origin.from_other_links, counted(origin.in_links - origin.largest.size(), "other link"));
    if (std::abs(origin.unsettled) > SolveOptions().tolerance) part(origin.unsettled, "not yet settled");
  }

  const Explanation& of_;
  std::string text_;
};

}  // namespace

std::string explanation_text(const Explanation& explanation) { return ExplanationWriter(explanation).text(); }

}  // namespace pr_gpu
