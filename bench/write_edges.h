#pragma once

#include <string>

#include "pr_gpu/edges.h"

namespace pr_gpu::bench {

enum class Spelling { kNumbers, kSparse, kUrls };

// As an edge list with tabs.
void write_edges(EdgeList edges, Spelling spelling, const std::string& path);

}  // namespace pr_gpu::bench
