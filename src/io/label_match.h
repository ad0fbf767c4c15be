// Finding the nodes that a user's file names.
#pragma once

#include "pr_gpu/label_table.h"

namespace pr_gpu {

inline constexpr NodeId kNoNode = kMaxNodes + 1;

// For each wanted label, as TSV spells it, its node or kNoNode. Its memory grows with the wanted ones only.
Buffer<NodeId> match_labels(const Labels& wanted, const LabelTable& labels);

// The nodes whose labels were typed after `option`, each once and in that order. Throws Error for one that is
// none.
std::vector<NodeId> typed_nodes(std::string_view option, std::span<const std::string> typed,
                                const LabelTable& labels);

}  // namespace pr_gpu
