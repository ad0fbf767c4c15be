// Telling a table's header from its first edge.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "io/fields.h"

namespace pr_gpu {

struct Header {
  std::size_t row;  // within the sample; those before it are titles
  std::size_t width;
  std::size_t source_column = 0;
  std::size_t target_column = 1;
};

// Whether it has fields such as "source" and "target".
bool names_both_ends(const Row& row);

// A header names both ends, or is the only text above a good many numbers. Throws BadLine for a row that
// could be an edge as well.
std::optional<Header> find_header(std::span<const std::string_view> sample, Separator separator);

}  // namespace pr_gpu
