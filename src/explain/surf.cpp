#include "pr_gpu/surf.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <mutex>
#include <numeric>

#include "explain/lotteries.h"
#include "solve/distance.h"
#include "solve/placing.h"
#include "solve/ranking.h"
#include "support/limits.h"
#include "support/parallel.h"
#include "support/text.h"
#include "surf.h"

namespace pr_gpu {
namespace {

// A surfer's start takes about 1 / (1 − β) steps.
constexpr double kHighestSurfBeta = 0.9999;

// Enough for the start to be a small part of the work, and few enough for many surfers.
std::uint64_t steps_of_each(double beta) { return std::max(256.0, std::ceil(16 / (1 - beta))); }

Buffer<std::uint64_t> count_serially(const Walk& walk) {
  Buffer<std::uint64_t> visits(walk.nodes, 0);
  for (std::uint64_t surfer = 0; surfer < walk.surfers(); ++surfer)
    walk.run(surfer, [&](NodeId node) { ++visits[node]; });
  return visits;
}

Buffer<std::uint64_t> count_on_threads(const Walk& walk, const SurfObserver& observer) {
  using Counts = Buffer<std::uint64_t>;
  const std::uint64_t per_task = ceil_div(1 << 16, walk.steps_each);
  Replicas<Counts> counts(memory_left() / 4 / (walk.nodes * sizeof(std::uint64_t)), walk.nodes, 0U);
  PerThread<Buffer<NodeId>> paths;
  std::mutex mutex;
  std::uint64_t steps = 0;
  parallel_for(ceil_div(walk.surfers(), per_task), [&](std::size_t task) {
    const std::uint64_t end = std::min((task + 1) * per_task, walk.surfers());
    Buffer<NodeId>& path = paths.local();
    path.clear();
    for (std::uint64_t surfer = task * per_task; surfer < end; ++surfer)
      walk.run(surfer, [&](NodeId node) { path.push_back(node); });
    // An atomic within the walk would wait for each of its loads.
    Counts& own = counts.local();
    for (const NodeId node : path) std::atomic_ref(own[node]).fetch_add(1, std::memory_order_relaxed);
    const std::scoped_lock lock(mutex);
    steps += std::min(end * walk.steps_each, walk.steps) - task * per_task * walk.steps_each;
    if (observer) observer(steps);
  });
  return std::move(counts).merged(walk.nodes,
                                  [](Counts& into, Counts& from, std::size_t begin, std::size_t end) {
                                    for (std::size_t node = begin; node < end; ++node)
                                      into[node] += from[node];
                                  });
}

}  // namespace

void SurfOptions::check() const {
  SolveOptions{.beta = beta}.check();
  if (beta > kHighestSurfBeta) {
    throw UsageError(
        fmt::format("surfers who hardly ever jump do not forget their start; give a --beta of at "
                    "most {}, or rank without surf",
                    kHighestSurfBeta));
  }
  if (steps == 0 || steps > kMostSurfSteps)
    throw UsageError("the surfers take from 1 to " + counted(kMostSurfSteps, "step"));
}

Ranking Estimate::ranking(const Labels& labels, std::size_t top) const {
  return highest_of(ranks, &labels, top, {});
}

Estimate surf(EdgeList edges, const SurfOptions& options, const SurfObserver& observer) {
  options.check();
  // First, since it checks the graph and the surfer.
  const auto [exact, solution] = [&] {
    Graph graph(edges.copy(), options.device);
    const Solution solved = graph.solve({.beta = options.beta, .surfer = options.surfer});
    return std::pair(graph.ranks(), solved);
  }();

  const LinkTable links(std::move(edges));
  const Lotteries lotteries(links, options.surfer);
  Walk walk = lotteries.walk(options.beta);
  walk.seed = options.seed;
  walk.steps = options.steps;
  walk.steps_each = steps_of_each(options.beta);
  Estimate estimate;
  estimate.surfers = walk.surfers();
  // Each step crosses an edge.
  estimate.placement = choose_device(options.device, options.steps);
  estimate.placement.why_not_gpu.clear();
  const Device device = estimate.placement.device;
  const Buffer<std::uint64_t> visits =
      device == Device::kGpu
          ? gpu::count_visits(walk, {options.device.gpu, estimate.placement.card}, observer)
      : device == Device::kCpu ? count_on_threads(walk, observer)
                               : count_serially(walk);

  const auto share = [&](std::uint64_t count) {
    return static_cast<double>(count) / static_cast<double>(options.steps);
  };
  estimate.ranks.resize(visits.size());
  std::ranges::transform(visits, estimate.ranks.begin(), share);
  const Distance distance = distance_between(estimate.ranks, exact);
  estimate.l1 = distance.l1;
  estimate.largest = distance.largest;
  estimate.largest_at = static_cast<NodeId>(distance.largest_at);
  estimate.solution.steps = options.steps;
  estimate.solution.last = {NAN, NAN, share(std::reduce(visits.begin(), visits.end()))};
  // The devices' exact ranks differ in their last digits, which would show in more places than these.
  constexpr double kPlaces = 1e6;
  estimate.solution.error_bound =
      std::ceil((distance.l1 + solution.error_bound.value_or(0)) * kPlaces) / kPlaces;
  return estimate;
}

}  // namespace pr_gpu
