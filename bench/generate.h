// Seeded graphs of any size, each kind hard in its own way. A seed gives the same graph on any number of
// threads.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "pr_gpu/edges.h"

namespace pr_gpu::bench {

// Edges between numbers, of which any can be made without the rest.
struct Formula {
  std::uint64_t numbers;
  EdgeIndex count;
  std::function<void(EdgeIndex first, std::span<Edge>)> fill;
};

// `recipe` is KIND:EDGES, as in "rmat:1e8"; the graph has about that many. Returns nothing if it names no
// kind. A crawl is made of copies of `site`, or without one of a synthetic set of web sites.
std::optional<Formula> formula_of(std::string_view recipe, std::uint64_t seed,
                                  const EdgeList* site = nullptr);
Formula formula_of_edges(const EdgeList& edges);

// As in a file, a number that no edge has is not a node.
std::optional<EdgeList> generate(std::string_view recipe, std::uint64_t seed, const EdgeList* site = nullptr);

}  // namespace pr_gpu::bench
