#include "io/label_match.h"

#include <atomic>
#include <string>
#include <vector>

#include "graph/dictionary.h"
#include "io/label_spelling.h"
#include "support/parallel.h"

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

}  // namespace pr_gpu
