// Chooses the backend, and joins it to the driver.
#include "pr_gpu/graph.h"

#include <algorithm>

#include "cpu/backend.h"
#include "gpu.h"
#include "graph/sorting.h"
#include "graph/weighting.h"
#include "pr_gpu/error.h"
#include "reference/backend.h"
#include "solve/driver.h"
#include "support/parallel.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

// Below this the CPU is done in about the time that CUDA takes to start. It may not depend on the thread
// count, which must not change the result.
constexpr EdgeIndex kEdgesWorthGpu = 30'000'000;

// Fewer queries are solved sooner one by one.
constexpr std::size_t kFewestInBatch = 4;

void leave_out(const Selection& selection, Ranking& ranking) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < ranking.nodes.size() && (ranking.ranks[i] > 0 || !selection.without_zeros);
       ++i) {
    if (std::ranges::binary_search(selection.excluded, ranking.nodes[i], {}, &Seed::node)) continue;
    ranking.nodes[kept] = ranking.nodes[i];
    ranking.ranks[kept++] = ranking.ranks[i];
  }
  ranking.nodes.resize(kept);
  ranking.ranks.resize(kept);
}

}  // namespace

std::string_view name_of(Device device) {
  switch (device) {
    case Device::kAuto:
      return "auto";
    case Device::kGpu:
      return "gpu";
    case Device::kCpu:
      return "cpu";
    case Device::kReference:
      return "reference";
  }
  return {};
}

bool wants_gpu(const DeviceOptions& options, EdgeIndex edges) {
  return options.device == Device::kGpu || (options.device == Device::kAuto && edges >= kEdgesWorthGpu);
}

std::future<void> start_gpu(const DeviceOptions& options) {
  return std::async(std::launch::async, [index = options.gpu] { gpu::open_card(index); });
}

Graph::Graph(EdgeList edges, const DeviceOptions& options) {
  if (edges.nodes == 0) throw Error("the graph has no nodes");
  check_weights(edges);
  const EdgeIndex listed = edges.size();
  if (edges.is_weighted() && options.device != Device::kReference)
    edges = with_even_weights(std::move(edges));
  if (wants_gpu(options, listed)) {
    try {
      const gpu::Card card = gpu::open_card(options.gpu);
      backend_ = gpu::make_backend(edges, card);
      placement_ = {Device::kGpu, card.name, {}};
      return;
    } catch (const gpu::Unfit& unfit) {
      if (options.device == Device::kGpu) throw;
      placement_.why_not_gpu = unfit.reason();
    }
  } else if (options.device == Device::kAuto) {
    placement_.why_not_gpu = "a GPU does not pay below " + counted(kEdgesWorthGpu, "edge");
  }
  if (options.device == Device::kReference) {
    placement_.device = Device::kReference;
    backend_ = reference::make_backend(edges);
  } else {
    backend_ = cpu::make_backend(std::move(edges));
  }
}

Graph::~Graph() = default;

const GraphSize& Graph::size() const { return backend_->size(); }

Solution Graph::solve(const SolveOptions& options, const StepObserver& observer) {
  if (!options.surfer.batch.empty()) throw UsageError("queries go to solve_each()");
  batch_.reset();
  vector_ = 0;
  return solve_ranks(*backend_, options, observer);
}

void Graph::solve_each(std::span<const Query> queries, const SolveOptions& options,
                       const QueryObserver& observer) {
  const Surfer& surfer = options.surfer;
  if (!surfer.teleport.empty() || !surfer.spread.empty() || !surfer.start.empty() || !surfer.batch.empty())
    throw UsageError("queries take the place of the surfer's vectors");
  SolveOptions each = options;
  std::size_t next = 0;
  if (!batch_ && queries.size() >= kFewestInBatch) batch_ = backend_->make_batch();
  while (batch_ && queries.size() - next >= kFewestInBatch) {
    const auto own = queries.subspan(next, std::min(kBatchWidth, queries.size() - next));
    std::vector<Query> batch(own.begin(), own.end());
    batch.resize(kBatchWidth, own.back());
    each.surfer.batch = batch;
    const std::vector<Solution> solutions = solve_vectors(*batch_, each);
    for (std::size_t vector = 0; vector < own.size(); ++vector) {
      vector_ = vector;
      if (!observer(next++, solutions[vector])) return;
    }
  }
  for (; next < queries.size(); ++next) {
    const Buffer<double> teleport = teleport_of(queries[next], size().nodes);
    each.surfer = {teleport, surfer.dangling};
    if (!observer(next, solve(each))) return;
  }
}

Buffer<double> Graph::ranks() const { return (batch_ ? batch_ : backend_)->ranks(vector_); }

Ranking Graph::ranking(const Labels& labels, std::size_t top, const Selection& selection) {
  top = std::min<std::size_t>(top, size().nodes);
  Ranking ranking = (batch_ ? batch_ : backend_)->leaders(vector_, top + selection.excluded.size());
  if (selection.without_zeros || !selection.excluded.empty()) leave_out(selection, ranking);
  Buffer<KeyedNode> items(ranking.nodes.size());
  parallel_ranges(items.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      ranking.ranks[i] *= selection.scale;
      items[i] = {rank_key(ranking.ranks[i]), ranking.nodes[i]};
    }
  });
  break_ties_by_label(items, [&](NodeId node) { return labels[node]; });
  const std::size_t kept = std::min(top, items.size());
  ranking.nodes.resize(kept);
  ranking.ranks.resize(kept);
  parallel_ranges(kept, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) ranking.nodes[i] = items[i].node;
  });
  return ranking;
}

}  // namespace pr_gpu
