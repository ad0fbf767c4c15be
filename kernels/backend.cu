// Owns the device's vectors, and queues batches of steps between two looks from the host.
#include <algorithm>

#include "corrector.cuh"
#include "gpu.h"
#include "order.cuh"
#include "step.cuh"
#include "totals.cuh"

namespace pr_gpu::gpu {
namespace {

// What the backends of one graph share.
struct Resident {
  Card card;
  Stream stream;
  Ferry ferry;
  Layout layout;

  // take_edges(ferry, stream) returns BuildEdges, which are `size` edges or nodes.
  template <class TakeEdges>
  Resident(EdgeIndex size, const TakeEdges& take_edges, const PartFacts& part, Card which, EdgeIndex piece)
      : card(std::move(which)),
        ferry(sizeof(Edge) * size),
        layout(lay_out(build_csc(take_edges(ferry, stream), part, tile_policy(), piece, ferry, stream), piece,
                       stream)) {}
};

class GpuBackend final : public Backend {
 public:
  GpuBackend(std::shared_ptr<Resident> graph, unsigned width)
      : graph_(std::move(graph)),
        layout_(graph_->layout),
        stream_(graph_->stream),
        state_(layout_, width, stream_),
        stepper_(layout_, state_, stream_) {
    size_ = layout_.size;
    // A graph whose ranks could not be ordered goes to blocks now, not after its solve.
    room_to_order();
  }

  std::unique_ptr<Backend> make_batch() override {
    use_card(graph_->card.index);
    try {
      return std::make_unique<GpuBackend>(graph_, kBatchWidth);
    } catch (const OutOfDeviceMemory&) {
      return nullptr;
    }
  }

  Totals reset(const Surfer& surfer) override {
    use_card(graph_->card.index);
    return stepper_.start(surfer, graph_->ferry);
  }

  void trade(const Courier& courier) override {
    use_card(graph_->card.index);
    stepper_.accumulator().trade(courier);
  }

  std::vector<Totals> advance(const StepRequest& request) override {
    use_card(graph_->card.index);
    const std::size_t batch = std::min<std::uint64_t>(request.most_steps, Tuning::kStepsPerBatch);
    for (std::size_t step = 0; step < batch; ++step) stepper_.queue(request, step);
    return state_.totals.collect(batch, request.halt_at_delta, stream_);
  }

  std::unique_ptr<Corrector> make_corrector(unsigned history) override {
    const DeviceArray<std::byte> kept_free = room_to_order();
    return gpu::make_corrector(layout_, state_, history, stream_);
  }

  Buffer<double> ranks(std::size_t vector) const override {
    use_card(graph_->card.index);
    const DeviceArray<double> by_node =
        layout_.by_node(state_.rank.data() + vector * state_.planes.stride, stream_);
    return graph_->ferry.download(by_node.data(), by_node.size(), stream_);
  }

  Ranking leaders(std::size_t vector, std::size_t top) override {
    use_card(graph_->card.index);
    const std::size_t first = vector * state_.planes.stride;
    return stepper_.accumulator().lend([&](double* room) {
      return order_ranks(state_.rank.data() + first, state_.share.data() + first, room, layout_, top,
                         graph_->ferry, stream_);
    });
  }

 private:
  DeviceArray<std::byte> room_to_order() const {
    return DeviceArray<std::byte>(kOrderingBytesPerNode * size_.nodes);
  }

  std::shared_ptr<Resident> graph_;
  const Layout& layout_;
  const Stream& stream_;
  State state_;
  Stepper stepper_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(const EdgeList& edges, const Card& card, EdgeIndex piece,
                                      const PartFacts& part) {
  use_card(card.index);
  try {
    const auto take_edges = [&](Ferry& /*ferry*/, const Stream& /*stream*/) { return BuildEdges{edges}; };
    return std::make_unique<GpuBackend>(
        std::make_shared<Resident>(std::max<EdgeIndex>(edges.size(), edges.nodes), take_edges, part, card,
                                   piece),
        1);
  } catch (const OutOfDeviceMemory&) {
    return nullptr;
  }
}

std::unique_ptr<Backend> make_backend(const EdgeArrays& arrays, const ReadOptions& options,
                                      NodeNumbers& numbers, const Card& card) {
  use_card(card.index);
  const EdgeList none;
  const auto take_edges = [&](Ferry& ferry, const Stream& stream) {
    return BuildEdges{none, take_arrays(arrays, options, numbers, ferry, stream)};
  };
  return std::make_unique<GpuBackend>(
      std::make_shared<Resident>(std::max<EdgeIndex>(arrays.size, arrays.nodes.value_or(0)), take_edges,
                                 PartFacts(), card, kBuildPiece),
      1);
}

}  // namespace pr_gpu::gpu
