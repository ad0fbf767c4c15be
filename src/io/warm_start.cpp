#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/label_match.h"
#include "pr_gpu/error.h"
#include "pr_gpu/vectors.h"
#include "support/text.h"

namespace pr_gpu {

namespace {

constexpr double kUnset = -1;

// New nodes stay unset.
WarmStart match_ranks(const RankFile& file, const LabelTable& labels) {
  WarmStart start{Buffer<double>(labels.size(), kUnset)};
  const Buffer<NodeId> nodes = match_labels(file.labels, labels);
  for (std::size_t entry = 0; entry < nodes.size(); ++entry) {
    const auto refuse = [&](const std::string& problem) {
      throw Error(file.name + " gives " + excerpt(file.labels[entry]) + problem);
    };
    if (file.ranks[entry] < 0) refuse(" a negative rank; give a file as pr_gpu writes it");
    if (nodes[entry] == kNoNode) {
      ++start.vanished_nodes;
      continue;
    }
    if (start.ranks[nodes[entry]] != kUnset) refuse(" two ranks; keep one of them");
    start.ranks[nodes[entry]] = file.ranks[entry];
  }
  return start;
}

}  // namespace

Buffer<double> stored_start(const RankFile& file, const LabelTable& labels) {
  Buffer<double> ranks = match_ranks(file, labels).ranks;
  std::ranges::replace(ranks, kUnset, 0);
  return ranks;
}

WarmStart warm_start(const RankFile& file, const LabelTable& labels, Dangling dangling) {
  WarmStart start = match_ranks(file, labels);
  if (std::ranges::max(start.ranks) <= 0) {
    throw Error(file.name + " gives no rank to any node of the graph; its first label is " +
                excerpt(file.labels[0]) + ", and the graph's is " + excerpt(labels[0]));
  }
  start.new_nodes = std::ranges::count(start.ranks, kUnset);
  std::ranges::replace(start.ranks, kUnset, std::ranges::min(file.ranks));
  start.ranks = completed_start(std::move(start.ranks), dangling);
  return start;
}

Buffer<double> completed_start(Buffer<double> ranks, Dangling dangling) {
  double lowest = NAN;
  for (const double rank : ranks) lowest = std::fmin(lowest, rank);
  if (!(lowest >= 0))
    throw UsageError("the start must give a rank to some node of the graph, and none below 0");
  std::ranges::replace_if(
      ranks, [](double rank) { return std::isnan(rank); }, lowest);
  const bool stays = dangling == Dangling::kLeak && std::accumulate(ranks.begin(), ranks.end(), 0.0) <= 1;
  return stays ? std::move(ranks) : normalised(std::move(ranks));
}

}  // namespace pr_gpu
