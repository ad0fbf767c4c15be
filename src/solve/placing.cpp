#include "solve/placing.h"

#include "blocks/backend.h"
#include "cpu/backend.h"
#include "gpu.h"
#include "graph/store_builder.h"
#include "graph/weighting.h"
#include "pr_gpu/error.h"
#include "reference/backend.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

// Below this the CPU is done in about the time that CUDA takes to start. It may not depend on the thread
// count, which must not change the result.
constexpr EdgeIndex kEdgesWorthGpu = 30'000'000;

// CUDA's own use of the host's memory cannot be bounded.
constexpr std::uint64_t kMemoryWorthGpu = std::uint64_t{2} << 30;

std::unique_ptr<Backend> build_blocks(const StoredGraph& graph, const DeviceOptions& options,
                                      Placement& placement) {
  return blocks::make_backend(
      graph, options.blocks,
      placement.device == Device::kCpu ? cpu::make_mapper() : gpu::make_mapper({options.gpu, placement.card}),
      placement.blocks);
}

std::unique_ptr<Backend> build_on_card(const StoredGraph& graph, const gpu::Card& card) {
  EdgeList edges = graph.load_edges("the GPU");
  if (graph.has_uneven_weights()) edges = with_even_weights(std::move(edges));
  if (!graph.part_border) return gpu::make_backend(edges, card);
  const Border border = graph.border();
  return gpu::make_backend(edges, card, gpu::kBuildPiece, {border, graph.out_degree.load(0, border.own)});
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

std::unique_ptr<Backend> build_backend(EdgeList edges, const DeviceOptions& options, Placement& placement) {
  if (options.blocks) return build_blocks(build_stored(std::move(edges)), options, placement);
  if (placement.device == Device::kReference) return reference::make_backend(edges);
  if (edges.is_weighted()) edges = with_even_weights(std::move(edges));
  if (placement.device == Device::kCpu) return cpu::make_backend(std::move(edges));
  if (std::unique_ptr<Backend> backend = gpu::make_backend(edges, {options.gpu, placement.card}))
    return backend;
  return build_blocks(build_stored(std::move(edges)), options, placement);
}

std::unique_ptr<Backend> build_backend(const StoredGraph& graph, const DeviceOptions& options,
                                       Placement& placement) {
  if (placement.device == Device::kReference)
    return reference::make_backend(graph.load_edges("the reference"));
  if (options.blocks || !graph.shape().fits_in_memory()) return build_blocks(graph, options, placement);
  if (placement.device == Device::kCpu) return cpu::make_backend(graph);
  if (std::unique_ptr<Backend> backend = build_on_card(graph, {options.gpu, placement.card})) return backend;
  return build_blocks(graph, options, placement);
}

void BlockReport::operator+=(const BlockReport& other) {
  *this = {std::max(bands, other.bands), bytes + other.bytes, bytes_on_card + other.bytes_on_card,
           vectors_on_disk || other.vectors_on_disk};
}

void ClusterReport::add_step(const Round& round) {
  ++steps;
  for (double Round::*const part : {&Round::combine, &Round::exchange, &Round::gather, &Round::synchronise,
                                    &Round::exchanged_bytes, &Round::synchronised_bytes})
    measured.*part += (round.*part - measured.*part) / static_cast<double>(steps);
}

}  // namespace pr_gpu
