#include "graph/numbering.h"

#include <utility>

#include "graph/value_set.h"
#include "pr_gpu/error.h"
#include "support/arithmetic.h"
#include "support/parallel.h"
#include "support/text.h"

namespace pr_gpu {

std::optional<std::uint64_t> whole_number(std::string_view label) {
  if (label.empty() || label.size() > 19 || (label.size() > 1 && label[0] == '0')) return std::nullopt;
  std::uint64_t value = 0;
  for (const char digit : label) {
    if (digit < '0' || digit > '9') return std::nullopt;
    value = 10 * value + (digit - '0');
  }
  return value;
}

std::optional<NodeId> find_node(const LabelTable& labels, std::string_view label) {
  const std::pair wanted(numbering_key(label), label);
  const std::uint64_t node = first_where_not(0, labels.size(), [&](std::uint64_t index) {
    const std::string text = labels[index];
    return std::pair(numbering_key(text), std::string_view(text)) < wanted;
  });
  return node < labels.size() && labels[node] == label ? std::optional<NodeId>(node) : std::nullopt;
}

void check_node_count(std::uint64_t nodes) {
  if (nodes > kMaxNodes) throw Error("the graph has more than the limit of " + counted(kMaxNodes, "node"));
}

Labels number_by_value(EdgeList& edges, std::uint32_t largest) {
  return number_values(edges, largest).spell(0, std::uint64_t{largest} + 1);
}

ValueSet number_values(EdgeList& edges, std::uint32_t largest) {
  Replicas<Bitmap> seen = Bitmap::replicas(largest, edges.size());
  parallel_for(edges.runs.size(), [&](std::size_t run) {
    seen.local().insert<&Edge::source>(edges.runs[run]);
    seen.local().insert<&Edge::target>(edges.runs[run]);
  });
  ValueSet values(Bitmap::union_of(std::move(seen)));
  check_node_count(values.size());
  edges.nodes = static_cast<NodeId>(values.size());
  if (values.size() <= largest) {
    parallel_for(edges.runs.size(), [&](std::size_t run) { values.renumber(edges.runs[run]); });
  }
  return values;
}

}  // namespace pr_gpu
