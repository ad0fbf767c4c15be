// pr_gpu plan
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include "blocks/cost_model.h"
#include "blocks/forecast.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/read_options.h"
#include "cli/rounds.h"
#include "cli/summary.h"
#include "cluster/round.h"
#include "graph/numbering.h"
#include "graph/store_builder.h"
#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu::cli {
namespace {

using blocks::Cluster;

constexpr std::string_view kPlanUsage =
    R"(Says whether a graph can be ranked here, in how many blocks, and where the time will go.

  pr_gpu plan --memory 256M graph.txt
  pr_gpu plan --node-count 1e9 --edge-count 1e10 --memory 16G
  pr_gpu plan --blocks 2 --machines 4 --format json graph.prg

Usage: pr_gpu plan [options] FILE...
       pr_gpu plan [options] --node-count N --edge-count M

)";

constexpr std::array kPlanOptions = {
    Option{"node-count", "N", "in place of a FILE: the nodes"},
    Option{"edge-count", "M", "and the edges, which are taken to be spread at random"},
    Option{"dead-end-count", "D", "and the nodes without links out (default 0)"},
    Option{"label-bytes", "B", "and a label's mean length, if labels are text and not the nodes' numbers"},
    kBlocksOption,
    Option{"machines", "P", "the processes under MPI, and the textbook model's machines (default 1)"},
    Option{"format", "F", "text or json"},
    kThreadsOption,
    kQuietOption,
};

// Each process that is counted costs a bit for every node.
constexpr int kMostCounted = 1024;

struct Plan {
  blocks::Workload graph;
  bool is_counted = false;  // from a file
  std::uint32_t machines = 1;
  std::uint64_t limit = 0;
  std::uint64_t free_disk = 0;
  blocks::Forecast run{};
  blocks::Census census{};
  blocks::TextbookCosts costs{};
  std::vector<cluster::Load> loads{};  // none for one machine

  Round round_on(Device device) const {
    return cluster::predict_round(loads, cluster::Rates::of(device, thread_count()));
  }
  double most_edges() const { return std::ranges::max(loads, {}, &cluster::Load::edges).edges; }
  bool fits_memory() const { return run.least_limit <= limit; }
  bool fits() const { return fits_memory() && run.scratch <= free_disk; }
};

blocks::Workload workload_of(const Arguments& arguments, const ReadOptions& options) {
  const std::optional<std::uint64_t> nodes = arguments.whole("node-count", 1, kMaxNodes);
  const std::optional<std::uint64_t> edges = arguments.whole("edge-count", 0, 1'000'000'000'000'000);
  if (!nodes || !edges)
    throw UsageError("give a FILE, or --node-count and --edge-count; see pr_gpu plan --help");
  const std::uint64_t dead_ends = arguments.whole("dead-end-count", 0, *nodes).value_or(0);
  if (*edges > (*nodes - dead_ends) * *nodes)
    throw UsageError(fmt::format("{} with {} cannot have {}; correct the counts", counted(*nodes, "node"),
                                 counted(dead_ends, "dead end"), counted(*edges, "edge")));
  const std::optional<std::uint64_t> length = arguments.whole("label-bytes", 1, 1 << 20);
  return {
      {*nodes, *edges, *nodes * length.value_or(std::to_string(*nodes - 1).size()), options.gives_weights()},
      dead_ends,
      length.has_value()};
}

// Whether they would go through a dictionary. Whole numbers come first, so the last label tells.
bool has_text_labels(const StoredGraph& graph) {
  return !are_dense_values(numbering_key(graph.labels[graph.nodes - 1]), graph.edges());
}

std::string bytes_of(double bytes) {
  return bytes < 1024   ? fmt::format("{:.4g} B", bytes)
         : bytes < 1e19 ? byte_size(static_cast<std::uint64_t>(bytes))
                        : fmt::format("{:.3g} B", bytes);
}

std::string verdict(const Plan& plan) {
  const blocks::Forecast& run = plan.run;
  const std::string how = run.bands == 0 ? "in memory"
                                         : fmt::format("in {0}×{0} blocks, with the vectors {1}", run.bands,
                                                       run.vectors_on_disk ? "on disk" : "in memory");
  if (plan.fits()) return "yes, " + how;
  return "no: " + how + ", it needs " +
         (plan.fits_memory() ? "more scratch space" : "a memory limit of " + byte_size(run.least_limit));
}

std::string block_work(const blocks::Census& census) {
  constexpr std::size_t kShown = 16;
  if (census.block_work.size() <= kShown) return fmt::format("{:.0f}", fmt::join(census.block_work, ", "));
  const auto [least, most] = std::ranges::minmax(census.block_work);
  return fmt::format("from {:.0f} to {:.0f}", least, most);
}

std::string plan_text(const Plan& plan) {
  const auto& [graph, is_counted, machines, limit, free_disk, run, census, costs, loads] = plan;
  std::string text;
  const auto line = [&]<class... Values>(std::string_view topic, fmt::format_string<Values...> format,
                                         Values&&... values) {
    text += summary_line(topic, fmt::format(format, std::forward<Values>(values)...));
  };
  line("graph", "{}, {}, {}", counted(graph.shape.nodes, "node"), counted(graph.shape.edges, "edge"),
       counted(graph.dead_ends, "dead end"));
  text += fmt::format("\nThis program, from text on {} of one machine (estimates)\n",
                      counted(thread_count(), "CPU thread"));
  line("fits", "{}", verdict(plan));
  line("memory", "{} at its peak, of {}", byte_size(run.memory), byte_size(limit));
  line("scratch", "{}, of {} free in {}", byte_size(run.scratch), byte_size(free_disk),
       printable(scratch_folder()));
  line("card", "{} would hold it all; a smaller GPU streams its blocks", byte_size(run.card));
  line("time", "read {}, build {}, each of at most {} passes {}, write {}", duration(run.seconds.read),
       duration(run.seconds.build), run.most_passes, duration(run.seconds.pass), duration(run.seconds.write));

  if (!loads.empty()) {
    text += fmt::format("\nA power step of this program in {} processes, with at most {} each (estimates)\n",
                        machines, counted(std::llround(plan.most_edges()), "edge"));
    line("on CPUs", "{}", describe_round(plan.round_on(Device::kCpu)));
    line("on GPUs", "{}", describe_round(plan.round_on(Device::kGpu)));
  }

  text += fmt::format("\nThe textbook model, with k = {} equal bands on {}{}\n", census.bands,
                      counted(machines, "machine"), is_counted ? "" : ", for edges spread at random");
  line("storage", "dense {}, adjacency {}, blocks {}", bytes_of(costs.dense), bytes_of(costs.adjacency),
       bytes_of(costs.blocks));
  line("task", "vectors {}, and a buffer; input I = {}", bytes_of(costs.task_vectors),
       bytes_of(costs.task_input));
  line("reduce", "H = {}, with Combine {}", bytes_of(costs.reduce_input),
       bytes_of(costs.combined_reduce_input));
  line("traffic", "C = I + H = {}, with Combine {}", bytes_of(costs.task_input + costs.reduce_input),
       bytes_of(costs.task_input + costs.combined_reduce_input));
  line("work", "edges by block: {}", block_work(census));
  line("map", "{:.0f} edges on the busiest machine, a speed-up of {:.3g}", costs.map_work, costs.speed_up);
  line("network", "Q is at most {}, and about {}", bytes_of(costs.combined_reduce_input),
       bytes_of(costs.network));
  line("round", "{} = δ {} + Map {} + shuffle {} + Reduce {} + synchronisation {}",
       duration(costs.seconds.all()), duration(costs.seconds.dead_end_mass), duration(costs.seconds.map),
       duration(costs.seconds.shuffle), duration(costs.seconds.reduce),
       duration(costs.seconds.synchronisation));
  line("assumes",
       "on each machine {:g} edges, {:g} records and {:g} network bytes a second; {:g} s a message",
       Cluster::kEdgesPerSecond, Cluster::kRecordsPerSecond, Cluster::kNetworkBytesPerSecond,
       Cluster::kMessageSeconds);
  return text;
}

std::string plan_json(const Plan& plan) {
  const auto& [graph, is_counted, machines, limit, free_disk, run, census, costs, loads] = plan;
  nlohmann::ordered_json json = {
      {"nodes", graph.shape.nodes},
      {"edges", graph.shape.edges},
      {"dead_ends", graph.dead_ends},
      {"program",
       {{"fits", plan.fits()},
        {"blocks", run.bands},
        {"vectors_on_disk", run.vectors_on_disk},
        {"memory", run.memory},
        {"memory_limit", limit},
        {"least_memory_limit", run.least_limit},
        {"scratch", run.scratch},
        {"scratch_free", free_disk},
        {"card", run.card},
        {"most_passes", run.most_passes},
        {"seconds",
         {{"read", run.seconds.read},
          {"build", run.seconds.build},
          {"pass", run.seconds.pass},
          {"write", run.seconds.write}}}}},
      {"textbook",
       {{"counted", is_counted},
        {"blocks", census.bands},
        {"machines", machines},
        {"storage", {{"dense", costs.dense}, {"adjacency", costs.adjacency}, {"blocks", costs.blocks}}},
        {"task_vectors", costs.task_vectors},
        {"task_input", costs.task_input},
        {"reduce_input", {{"plain", costs.reduce_input}, {"combined", costs.combined_reduce_input}}},
        {"traffic",
         {{"plain", costs.task_input + costs.reduce_input},
          {"combined", costs.task_input + costs.combined_reduce_input}}},
        {"block_work", census.block_work},
        {"map_work", costs.map_work},
        {"speed_up", costs.speed_up},
        {"network", {{"at_most", costs.combined_reduce_input}, {"expected", costs.network}}},
        {"seconds",
         {{"dead_end_mass", costs.seconds.dead_end_mass},
          {"map", costs.seconds.map},
          {"shuffle", costs.seconds.shuffle},
          {"reduce", costs.seconds.reduce},
          {"synchronisation", costs.seconds.synchronisation},
          {"round", costs.seconds.all()}}}}}};
  if (!loads.empty()) {
    json["cluster"] = {{"processes", machines},
                       {"most_edges", std::llround(plan.most_edges())},
                       {"round",
                        {{"cpu", round_json(plan.round_on(Device::kCpu))},
                         {"gpu", round_json(plan.round_on(Device::kGpu))}}}};
  }
  return json.dump(2) + '\n';
}

Status plan(const Arguments& arguments) {
  const bool as_json = arguments.choice<bool>("format", {{"text", false}, {"json", true}}).value_or(false);
  const std::optional<std::uint32_t> bands = block_count(arguments);
  const ReadOptions options = read_options(arguments);
  set_resources(arguments);
  Plan plan;
  plan.is_counted = !arguments.operands().empty();
  plan.machines = static_cast<std::uint32_t>(arguments.whole("machines", 1, 1'000'000).value_or(1));
  plan.limit =
      arguments.size("memory", kLeastMemory).value_or(memory_limit());  // it may be another machine's
  plan.free_disk = free_scratch();

  std::shared_ptr<const StoredGraph> graph;
  if (plan.is_counted) {
    for (const char* const option : {"node-count", "edge-count", "dead-end-count", "label-bytes"}) {
      if (arguments.text(option))
        throw UsageError(fmt::format("a FILE is counted, so leave out --{}", option));
    }
    Progress progress(!arguments.is_set("quiet"));
    Input input = read_showing(arguments.operands(), options, progress);
    graph = input.store();
    progress.stop();
    if (!arguments.is_set("quiet")) print_notice(summary(input.files));
    plan.graph = {graph->shape(), graph->dead_ends, has_text_labels(*graph)};
    plan.graph.repeats = input.counts.listed - graph->edges();
  } else {
    plan.graph = workload_of(arguments, options);
  }
  plan.run = blocks::forecast(plan.graph, bands, plan.limit, thread_count());
  const std::uint32_t k = bands.value_or(std::max(plan.run.bands, 1U));
  plan.census = graph ? blocks::take_census(*graph, k)
                      : blocks::expected_census(plan.graph.shape, plan.graph.dead_ends, k);
  plan.costs = blocks::textbook_costs(plan.census, plan.machines);
  if (const auto processes = static_cast<int>(plan.machines); processes > 1) {
    plan.loads = graph && processes <= kMostCounted
                     ? cluster::count_loads(*graph, processes)
                     : cluster::expected_loads(plan.graph.shape, plan.graph.dead_ends, processes);
  }
  print_result(as_json ? plan_json(plan) : plan_text(plan));
  return Status::kDone;
}

}  // namespace

Command plan_command() { return {"plan", kPlanUsage, with_read_options(kPlanOptions), plan}; }

}  // namespace pr_gpu::cli
