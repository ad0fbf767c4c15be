// Putting a result in the order of its output.
#pragma once

#include "backend/backend.h"

namespace pr_gpu {

// `leaders` are as Backend::leaders() gives them, for `top` and the excluded nodes together.
Ranking ranking_of(Ranking leaders, const Labels& labels, std::size_t top, const Selection& selection);

// For labels on disk: each piece is ranked by itself, and the pieces are merged.
void rank_pieces(const Backend& backend, const LabelTable& labels, std::size_t top,
                 const Selection& selection, const RankSink& sink);

}  // namespace pr_gpu
