// Chooses the backend, and joins it to the driver.
#include "pr_gpu/graph.h"

#include "cpu/backend.h"
#include "gpu.h"
#include "graph/sorting.h"
#include "pr_gpu/error.h"
#include "reference/backend.h"
#include "solve/driver.h"
#include "support/parallel.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

// Below this the CPU is done in about the time that CUDA takes to start. It may not depend on the thread
// count, which must not change the result.
constexpr EdgeIndex kEdgesWorthGpu = 5'000'000;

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
  if (wants_gpu(options, edges.size())) {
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
  return solve_ranks(*backend_, options, observer);
}

Buffer<double> Graph::ranks() const { return backend_->ranks(); }

Ranking Graph::ranking(const Labels& labels, std::size_t top, double scale) {
  Ranking ranking = backend_->leaders(top);
  Buffer<KeyedNode> items(ranking.nodes.size());
  parallel_ranges(items.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      ranking.ranks[i] *= scale;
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
