// The fast path for what large tables hold: rows with all their columns, whose fields need no thought.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "graph/batches.h"
#include "io/table/dialect.h"

namespace pr_gpu {

struct TableBatch {
  EdgeBatch edges;
  std::uint64_t undirected_rows = 0;
  std::uint64_t opposites = 0;  // the edges that those added

  void add(std::string_view source, std::string_view target, std::string_view type,
           std::optional<double> weight);
};

// Takes such rows from the start of `text`, which is the rest of a Chunk, and returns how many. It gives the
// edges that the general path would, and stops at any row that it is not sure of.
std::uint64_t take_plain_rows(std::string_view& text, const Dialect& dialect, TableBatch& batch);

}  // namespace pr_gpu
