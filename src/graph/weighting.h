// From weights as they were listed to those that the tuned backends store.
#pragma once

#include "pr_gpu/edges.h"

namespace pr_gpu {

// Throws UsageError for a weight that is missing, negative or not finite.
void check_weights(const EdgeList& edges);
[[noreturn]] void refuse_weights();

// Gives each edge the weight 1, so that repeats add up.
void count_repeats(EdgeList& edges);

// Adds repeats up, drops edges without weight, and scales each node's weights to average 1. An edge then
// carries its source's rank over its out-degree, times its weight. If all come to 1, the result has none.
EdgeList with_even_weights(EdgeList edges);

}  // namespace pr_gpu
