#include "solve/ranking.h"

#include <algorithm>

#include "support/limits.h"

namespace pr_gpu {
namespace {

void leave_out(const Selection& selection, Ranking& ranking) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < ranking.nodes.size() && (ranking.ranks[i] > 0 || !selection.without_zeros);
       ++i) {
    if (std::ranges::binary_search(selection.excluded, ranking.nodes[i], {}, &Seed::node)) continue;
    ranking.nodes[kept] = ranking.nodes[i];
    ranking.ranks[kept++] = ranking.ranks[i];
  }
  ranking.nodes.resize(kept);
  ranking.ranks.resize(kept);
}

}  // namespace

Ranking ranking_of(Ranking leaders, const Labels& labels, std::size_t top, const Selection& selection) {
  if (selection.without_zeros || !selection.excluded.empty()) leave_out(selection, leaders);
  Buffer<KeyedNode> items(leaders.nodes.size());
  parallel_ranges(items.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      leaders.ranks[i] *= selection.scale;
      items[i] = {rank_key(leaders.ranks[i]), leaders.nodes[i]};
    }
  });
  break_ties_by_label(items, [&](NodeId node) { return labels[node]; });
  const std::size_t kept = std::min(top, items.size());
  leaders.nodes.resize(kept);
  leaders.ranks.resize(kept);
  parallel_ranges(kept, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) leaders.nodes[i] = items[i].node;
  });
  return leaders;
}

Ranking highest_of(std::span<const double> ranks, const Labels* labels, std::size_t top,
                   const Selection& selection) {
  top = std::min(top, ranks.size());
  Ranking leaders = leaders_among(ranks, top + selection.excluded.size());
  if (labels != nullptr) return ranking_of(std::move(leaders), *labels, top, selection);
  leave_out(selection, leaders);
  for (auto tie = leaders.ranks.begin(); tie != leaders.ranks.end();) {
    const auto end = std::find_if(tie, leaders.ranks.end(), [&](double rank) { return rank != *tie; });
    const auto nodes = leaders.nodes.begin() + (tie - leaders.ranks.begin());
    std::sort(nodes, nodes + (end - tie));
    tie = end;
  }
  leaders.nodes.resize(std::min(top, leaders.nodes.size()));
  leaders.ranks.resize(leaders.nodes.size());
  return leaders;
}

Ranking rank_piece(const VectorReader& ranks, NodeId first, const Labels& piece, std::size_t top,
                   const Selection& selection) {
  Query excluded;
  for (const Seed& seed : selection.excluded) {
    if (seed.node >= first && seed.node - first < piece.size()) excluded.push_back({seed.node - first, 0});
  }
  return highest_of(ranks(first, piece.size()), &piece, top,
                    {selection.scale, selection.without_zeros, excluded});
}

void RankMerger::add(const Ranking& ranking, const Labels& labels) {
  rows_.add_run(ranking.nodes.size(), [&](std::size_t i) {
    return RowMerger::Row{{rank_key(ranking.ranks[i]), 0}, labels[ranking.nodes[i]]};
  });
}

void RankMerger::merge(std::size_t top, const RankSink& sink) const {
  trim_memory();
  const std::uint64_t most_bytes = std::clamp<std::uint64_t>(memory_left() / 16, 1 << 16, 1 << 24);
  Ranking ranking;
  Labels names;
  std::size_t left = top;
  rows_.merge([&](const RowMerger::Row& row) {
    if (names.text.size() + 32 * names.size() >= most_bytes)
      sink(std::exchange(ranking, {}), std::exchange(names, {}));
    ranking.nodes.push_back(static_cast<NodeId>(names.size()));
    ranking.ranks.push_back(rank_of_key(row.item.key));
    names.push_back(row.label);
    return --left > 0;
  });
  sink(ranking, names);
}

}  // namespace pr_gpu
