#include <algorithm>
#include <numeric>
#include <vector>

#include "graph/dictionary.h"
#include "pr_gpu/error.h"
#include "pr_gpu/ranks.h"
#include "solve/distance.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

// One file's entries, under ids that both files share.
class Side {
 public:
  Side(const RankFile& file, Dictionary& dictionary) : file_(file), ids_(dictionary.intern(file.labels)) {}

  // Renumbers the entries, so that nothing depends on which file came first.
  void spread(const Dictionary::Sorted& sorted) {
    rank_.assign(sorted.labels.size(), 0);
    present_.assign(sorted.labels.size(), false);
    for (std::size_t entry = 0; entry < ids_.size(); ++entry) {
      const NodeId node = ids_[entry] = sorted.node_of_id[ids_[entry]];
      if (present_[node]) {
        throw Error(file_.name + " has the label " + excerpt(file_.labels[entry]) +
                    " twice; keep one of them");
      }
      present_[node] = true;
      rank_[node] = file_.ranks[entry];
    }
  }

  std::span<const double> ranks() const { return rank_; }

  Comparison::Missing missing_from(const Side& other) const {
    Comparison::Missing missing;
    for (std::size_t entry = 0; entry < ids_.size(); ++entry) {
      if (!other.present_[ids_[entry]] && missing.count++ == 0) missing.example = file_.labels[entry];
    }
    return missing;
  }

  // The `top` highest, with ties broken as in the output, sorted by node.
  Buffer<NodeId> leaders(std::size_t top, const Labels& labels) const {
    Buffer<NodeId> nodes = ids_;
    if (top < nodes.size()) {
      std::ranges::nth_element(nodes, nodes.begin() + static_cast<std::ptrdiff_t>(top),
                               [&](NodeId a, NodeId b) {
                                 return rank_[a] != rank_[b] ? rank_[a] > rank_[b] : labels[a] < labels[b];
                               });
      nodes.resize(top);
    }
    std::ranges::sort(nodes);
    return nodes;
  }

 private:
  const RankFile& file_;
  Buffer<NodeId> ids_;   // by entry
  Buffer<double> rank_;  // by node
  std::vector<bool> present_;
};

}  // namespace

Comparison compare_ranks(const RankFile& first, const RankFile& second, std::size_t top) {
  Dictionary dictionary;
  Side a(first, dictionary);
  Side b(second, dictionary);
  const Dictionary::Sorted sorted = dictionary.take_sorted();
  a.spread(sorted);
  b.spread(sorted);

  Comparison comparison;
  comparison.from_first = b.missing_from(a);
  comparison.from_second = a.missing_from(b);
  comparison.shared = first.ranks.size() - comparison.from_second.count;
  const Distance distance = distance_between(a.ranks(), b.ranks());
  comparison.l1 = distance.l1;
  comparison.largest = distance.largest;
  comparison.largest_at = sorted.labels[distance.largest_at];

  comparison.top = std::min(top, std::max(first.ranks.size(), second.ranks.size()));
  const Buffer<NodeId> leaders = a.leaders(top, sorted.labels);
  comparison.top_overlap = std::ranges::count_if(
      b.leaders(top, sorted.labels), [&](NodeId node) { return std::ranges::binary_search(leaders, node); });
  return comparison;
}

}  // namespace pr_gpu
