#include "generate.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "graph/numbering.h"
#include "pr_gpu/error.h"
#include "support/parallel.h"
#include "support/random.h"
#include "support/text.h"

namespace pr_gpu::bench {
namespace {

template <class Make>
Formula from_formula(std::uint64_t numbers, EdgeIndex count, std::uint64_t seed, Make make) {
  check_node_count(numbers);
  return {numbers, count, [=](EdgeIndex index, std::span<Edge> edges) {
            for (Edge& edge : edges) {
              Random random(seed, index);
              edge = make(index++, random);
            }
          }};
}

// Sites of 20 to 20,000 pages in crawl order. Pages link to their site's menu, to their section and to their
// neighbours; a quarter were not fetched, and one site in five links to no other.
Buffer<Edge> synthetic_sites(NodeId pages, std::uint64_t seed) {
  Buffer<Edge> edges;
  Random random(seed, UINT64_MAX);
  for (NodeId home = 0, size = 0; home < pages; home += size) {
    size = std::min(pages - home, static_cast<NodeId>(20 * std::pow(1000.0, random.fraction())));
    const NodeId menu = 1 + random.below(std::min(size, 6U));
    const NodeId section = 4 + random.below(60);
    const bool closed = random.below(5) == 0;
    for (NodeId page = 0; page < size; ++page) {
      if (page >= menu && !closed && random.below(10) < 3) continue;
      const auto link = [&](NodeId to) { edges.push_back({home + page, home + to % size}); };
      for (NodeId item = 0; item < menu; ++item) link(item);
      for (NodeId item = 0; item < 3; ++item) link(page - page % section + item);
      for (NodeId next = random.below(8) + 2; next > 0; --next) link(page + next);
      if (random.below(2) == 0) link(random.below(size));
      if (!closed && random.below(4) == 0) edges.push_back({home + page, random.below(pages)});
    }
  }
  return edges;
}

// Copies of one graph, with 3% of the edges led into another copy.
Formula crawl(EdgeIndex count, std::uint64_t seed, const EdgeList* site) {
  const NodeId nodes =
      site != nullptr ? site->nodes : static_cast<NodeId>(std::min<EdgeIndex>(count / 10, 300'000));
  const Buffer<Edge> original =
      site != nullptr ? std::move(site->copy().storage[0]) : synthetic_sites(nodes, seed);
  const std::uint64_t copies = std::max<std::uint64_t>((count + original.size() / 2) / original.size(), 1);
  return from_formula(copies * nodes, copies * original.size(), seed, [=](EdgeIndex index, Random& random) {
    const auto copy = static_cast<NodeId>(index / original.size());
    const Edge edge = original[index % original.size()];
    const NodeId target_copy = random.below(100) < 3 ? random.below(copies) : copy;
    return Edge{copy * nodes + edge.source, target_copy * nodes + edge.target};
  });
}

// The Graph 500 parameters (0.57, 0.19, 0.19, 0.05; 16 edges a number), with the numbers shuffled.
Formula rmat(EdgeIndex count, std::uint64_t seed) {
  const auto scale = static_cast<int>(std::lround(std::log2(static_cast<double>(count) / 16)));
  const std::uint64_t numbers = std::uint64_t{1} << scale;
  const auto shuffle = [=](std::uint64_t number) {
    for (int round = 0; round < 3; ++round) {
      number = (number * 0x9E3779B1 + seed + 1) & (numbers - 1);
      number ^= number >> (scale / 2 + 1);
    }
    return static_cast<NodeId>(number);
  };
  return from_formula(numbers, count, seed, [=](EdgeIndex, Random& random) {
    std::uint64_t source = 0;
    std::uint64_t target = 0;
    std::uint64_t bits = 0;
    for (int level = 0; level < scale; ++level, bits >>= 16) {
      if (level % 4 == 0) bits = random.bits();
      const std::uint64_t percent = (bits & 0xFFFF) * 100 >> 16;
      source = 2 * source + (percent >= 76 ? 1 : 0);
      target = 2 * target + ((percent - 57 < 19) | (percent >= 95) ? 1 : 0);
    }
    return Edge{shuffle(source), shuffle(target)};
  });
}

// Each of `sources` nodes, spread evenly, links to any nodes.
Formula uniform(EdgeIndex count, std::uint64_t sources, std::uint64_t spacing, std::uint64_t seed) {
  return from_formula(sources * spacing, count, seed, [=](EdgeIndex, Random& random) {
    return Edge{static_cast<NodeId>(random.below(sources) * spacing), random.below(sources * spacing)};
  });
}

// A square grid with links both ways.
Formula grid(EdgeIndex count) {
  const auto side = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(count) / 4)) + 1;
  return from_formula(side * side, 4 * side * (side - 1), 0, [=](EdgeIndex index, Random&) {
    const std::uint64_t line = index / 4 / (side - 1);
    const std::uint64_t step = index / 4 % (side - 1);
    const bool across = index % 4 < 2;
    const auto near = static_cast<NodeId>(across ? line * side + step : index / 4);
    const auto far = static_cast<NodeId>(near + (across ? 1 : side));
    return index % 2 == 0 ? Edge{near, far} : Edge{far, near};
  });
}

// Every leaf links to the hub, which is a dead end.
Formula star(EdgeIndex leaves) {
  return from_formula(leaves + 1, leaves, 0, [](EdgeIndex index, Random&) {
    return Edge{static_cast<NodeId>(index + 1), 0};
  });
}

}  // namespace

std::optional<Formula> formula_of(std::string_view recipe, std::uint64_t seed, const EdgeList* site) {
  const std::size_t colon = recipe.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const std::string_view kind = recipe.substr(0, colon);
  const auto count = [&] {
    const double edges = parse_number<double>(recipe.substr(colon + 1)).value_or(0);
    if (edges >= 100 && edges <= 1e12) return static_cast<EdgeIndex>(edges);
    throw UsageError(excerpt(recipe) + " must end in a number of edges from 100 to 1e12");
  };
  if (kind == "crawl") return crawl(count(), seed, site);
  if (kind == "rmat") return rmat(count(), seed);
  if (kind == "uniform") return uniform(count(), count() / 16, 1, seed);
  if (kind == "dead-ends") return uniform(count(), count() / 40, 10, seed);
  if (kind == "dense") return uniform(count(), count() / 4096 + 1, 1, seed);
  if (kind == "grid") return grid(count());
  if (kind == "star") return star(count());
  return std::nullopt;
}

Formula formula_of_edges(const EdgeList& edges) {
  return from_formula(
      edges.nodes, edges.size(), 0,
      [all = std::move(edges.copy().storage[0])](EdgeIndex index, Random&) { return all[index]; });
}

std::optional<EdgeList> generate(std::string_view recipe, std::uint64_t seed, const EdgeList* site) {
  const std::optional<Formula> formula = formula_of(recipe, seed, site);
  if (!formula) return std::nullopt;
  Buffer<Edge> edges(formula->count);
  parallel_ranges(edges.size(), [&](std::size_t begin, std::size_t end) {
    formula->fill(begin, std::span(edges).subspan(begin, end - begin));
  });
  EdgeList list(0, std::move(edges));
  number_by_value(list, static_cast<std::uint32_t>(formula->numbers - 1));
  return list;
}

}  // namespace pr_gpu::bench
