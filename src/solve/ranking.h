// Putting a result in the order of its output.
#pragma once

#include "backend/backend.h"
#include "graph/row_merger.h"

namespace pr_gpu {

// `leaders` are as Backend::leaders() gives them, for `top` and the excluded nodes together.
Ranking ranking_of(Ranking leaders, const Labels& labels, std::size_t top, const Selection& selection);

// Of ranks by node. Without labels, bit-equal ranks are in the order of their nodes.
Ranking highest_of(std::span<const double> ranks, const Labels* labels, std::size_t top,
                   const Selection& selection);

// For labels that are on disk or in several processes: each piece is ranked by itself, and the pieces are
// merged. The result's nodes count from `first`.
Ranking rank_piece(const VectorReader& ranks, NodeId first, const Labels& piece, std::size_t top,
                   const Selection& selection);

class RankMerger {
 public:
  void add(const Ranking& ranking, const Labels& labels);
  void merge(std::size_t top, const RankSink& sink) const;

 private:
  RowMerger rows_;
};

}  // namespace pr_gpu
