
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/arguments.h"
#include "cli/process.h"
#include "generate.h"
#include "gpu.h"
#include "io/bytes/output_file.h"
#include "pr_gpu/read.h"
#include "queries.h"
#include "report.h"
#include "write_edges.h"

namespace pr_gpu::bench {
namespace {

using cli::Option;

constexpr std::string_view kUsage =
    R"(Times a pass over the edges and a whole solve; on a GPU, beside cuSPARSE.

  pr_gpu_bench crawl:1e8 rmat:1e8
  pr_gpu_bench --device cpu --format json graph.txt
  pr_gpu_bench --write star.txt star:1e7

Usage: pr_gpu_bench [options] GRAPH...

A GRAPH is an edge list, or KIND:EDGES for a generated one. The kinds are crawl, rmat, uniform,
dense, grid, star and dead-ends.

)";

constexpr std::array kOptions = {
    Option{"beta", "B", "the chance of following a link, from 0 to 1 (default 0.85)"},
    cli::kToleranceOption,
    cli::kMethodOption,
    Option{"device", "D", "gpu, cpu or auto (default auto: the GPU if there is one)"},
    cli::kGpuOption,
    Option{"runs", "N", "timed runs, after one to warm up (default 5)"},
    Option{"no-baseline", "", "leave cuSPARSE out"},
    Option{"queries", "N", "time N personalised queries instead: in batches, and one by one"},
    Option{"seed", "N", "for generated graphs (default 1)"},
    Option{"site", "FILE", "the edge list that a crawl copies (default: a synthetic one)"},
    Option{"write", "FILE", "write the one GRAPH as an edge list, and time nothing"},
    Option{"labels", "L", "for --write: numbers, sparse (random 64-bit ids) or urls"},
    Option{"format", "F", "table or json"},
    cli::kThreadsOption,
    cli::kHelpOption,
};

EdgeList read_file(const std::string& path) { return read_graph({&path, 1}).graph.edges; }

// make(recipe, seed, site) is generate() or formula_of().
template <class Make>
auto from_recipe(const std::string& graph, const cli::Arguments& arguments, Make make) {
  const std::optional<std::string> path = arguments.text("site");
  const EdgeList site = path ? read_file(*path) : EdgeList();
  return make(graph, arguments.whole("seed", 0).value_or(1), path ? &site : nullptr);
}

EdgeList load(const std::string& graph, const cli::Arguments& arguments) {
  std::optional<EdgeList> edges = from_recipe(graph, arguments, generate);
  return edges ? std::move(*edges) : read_file(graph);
}

Platform choose_platform(const DeviceOptions& options) {
  if (options.device == Device::kReference) throw UsageError("--device must be gpu, cpu or auto");
  try {
    if (options.device != Device::kCpu) return gpu_platform(options.gpu);
  } catch (const gpu::Unfit& unfit) {
    if (options.device == Device::kGpu) throw;
    cli::print_notice(fmt::format("Measuring the CPU: {}.\n", unfit.reason()));
  }
  return cpu_platform();
}

cli::Status run(int argc, const char* const* argv) {
  const cli::Arguments arguments("pr_gpu_bench", kOptions, argc, argv);
  if (arguments.is_set("help")) {
    cli::print_result(std::string(kUsage) + arguments.help());
    return cli::Status::kDone;
  }
  const std::vector<std::string>& graphs = arguments.operands();
  if (graphs.empty()) throw UsageError("name a graph, such as crawl:1e7; see pr_gpu_bench --help");
  cli::set_threads(arguments);
  if (const std::optional<std::string> path = arguments.text("write")) {
    if (graphs.size() > 1 || same_file(graphs[0], *path) ||
        same_file(arguments.text("site").value_or("-"), *path))
      throw UsageError("--write takes one graph, and a new file");
    const auto spelling = arguments.choice<Spelling>(
        "labels",
        {{"numbers", Spelling::kNumbers}, {"sparse", Spelling::kSparse}, {"urls", Spelling::kUrls}});
    const std::optional<Formula> formula = from_recipe(graphs[0], arguments, formula_of);
    write_edges(formula ? *formula : formula_of_edges(read_file(graphs[0])),
                spelling.value_or(Spelling::kNumbers), *path);
    return cli::Status::kDone;
  }

  SolveOptions options = cli::solve_options(arguments);
  options.beta = arguments.real("beta").value_or(options.beta);
  options.check();
  const std::size_t runs = arguments.whole("runs", 1, 1000).value_or(5);
  const bool as_json = arguments.choice<bool>("format", {{"table", false}, {"json", true}}).value_or(false);
  Platform platform = choose_platform(cli::device_options(arguments));
  if (const std::optional<std::uint64_t> queries = arguments.whole("queries", 1, 1'000'000)) {
    if (as_json) throw UsageError("--queries prints a table; leave out --format");
    const DeviceOptions device{platform.baselines.empty() ? Device::kCpu : Device::kGpu,
                               cli::device_options(arguments).gpu};
    cli::print_result(query_table_head());
    for (const std::string& graph : graphs)
      cli::print_result(
          query_table_row(measure_queries(graph, load(graph, arguments), device, options, *queries, runs)));
    return cli::Status::kDone;
  }
  if (arguments.is_set("no-baseline")) platform.baselines.clear();

  if (!as_json) cli::print_result(table_head(platform));
  std::vector<GraphResult> results;
  for (const std::string& graph : graphs) {
    results.push_back(measure(graph, load(graph, arguments), platform, options, runs));
    if (!as_json) cli::print_result(table_rows(results.back(), platform));
  }
  if (as_json) cli::print_result(json_report(results, platform));
  const auto failed = [](const GraphResult& result) {
    return !result.product.failure.empty() ||
           (!result.baselines.empty() && result.best_baseline() == nullptr);
  };
  return std::ranges::any_of(results, failed) ? cli::Status::kCheckFailed : cli::Status::kDone;
}

}  // namespace
}  // namespace pr_gpu::bench

int main(int argc, char** argv) {
  return pr_gpu::cli::run_program("pr_gpu_bench", pr_gpu::bench::run, argc, argv);
}
