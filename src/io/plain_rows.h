// The fast path for what large edge lists hold: rows of two plain numbers or words, and perhaps further
// numbers.
#pragma once

#include <cstdint>
#include <string_view>

#include "graph/collector.h"
#include "io/dialect.h"

namespace pr_gpu {

// Takes such rows from the start of `text`, which is the rest of a Chunk, and returns how many. It gives the
// edges that the general path would, and stops at any row that it is not sure of.
std::uint64_t take_plain_rows(std::string_view& text, const Dialect& dialect, EdgeBatch& batch);

}  // namespace pr_gpu
