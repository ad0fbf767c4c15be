// Whether a graph is held in memory.
#pragma once

#include <cstdint>

#include "support/limits.h"

namespace pr_gpu {

struct GraphShape {
  std::uint64_t nodes = 0;
  std::uint64_t edges = 0;
  std::uint64_t label_bytes = 0;
  bool is_weighted = false;

  // At most, to read, build and solve it in memory.
  std::uint64_t bytes_in_memory() const {
    return edges * (is_weighted ? 36 : 13) + nodes * 128 + label_bytes * 3;
  }
  bool fits_in_memory() const { return bytes_in_memory() <= working_memory(); }

  // As a StoredGraph.
  std::uint64_t stored_bytes() const { return edges * (is_weighted ? 12 : 4) + nodes * 20 + label_bytes; }
};

}  // namespace pr_gpu
