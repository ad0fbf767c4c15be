// Files that would parse as an edge list, and give the wrong graph.
#pragma once

#include <span>
#include <string_view>

#include "io/reading.h"
#include "io/table/dialect.h"

namespace pr_gpu {

// Throws BadLine if the first rows show an adjacency list, arrows, or the ends in other columns. What only
// the whole graph can show, a line of counts or a column of row numbers, it leaves to the reading's check.
void refuse_lookalikes(std::span<const std::string_view> sample, const Dialect& dialect, Reading& reading);

// Throws BadLine for a target such as "2,3,4" among numbers.
void refuse_listed_numbers(std::string_view line, const Field& target);

}  // namespace pr_gpu
