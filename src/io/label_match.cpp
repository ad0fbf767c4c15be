#include "io/label_match.h"

#include <atomic>
#include <set>
#include <string>
#include <vector>

#include "graph/dictionary.h"
#include "io/label_spelling.h"
#include "pr_gpu/error.h"
#include "support/parallel.h"
#include "support/text.h"

namespace pr_gpu {

Buffer<NodeId> match_labels(const Labels& wanted, const LabelTable& labels) {
  Dictionary dictionary;
  Buffer<NodeId> ids = dictionary.intern(wanted);
  std::vector<std::atomic<NodeId>> node_of_id(wanted.size());
  for (std::atomic<NodeId>& node : node_of_id) node.store(kNoNode, std::memory_order_relaxed);
  labels.for_each_piece([&](NodeId first, const Labels& piece) {
    parallel_ranges(piece.size(), [&](std::size_t begin, std::size_t end) {
      std::string spelled;
      for (std::size_t i = begin; i < end; ++i) {
        spelled.clear();
        append_tsv_label(piece[i], spelled);
        const std::optional<NodeId> id = dictionary.find(spelled);
        if (!id) continue;
        // A tab and a backslash with a t are spelled alike, and scheduling may not choose between them.
        const auto node = static_cast<NodeId>(first + i);
        NodeId seen = kNoNode;
        while (node < seen && !node_of_id[*id].compare_exchange_weak(seen, node)) {
        }
      }
    });
  });
  for (NodeId& id : ids) id = node_of_id[id];
  return ids;
}

std::vector<NodeId> typed_nodes(std::string_view option, std::span<const std::string> typed,
                                const LabelTable& labels) {
  if (typed.empty()) return {};
  Labels wanted;
  for (const std::string& label : typed) {
    std::string spelled;
    append_tsv_label(label, spelled);
    wanted.push_back(spelled);
  }
  const Buffer<NodeId> found = match_labels(wanted, labels);
  std::vector<NodeId> nodes;
  std::set<NodeId> seen;
  for (std::size_t i = 0; i < typed.size(); ++i) {
    if (found[i] == kNoNode) {
      throw Error(excerpt(typed[i]) + " is not a node; give one label, such as " + excerpt(labels[0]) +
                  ", after each " + std::string(option));
    }
    if (seen.insert(found[i]).second) nodes.push_back(found[i]);
  }
  return nodes;
}

}  // namespace pr_gpu
