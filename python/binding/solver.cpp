// A built graph, its solves and their results.
#include "solver.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <mutex>

#include "calling.h"
#include "graph/stored.h"
#include "inputs.h"
#include "pr_gpu/error.h"
#include "pr_gpu/graph.h"
#include "pr_gpu/validate.h"
#include "pr_gpu/vectors.h"
#include "solve/ranking.h"

namespace pr_gpu::python {
namespace {

using Weighed = std::vector<std::pair<NodeId, double>>;
using Vector = std::optional<HostVector<double>>;

struct Outcome {
  Solution solution;
  std::optional<std::string> shortfall;
  Buffer<double> ranks;
  std::vector<std::tuple<std::uint64_t, double, double, double>> trace{};
};

Query query_of(const Weighed& seeds) {
  Query query;
  for (const auto& [node, weight] : seeds) query.push_back({node, weight});
  return normalised_query(std::move(query));
}

Buffer<double> copy_of(const Vector& vector) {
  return vector ? Buffer<double>(vector->data(), vector->data() + vector->size()) : Buffer<double>();
}

class Solver {
 public:
  // It uses up the edges.
  Solver(Edges& edges, Device device, std::optional<int> gpu, std::optional<std::uint32_t> blocks,
         bool validates, std::optional<int> threads)
      : threads_(threads), work_(edges.work()) {
    const LongCall call(threads_, work_);
    const DeviceOptions options{device, gpu.value_or(edges.on_card ? edges.on_card->card : 0), blocks};
    Input& input = edges.input;
    if (edges.on_card) {
      if (validates || options.gpu != edges.on_card->card)
        throw UsageError(
            "arrays on a GPU are ranked on that one, without validation; copy them to the host first");
      graph_.emplace(edges.on_card->arrays, edges.on_card->options, options, edges.numbers);
    } else {
      if (validates) input.load("validation");
      if (validates) validator_.emplace(input.graph.edges);
      input.stored ? graph_.emplace(*input.stored, options)
                   : graph_.emplace(std::move(input.graph.edges), options);
    }
  }

  const Graph& graph() const { return *graph_; }

  Outcome solve(SolveOptions options, const Weighed& seeds, const Vector& spread, const Vector& start,
                bool traces) {
    LongCall call(threads_, work_);
    const Query query = seeds.empty() ? Query() : query_of(seeds);
    const Buffer<double> spread_to = spread ? normalised(copy_of(spread)) : Buffer<double>();
    const Buffer<double> first =
        start ? completed_start(copy_of(start), options.surfer.dangling) : Buffer<double>();
    options.surfer = {
        .dangling = options.surfer.dangling, .spread = spread_to, .start = first, .seeds = query};
    options.before_pass = [&] { call.listen(); };
    decltype(Outcome::trace) trace;
    const std::scoped_lock lock(mutex_);
    const Solution solution = graph_->solve(options, [&](std::uint64_t step, const StepTotals& totals) {
      if (traces) trace.emplace_back(step, totals.dead_end_mass, totals.delta, totals.rank_sum);
    });
    Outcome outcome = outcome_of(options, solution);
    outcome.trace = std::move(trace);
    return outcome;
  }

  std::vector<Outcome> solve_each(SolveOptions options, const std::vector<Weighed>& seeds) {
    LongCall call(threads_, work_ * seeds.size());
    std::vector<Query> queries(seeds.size());
    std::ranges::transform(seeds, queries.begin(), query_of);
    options.before_pass = [&] { call.listen(); };
    std::vector<Outcome> outcomes;
    const std::scoped_lock lock(mutex_);
    graph_->solve_each(queries, options, [&](std::size_t query, const Solution& solution) {
      SolveOptions own = options;
      own.surfer.seeds = queries[query];
      outcomes.push_back(outcome_of(own, solution));
      return true;
    });
    return outcomes;
  }

 private:
  Outcome outcome_of(const SolveOptions& options, const Solution& solution) {
    Outcome outcome{solution, shortfall(solution, options.tolerance), graph_->ranks()};
    if (validator_) validator_->check(options, solution, outcome.ranks).require();
    return outcome;
  }

  std::optional<int> threads_;
  std::uint64_t work_;
  std::optional<Validator> validator_;
  std::optional<Graph> graph_;
  std::mutex mutex_;  // a graph holds the vectors of one solve
};

TextLabels take_labels(Edges& edges) {
  Input& input = edges.input;
  if (input.graph.labels.size() > 0) input.stored.reset();
  return TextLabels{std::move(input)};
}

std::pair<NumpyVector<NodeId>, NumpyVector<double>> highest(const HostVector<double>& ranks, std::size_t top,
                                                            const std::vector<NodeId>& excluded,
                                                            bool without_zeros, const TextLabels* labels) {
  Query sorted;
  for (const NodeId node : excluded) sorted.push_back({node, 0});
  std::ranges::sort(sorted, {}, &Seed::node);
  Ranking ranking = [&] {
    const LongCall call(std::nullopt, ranks.size());
    return highest_of(span_of(ranks), labels != nullptr ? labels->input.labels().held() : nullptr, top,
                      {1, without_zeros, sorted});
  }();
  return {to_numpy(std::move(ranking.nodes)), to_numpy(std::move(ranking.ranks))};
}

void bind_options(nb::module_& module) {
  nb::enum_<Device>(module, "Device")
      .value("auto", Device::kAuto)
      .value("gpu", Device::kGpu)
      .value("cpu", Device::kCpu)
      .value("reference", Device::kReference);
  nb::enum_<Method>(module, "Method").value("auto", Method::kAuto).value("power", Method::kPower);
  nb::enum_<Dangling>(module, "Dangling")
      .value("teleport", Dangling::kTeleport)
      .value("uniform", Dangling::kSpread)
      .value("self", Dangling::kSelf)
      .value("leak", Dangling::kLeak);
  const auto any = nb::arg();
  const auto or_none = nb::arg().none();
  nb::class_<SolveOptions>(module, "SolveOptions")
      .def(
          "__init__",
          [](SolveOptions* place, double beta, double tolerance, std::optional<std::uint64_t> max_steps,
             std::optional<std::uint64_t> exact_steps, std::optional<std::size_t> prove_order, Method method,
             Dangling dangling) {
            SolveOptions options{
                beta, tolerance, max_steps, exact_steps, prove_order, method, {.dangling = dangling}};
            options.check();
            new (place) SolveOptions(std::move(options));
          },
          any, any, or_none, or_none, or_none, any, any);
}

}  // namespace

void bind_solver(nb::module_& module) {
  bind_options(module);
  const auto any = nb::arg();
  const auto or_none = nb::arg().none();
  nb::class_<Outcome>(module, "Outcome")
      .def_ro("shortfall", &Outcome::shortfall)
      .def_ro("trace", &Outcome::trace)
      .def_prop_ro("figures",
                   [](const Outcome& outcome) {
                     const Solution& solution = outcome.solution;
                     return std::tuple(solution.converged, solution.steps, solution.last.delta,
                                       solution.error_bound, solution.last.rank_sum);
                   })
      .def("take_ranks", [](Outcome& outcome) { return to_numpy(std::move(outcome.ranks)); });
  nb::class_<Solver>(module, "Solver")
      .def(nb::init<Edges&, Device, std::optional<int>, std::optional<std::uint32_t>, bool,
                    std::optional<int>>(),
           any, any, or_none, or_none, any, or_none)
      .def_prop_ro("size",
                   [](const Solver& solver) {
                     const GraphSize& size = solver.graph().size();
                     return std::tuple(size.nodes, size.edges, size.dead_ends);
                   })
      .def_prop_ro("device", [](const Solver& solver) { return name_of(solver.graph().placement().device); })
      .def("solve", &Solver::solve, any, any, or_none, or_none, any)
      .def("solve_each", &Solver::solve_each);
  module.def("take_labels", take_labels);
  module.def("take_numbers", [](Edges& edges) { return to_numpy(std::move(edges.numbers)); });
  module.def("highest", highest, any, any, any, any, or_none);
  module.attr("BATCH") = kBatchWidth;
}

}  // namespace pr_gpu::python
