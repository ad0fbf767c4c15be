// Joins a backend to the driver.
#include "pr_gpu/graph.h"

#include <algorithm>

#include "cluster/backend.h"
#include "gpu.h"
#include "graph/stored.h"
#include "graph/weighting.h"
#include "pr_gpu/error.h"
#include "solve/driver.h"
#include "solve/placing.h"
#include "solve/ranking.h"

namespace pr_gpu {
namespace {

// Fewer queries are solved sooner one by one.
constexpr std::size_t kFewestInBatch = 4;

}  // namespace

Graph::Graph(EdgeList edges, const DeviceOptions& options)
    : placement_(choose_device(options, edges.size())) {
  if (edges.nodes == 0) throw Error("the graph has no nodes");
  check_weights(edges);
  backend_ = build_backend(std::move(edges), options, placement_);
}

Graph::Graph(const StoredGraph& graph, const DeviceOptions& options)
    : placement_(choose_device(options, graph.edges())),
      backend_(build_backend(graph, options, placement_)) {}

Graph::Graph(const EdgeArrays& on_card, const ReadOptions& shape, const DeviceOptions& options,
             NodeNumbers& numbers) {
  if (options.blocks || (options.device != Device::kAuto && options.device != Device::kGpu))
    throw UsageError("arrays on a GPU are ranked there, without blocks; copy them to the host first");
  placement_ = choose_device({Device::kGpu, options.gpu}, on_card.size);
  backend_ = gpu::make_backend(on_card, shape, numbers, {options.gpu, placement_.card});
}

Graph::Graph(const StoredGraph& graph, const DeviceOptions& options, cluster::Team& team)
    : backend_(cluster::make_backend(team, graph, options, placement_)) {}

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
  if (!surfer.teleport.empty() || !surfer.spread.empty() || !surfer.start.empty() || !surfer.batch.empty() ||
      !surfer.seeds.empty() || surfer.read_start || options.keeper != nullptr)
    throw UsageError("queries take the place of the surfer's vectors, and keep no state");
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
    if (queries[next].empty()) throw UsageError("a query must have nodes of the graph");
    each.surfer = {.dangling = surfer.dangling, .seeds = queries[next]};
    if (!observer(next, solve(each))) return;
  }
}

Buffer<double> Graph::ranks() const { return (batch_ ? batch_ : backend_)->ranks(vector_); }

Ranking Graph::ranking(const Labels& labels, std::size_t top, const Selection& selection) {
  top = std::min<std::size_t>(top, size().nodes);
  return ranking_of((batch_ ? batch_ : backend_)->leaders(vector_, top + selection.excluded.size()), labels,
                    top, selection);
}

void Graph::ranking(const LabelTable& labels, std::size_t top, const Selection& selection,
                    const RankSink& sink) {
  if (backend_->rank_own_labels(top, selection, sink)) return;
  if (labels.held() != nullptr) return sink(ranking(*labels.held(), top, selection), *labels.held());
  if (batch_) throw UsageError("a graph in memory needs its labels there too");
  const VectorReader ranks = backend_->rank_reader();
  RankMerger merger;
  labels.for_each_piece([&](NodeId first, const Labels& piece) {
    merger.add(rank_piece(ranks, first, piece, top, selection), piece);
  });
  merger.merge(top, sink);
}

}  // namespace pr_gpu
