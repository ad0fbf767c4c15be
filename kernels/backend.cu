// Owns the device's vectors, and queues batches of steps between two looks from the host.
#include <algorithm>

#include "corrector.cuh"
#include "gpu.h"
#include "order.cuh"
#include "step.cuh"
#include "support/text.h"
#include "totals.cuh"

namespace pr_gpu::gpu {
namespace {

void use(const Card& card) { check(cudaSetDevice(card.index), "selecting the card"); }

Layout build_layout(const EdgeList& edges, EdgeIndex piece, const Stream& stream) {
  Ordering ordering = order_nodes(edges, tile_policy());
  DeviceCsc graph = build_csc(edges, ordering.row_of_node, piece, stream);
  return lay_out(std::move(graph), std::move(ordering), piece, stream);
}

class GpuBackend final : public Backend {
 public:
  GpuBackend(const EdgeList& edges, Card card, EdgeIndex piece)
      : card_(std::move(card)),
        layout_(build_layout(edges, piece, stream_)),
        state_(layout_.ordering.grid, stream_),
        stepper_(layout_, stream_) {
    size_ = layout_.size;
    // A graph whose ranks could not be ordered is refused now, not after its solve.
    room_to_order();
  }

  StepTotals reset(const Surfer& surfer) override {
    use(card_);
    return stepper_.start(surfer, state_);
  }

  std::vector<StepTotals> advance(const StepRequest& request) override {
    use(card_);
    const std::size_t batch = std::min<std::uint64_t>(request.most_steps, Tuning::kStepsPerBatch);
    for (std::size_t step = 0; step < batch; ++step) stepper_.queue(request, step, state_);
    return state_.totals.collect(batch, request.halt_at_delta, stream_);
  }

  std::unique_ptr<Corrector> make_corrector(unsigned history) override {
    const DeviceArray<std::byte> kept_free = room_to_order();
    return gpu::make_corrector(layout_, state_, history, stream_);
  }

  Buffer<double> ranks() const override {
    use(card_);
    return layout_.ordering.by_node(stream_.download(state_.rank));
  }

  Ranking leaders(std::size_t top) override {
    use(card_);
    return order_ranks(state_.rank, state_.share, layout_, top, stream_);
  }

 private:
  DeviceArray<std::byte> room_to_order() const {
    return DeviceArray<std::byte>(kOrderingBytesPerNode * state_.rank.size());
  }

  Card card_;
  Stream stream_;
  Layout layout_;
  State state_;
  Stepper stepper_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(const EdgeList& edges, const Card& card, EdgeIndex piece) {
  use(card);
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measuring its memory");
  try {
    return std::make_unique<GpuBackend>(edges, card, piece);
  } catch (const OutOfDeviceMemory&) {
    // An estimate for the message only: the slices, then the larger of the build and the solve.
    const std::uint64_t nodes = edges.nodes;
    const std::uint64_t building = 17 * nodes + 17 * std::min(piece, edges.size());
    const std::uint64_t needed = edges.size() * 9 / 2 + std::max(building, 48 * nodes);
    throw Unfit("the graph needs about " + byte_size(needed) + " of its memory and the " + card.name +
                " has " + byte_size(free) + " free");
  }
}

}  // namespace pr_gpu::gpu
