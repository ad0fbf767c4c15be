#include "graph/naming.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <string>
#include <vector>

#include "graph/numbering.h"
#include "graph/sorting.h"
#include "pr_gpu/error.h"
#include "support/parallel.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

template <class KeyAt>
bool has_equal_neighbour(std::size_t i, std::size_t size, KeyAt key_at) {
  return (i > 0 && key_at(i - 1) == key_at(i)) || (i + 1 < size && key_at(i + 1) == key_at(i));
}

// The nodes whose name another has too.
std::vector<NodeId> namesakes(const Buffer<std::string_view>& names) {
  Buffer<KeyedNode> items(names.size());
  parallel_ranges(names.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node)
      items[node] = {std::hash<std::string_view>()(names[node]), static_cast<NodeId>(node)};
  });
  sort_by_key(items);
  std::vector<NodeId> suspects;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (has_equal_neighbour(i, items.size(), [&](std::size_t at) { return items[at].key; }))
      suspects.push_back(items[i].node);
  }
  std::ranges::sort(suspects, {}, [&](NodeId node) { return names[node]; });
  std::vector<NodeId> nodes;
  for (std::size_t i = 0; i < suspects.size(); ++i) {
    if (has_equal_neighbour(i, suspects.size(), [&](std::size_t at) { return names[suspects[at]]; }))
      nodes.push_back(suspects[i]);
  }
  return nodes;
}

}  // namespace

void refuse_two_names(std::string_view id, std::string_view one, std::string_view other) {
  throw Error(fmt::format("the node {} is named both {} and {}; keep one of them", excerpt(id), excerpt(one),
                          excerpt(other)));
}

Labels with_names(const Labels& ids, std::span<const NamedNodes> named) {
  Buffer<std::string_view> names(ids.size());
  std::vector<bool> has_name(ids.size());
  for (NodeId node = 0; node < ids.size(); ++node) names[node] = ids[node];
  for (const auto& [loops, given] : named) {
    for (std::size_t i = 0; i < given.size(); ++i) {
      const NodeId node = loops[i].source;
      if (given[i].empty()) continue;
      if (has_name[node] && names[node] != given[i]) refuse_two_names(ids[node], names[node], given[i]);
      names[node] = given[i];
      has_name[node] = true;
    }
  }

  std::deque<std::string> longer;
  for (std::vector<NodeId> nodes; !(nodes = namesakes(names)).empty();) {
    for (const NodeId node : nodes) {
      if (has_name[node]) {
        names[node] = longer.emplace_back(fmt::format("{} ({})", names[node], ids[node]));
      } else if (!whole_number(ids[node])) {
        throw Error(fmt::format(
            "{} is one node's name and another's id; if the edges use names, list only the names in --nodes",
            excerpt(ids[node])));
      }
    }
  }
  Labels labels;
  labels.starts.reserve(names.size() + 1);
  for (const std::string_view name : names) labels.push_back(name);
  return labels;
}

}  // namespace pr_gpu
