// Giving nodes the names that a file has for their ids.
#pragma once

#include <span>

#include "graph/row_merger.h"

namespace pr_gpu {

struct NamedNodes {
  std::span<const Edge> loops;
  Labels names;  // of the first loops' nodes; empty for none
};

// Nodes that would share a name get their ids after it: "Paris (17)". Throws Error if an id has two names.
Labels with_names(const Labels& ids, std::span<const NamedNodes> named);

// The same on disk, for names that add_names() has collected.
void add_names(std::span<const NamedNodes> named, RowMerger& names);
StoredLabels with_names(const StoredLabels& ids, const RowMerger& names);

[[noreturn]] void refuse_two_names(std::string_view id, std::string_view one, std::string_view other);

}  // namespace pr_gpu
