// Misreadings of a table that only the whole graph can show. Each throws Error.
#pragma once

#include <cstddef>
#include <string>

#include "io/reading.h"

namespace pr_gpu {

// With fewer rows, one sign may be a coincidence.
inline constexpr std::size_t kBeyondChance = 20;

// No source has a second row, or is a target.
void refuse_row_numbers(const Collected& collected, const Reading& reading, const std::string& first_row);

// No source has a second row, and a target is nodes with commas between them.
void refuse_listed_nodes(const Collected& collected, const Reading& reading);

// The first row counts the nodes or the rows after it.
void refuse_count_line(const Collected& collected, const Reading& reading, const std::string& line);

}  // namespace pr_gpu
