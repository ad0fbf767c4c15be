// The rows of a file of seeds or of queries.
#pragma once

#include <string>
#include <vector>

#include "pr_gpu/vectors.h"

namespace pr_gpu {

struct SeedRow {
  std::string query;
  Seed seed;  // with its weight as the file has it
};

// Throws Error, with its line, for a row that names no node or may name two.
std::vector<SeedRow> seed_rows(const SeedFile& file, const LabelTable& labels, bool has_queries);

}  // namespace pr_gpu
