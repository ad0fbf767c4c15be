// Giving nodes the names that a file has for their ids.
#pragma once

#include <span>

#include "pr_gpu/edges.h"

namespace pr_gpu {

struct NamedNodes {
  std::span<const Edge> loops;
  Labels names;  // of the first loops' nodes; empty for none
};

// Nodes that would share a name get their ids after it: "Paris (17)". Throws Error if an id has two names.
Labels with_names(const Labels& ids, std::span<const NamedNodes> named);

}  // namespace pr_gpu
