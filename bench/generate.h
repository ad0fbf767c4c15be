// Seeded graphs of any size, each kind hard in its own way. A seed gives the same graph on any number of
// threads.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "pr_gpu/edges.h"

namespace pr_gpu::bench {

// `recipe` is KIND:EDGES, as in "rmat:1e8"; the graph has about that many. Returns nothing if it names no
// kind. A crawl is made of copies of `site`, or without one of a synthetic set of web sites.
std::optional<EdgeList> generate(std::string_view recipe, std::uint64_t seed, const EdgeList* site = nullptr);

}  // namespace pr_gpu::bench
