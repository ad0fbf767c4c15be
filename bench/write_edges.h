#pragma once

#include <string>

#include "generate.h"

namespace pr_gpu::bench {

enum class Spelling { kNumbers, kSparse, kUrls };

// As an edge list with tabs. It holds only a bit and a half for each number.
void write_edges(const Formula& formula, Spelling spelling, const std::string& path);

}  // namespace pr_gpu::bench
