// Chooses the backend, and joins it to the driver.
#include "pr_gpu/graph.h"

#include <algorithm>

#include "blocks/backend.h"
#include "cpu/backend.h"
#include "gpu.h"
#include "graph/store_builder.h"
#include "graph/weighting.h"
#include "pr_gpu/error.h"
#include "reference/backend.h"
#include "solve/driver.h"
#include "solve/ranking.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

// Below this the CPU is done in about the time that CUDA takes to start. It may not depend on the thread
// count, which must not change the result.
constexpr EdgeIndex kEdgesWorthGpu = 30'000'000;

// Fewer queries are solved sooner one by one.
constexpr std::size_t kFewestInBatch = 4;

// CUDA's own use of the host's memory cannot be bounded.
constexpr std::uint64_t kMemoryWorthGpu = std::uint64_t{2} << 30;

Placement choose_device(const DeviceOptions& options, EdgeIndex edges) {
  if (options.blocks &&
      (options.blocks == 0U || options.blocks > kMostBlocks || options.device == Device::kReference))
    throw UsageError("blocks number from 1 to " + std::to_string(kMostBlocks) +
                     ", and need the CPU or a GPU");
  if (wants_gpu(options, edges)) {
    try {
      return {Device::kGpu, gpu::open_card(options.gpu).name, {}};
    } catch (const gpu::Unfit& unfit) {
      if (options.device == Device::kGpu) throw;
      return {Device::kCpu, {}, unfit.reason()};
    }
  }
  if (options.device != Device::kAuto) return {options.device, {}, {}};
  return {Device::kCpu,
          {},
          edges < kEdgesWorthGpu
              ? "a GPU does not pay below " + counted(kEdgesWorthGpu, "edge")
              : "CUDA is not started with less than " + byte_size(kMemoryWorthGpu) + " of memory"};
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
  return options.device == Device::kGpu ||
         (options.device == Device::kAuto && edges >= kEdgesWorthGpu && memory_limit() >= kMemoryWorthGpu);
}

std::future<void> start_gpu(const DeviceOptions& options) {
  return std::async(std::launch::async, [index = options.gpu] { gpu::open_card(index); });
}

Graph::Graph(EdgeList edges, const DeviceOptions& options)
    : placement_(choose_device(options, edges.size())) {
  if (edges.nodes == 0) throw Error("the graph has no nodes");
  check_weights(edges);
  if (options.blocks) {
    build_blocks(build_stored(std::move(edges)), options);
  } else {
    build(std::move(edges), options);
  }
}

Graph::Graph(const StoredGraph& graph, const DeviceOptions& options)
    : placement_(choose_device(options, graph.edges())) {
  if (placement_.device != Device::kReference && (options.blocks || !graph.shape().fits_in_memory())) {
    build_blocks(graph, options);
  } else if (placement_.device == Device::kCpu) {
    backend_ = cpu::make_backend(graph);
  } else {
    build(graph.load_edges("the reference"), options);
  }
}

void Graph::build(EdgeList edges, const DeviceOptions& options) {
  if (placement_.device == Device::kReference) {
    backend_ = reference::make_backend(edges);
    return;
  }
  if (edges.is_weighted()) edges = with_even_weights(std::move(edges));
  if (placement_.device == Device::kCpu) {
    backend_ = cpu::make_backend(std::move(edges));
    return;
  }
  backend_ = gpu::make_backend(edges, {options.gpu, placement_.card});
  if (!backend_) build_blocks(build_stored(std::move(edges)), options);
}

void Graph::build_blocks(const StoredGraph& graph, const DeviceOptions& options) {
  backend_ = blocks::make_backend(graph, options.blocks,
                                  placement_.device == Device::kCpu
                                      ? cpu::make_mapper()
                                      : gpu::make_mapper({options.gpu, placement_.card}),
                                  placement_.blocks);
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
  if (!surfer.teleport.empty() || !surfer.spread.empty() || !surfer.start.empty() || !surfer.batch.empty() ||
      !surfer.seeds.empty())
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
  if (labels.held() != nullptr) return sink(ranking(*labels.held(), top, selection), *labels.held());
  if (batch_) throw UsageError("a graph in memory needs its labels there too");
  rank_pieces(*backend_, labels, std::min<std::size_t>(top, size().nodes), selection, sink);
}

}  // namespace pr_gpu
