// Only the nodes that may share a name are brought into memory.
#include <algorithm>

#include "graph/naming.h"
#include "support/limits.h"

namespace pr_gpu {
namespace {

constexpr std::uint64_t kBytesPerNamesake = 250;

// Empty for a node without one.
StoredLabels names_by_node(const StoredLabels& ids, const RowMerger& names) {
  StoredLabels given = StoredLabels::scratch();
  LabelAppender appender(given);
  std::uint64_t next = 0;
  std::string last;
  names.merge([&](const RowMerger::Row& row) {
    if (row.item.node < next && row.label != last) refuse_two_names(ids[row.item.node], last, row.label);
    for (; next <= row.item.node; ++next) appender.push_back(next == row.item.node ? row.label : "");
    last = row.label;
    return true;
  });
  for (; next < ids.size(); ++next) appender.push_back({});
  appender.flush();
  return given;
}

struct Renamed {
  Buffer<NodeId> nodes;  // ascending
  Labels names;
};

// Writes the labels, and sorts the nodes by their hashes.
void write_named(const StoredLabels& ids, const StoredLabels& given, const Renamed& renamed,
                 StoredLabels& labels, RowMerger& by_hash) {
  const std::uint64_t bytes = StoredLabels::piece_bytes();
  LabelAppender appender(labels);
  std::size_t next = 0;
  for (std::uint64_t first = 0; first < ids.size();) {
    const Labels names = given.load(first, ids.size(), bytes);
    const Labels own = ids.load(first, first + names.size(), bytes);
    Buffer<KeyedNode> items(own.size());
    for (std::size_t i = 0; i < own.size(); ++i, ++first) {
      const bool is_renamed = next < renamed.nodes.size() && renamed.nodes[next] == first;
      const std::string_view label = is_renamed         ? renamed.names[next++]
                                     : names[i].empty() ? own[i]
                                                        : names[i];
      appender.push_back(label);
      items[i] = {std::hash<std::string_view>()(label), static_cast<NodeId>(first)};
    }
    sort_by_key(items);
    by_hash.add_run(items.size(), [&](std::size_t i) { return RowMerger::Row{items[i], {}}; });
  }
  appender.flush();
}

// Returns whether there were new ones.
bool add_suspects(const RowMerger& by_hash, Buffer<NodeId>& nodes) {
  const std::size_t before = nodes.size();
  std::optional<KeyedNode> last;
  by_hash.merge([&](const RowMerger::Row& row) {
    if (last && last->key == row.item.key) nodes.insert(nodes.end(), {last->node, row.item.node});
    last = row.item;
    return true;
  });
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  return nodes.size() > before;
}

}  // namespace

void add_names(std::span<const NamedNodes> named, RowMerger& names) {
  Buffer<KeyedNode> items;
  Buffer<std::string_view> texts;
  for (const auto& [loops, given] : named) {
    for (std::size_t i = 0; i < given.size(); ++i) {
      if (given[i].empty()) continue;
      items.push_back({loops[i].source, static_cast<NodeId>(texts.size())});
      texts.push_back(given[i]);
    }
  }
  if (items.empty()) return;
  sort_by_key(items);
  names.add_run(items.size(), [&](std::size_t i) {
    return RowMerger::Row{{items[i].key, static_cast<NodeId>(items[i].key)}, texts[items[i].node]};
  });
}

StoredLabels with_names(const StoredLabels& ids, const RowMerger& names) {
  const StoredLabels given = names_by_node(ids, names);
  for (Renamed renamed;;) {
    StoredLabels labels = StoredLabels::scratch();
    RowMerger by_hash;
    write_named(ids, given, renamed, labels, by_hash);
    if (!add_suspects(by_hash, renamed.nodes)) return labels;
    const std::uint64_t mean_name = given.text.size() / (ids.size() + 1);
    require_memory("telling nodes of one name apart",
                   renamed.nodes.size() * (kBytesPerNamesake + 4 * mean_name));
    Labels their_ids;
    Buffer<Edge> loops;
    NamedNodes named;
    for (const NodeId node : renamed.nodes) {
      loops.push_back({static_cast<NodeId>(their_ids.size()), 0});
      their_ids.push_back(ids[node]);
      named.names.push_back(given[node]);
    }
    named.loops = loops;
    renamed.names = with_names(their_ids, {&named, 1});
  }
}

}  // namespace pr_gpu
