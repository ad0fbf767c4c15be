// Owns the device's vectors, and queues batches of steps between two looks from the host.
#include <algorithm>

#include "gpu.h"
#include "order.cuh"
#include "step.cuh"
#include "support/text.h"
#include "totals.cuh"

namespace pr_gpu::gpu {
namespace {

void use(const Card& card) { check(cudaSetDevice(card.index), "selecting the card"); }

class GpuBackend final : public Backend {
 public:
  GpuBackend(const EdgeList& edges, Card card, EdgeIndex piece)
      : card_(std::move(card)),
        layout_(lay_out(build_csc(edges, piece, stream_), stream_)),
        rank_(layout_.size.nodes),
        shares_(2 * rank_.size()),
        piece_sums_(layout_.tiles.size()),
        totals_(step_blocks(layout_), Tuning::kStepsPerBatch) {
    size_ = layout_.size;
    // A graph whose ranks could not be ordered is refused now, not after its solve.
    const DeviceArray<std::byte> room_to_order(kOrderingBytesPerNode * rank_.size());
  }

  void reset() override {
    use(card_);
    steps_ = 0;
    fill_uniform(layout_.out_degree, rank_.data(), share_after(0), stream_);
    totals_.reset(uniform_totals(size_), stream_);
  }

  std::vector<StepTotals> advance(const StepRequest& request) override {
    use(card_);
    const std::size_t batch = std::min<std::uint64_t>(request.most_steps, Tuning::kStepsPerBatch);
    for (std::size_t step = 0; step < batch; ++step) {
      // The driver has seen the totals that the batch starts from, and wants a step.
      queue_step(layout_,
                 {request.beta, step == 0 ? -1 : request.halt_at_delta, totals_.before(step),
                  share_after(steps_ + step), share_after(steps_ + step + 1), rank_.data(),
                  piece_sums_.data(), totals_.block_totals()},
                 stream_);
      totals_.reduce(step, stream_);
    }
    std::vector<StepTotals> taken = totals_.collect(batch, request.halt_at_delta, stream_);
    steps_ += taken.size();
    return taken;
  }

  Buffer<double> ranks() const override {
    use(card_);
    return stream_.download(rank_);
  }

  Ranking leaders(std::size_t top) override {
    use(card_);
    return order_ranks(rank_, top, shares_, stream_);
  }

 private:
  double* share_after(std::uint64_t steps) const { return shares_.data() + steps % 2 * rank_.size(); }

  Card card_;
  Stream stream_;
  Layout layout_;
  DeviceArray<double> rank_;
  DeviceArray<double> shares_;  // two vectors, read and written in turn
  DeviceArray<double> piece_sums_;
  TotalsLog totals_;
  std::uint64_t steps_ = 0;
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
    // An estimate for the message only: the sources and tiles, then the larger of the build and the solve.
    const std::uint64_t nodes = edges.nodes;
    const std::uint64_t building = 13 * nodes + 17 * std::min(piece, edges.size());
    const std::uint64_t needed = edges.size() * 17 / 4 + std::max(building, 40 * nodes);
    throw Unfit("the graph needs about " + byte_size(needed) + " of its memory and the " + card.name +
                " has " + byte_size(free) + " free");
  }
}

}  // namespace pr_gpu::gpu
