#include "queries.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "measure.h"
#include "pr_gpu/error.h"
#include "support/stopwatch.h"
#include "support/text.h"

namespace pr_gpu::bench {
namespace {

constexpr std::size_t kTop = 10;

std::vector<Query> draw_queries(const EdgeList& edges, std::size_t count) {
  if (edges.size() == 0) throw Error("queries need a graph with edges");
  std::mt19937_64 random(1);
  std::vector<Query> queries;
  while (queries.size() < count) {
    const std::span<const Edge> run = edges.runs[random() % edges.runs.size()];
    if (!run.empty()) queries.push_back({{run[random() % run.size()].source, 1}});
  }
  return queries;
}

}  // namespace

QueryResult measure_queries(const std::string& name, EdgeList edges, const DeviceOptions& device,
                            const SolveOptions& options, std::size_t queries, std::size_t runs) {
  const std::vector<Query> all = draw_queries(edges, queries);
  Labels labels;
  for (NodeId node = 0; node < edges.nodes; ++node) labels.push_back(fmt::format_int(node).c_str());
  Graph graph(std::move(edges), device);

  std::vector<Buffer<double>> first(queries);
  const auto time_in_groups = [&](std::size_t group) {
    Stopwatch watch;
    for (std::size_t begin = 0; begin < queries; begin += group) {
      graph.solve_each(
          std::span(all).subspan(begin, group), options, [&](std::size_t index, const Solution& solution) {
            const Buffer<double> ranks = graph.ranking(labels, kTop, {.without_zeros = true}).ranks;
            Buffer<double>& expected = first[begin + index];
            if (expected.empty()) expected = ranks;
            const auto are_close = [&](double a, double b) {
              return std::abs(a - b) <= 2 * options.tolerance / (1 - options.beta);
            };
            if (!solution.converged || !std::ranges::equal(ranks, expected, are_close))
              throw CheckError("a query's ranks in a batch differ from its own");
            return true;
          });
    }
    return watch.lap();
  };
  std::vector<double> together;
  std::vector<double> apart;
  for (std::size_t run = 0; run < runs; ++run) {
    together.push_back(time_in_groups(queries));
    apart.push_back(time_in_groups(1));
  }
  const Placement& placement = graph.placement();
  return {name, placement.card.empty() ? counted(thread_count(), "thread") : placement.card, queries,
          timing_of(together).median, timing_of(apart).median};
}

std::string query_table_head() {
  return "| graph | device | queries | in batches, s | one by one, s | ratio |\n| --- | --- | ---: | ---: | "
         "---: | ---: |\n";
}

std::string query_table_row(const QueryResult& result) {
  return fmt::format("| {} | {} | {} | {:.3g} | {:.3g} | {:.2f} |\n", printable(result.graph), result.device,
                     result.queries, result.together, result.apart, result.apart / result.together);
}

}  // namespace pr_gpu::bench
