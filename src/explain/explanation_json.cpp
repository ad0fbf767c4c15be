#include "explain/explanation.h"
#include "explain/json_rows.h"

namespace pr_gpu {
namespace {

OrderedJson holdings_json(const std::vector<Holding>& holdings, const Labels& labels) {
  return json_rows(holdings, [&](const Holding& holding) {
    return OrderedJson{{"label", labels[holding.node]}, {"rank", holding.rank}};
  });
}

OrderedJson node_set_json(const NodeSet& set, const Labels& labels) {
  return {{"count", set.count}, {"rank", set.rank}, {"largest", holdings_json(set.largest, labels)}};
}

OrderedJson traps_json(const Traps& traps, const Labels& labels) {
  const auto describe = [&](const Trap& trap) {
    return OrderedJson{{"nodes", trap.nodes}, {"rank", trap.rank}, {"highest", labels[trap.leader]}};
  };
  return {{"count", traps.count},
          {"nodes", traps.nodes},
          {"rank", traps.rank},
          {"largest", json_rows(traps.largest, describe)}};
}

void add_groups(const GroupFlows& flows, const Labels& names, OrderedJson& json) {
  const auto describe_share = [&](const GroupShare& share) {
    return OrderedJson{{"name", names[share.group]},
                       {"nodes", share.nodes},
                       {"rank", share.rank},
                       {"from_jumps", share.from_jumps},
                       {"from_dead_ends", share.from_dead_ends},
                       {"from_itself", share.from_itself},
                       {"from_others", share.from_others},
                       {"to_others", share.to_others}};
  };
  const auto describe_flow = [&](const Flow& flow) {
    return OrderedJson{{"from", names[flow.from]}, {"to", names[flow.to]}, {"rank", flow.rank}};
  };
  json["groups"] = {{"count", flows.groups}, {"largest", json_rows(flows.shares, describe_share)}};
  json["flows"] = {{"count", flows.linked_pairs}, {"largest", json_rows(flows.flows, describe_flow)}};
}

OrderedJson origin_json(const Origin& origin, const Labels& labels) {
  return {{"label", labels[origin.node]},
          {"rank", origin.rank},
          {"in_links", origin.in_links},
          {"from_jumps", origin.from_jumps},
          {"from_dead_ends", origin.from_dead_ends},
          {"from_links", holdings_json(origin.largest, labels)},
          {"from_other_links", origin.from_other_links},
          {"unsettled", origin.unsettled}};
}

}  // namespace

std::string explanation_json(const Explanation& explanation) {
  const Labels& labels = explanation.labels;
  const Solution& solution = explanation.solution;
  OrderedJson json = {
      {"nodes", explanation.size.nodes},
      {"edges", explanation.size.edges},
      {"beta", explanation.beta},
      {"converged", solution.converged},
      {"rank_sum", solution.last.rank_sum},
      {"error_bound", solution.error_bound ? OrderedJson(*solution.error_bound) : OrderedJson()},
      {"dead_ends", node_set_json(explanation.drains.dead_ends, labels)},
      {"without_in_links", node_set_json(explanation.drains.without_in_links, labels)},
      {"traps", traps_json(explanation.drains.traps, labels)},
  };
  if (explanation.flows.groups > 0) add_groups(explanation.flows, explanation.group_names, json);
  for (const Origin& origin : explanation.origins) json["origins"].push_back(origin_json(origin, labels));
  return json_text(json, 2) + '\n';
}

}  // namespace pr_gpu
