// Shows edges to kernels. Those of the host go a batch at a time, while the next batches are on their way.
#pragma once

#include <algorithm>
#include <vector>

#include "algorithms.cuh"
#include "arrays.cuh"
#include "graph/csc.h"

namespace pr_gpu::gpu {

__device__ inline Edge item_at(const Edge* edges, const double* /*weights*/, EdgeIndex i, Edge /*kind*/) {
  return edges[i];
}
__device__ inline WeightedEdge item_at(const Edge* edges, const double* weights, EdgeIndex i,
                                       WeightedEdge /*kind*/) {
  return {edges[i], weights[i]};
}

// Copies edges by their number in the whole list.
class EdgeCopier {
 public:
  explicit EdgeCopier(const EdgeList& edges) : edges_(edges) {
    for (const std::span<Edge> run : edges.runs) run_starts_.push_back(run_starts_.back() + run.size());
  }

  EdgeIndex size() const { return run_starts_.back(); }

  template <class Item>
  void operator()(EdgeIndex begin, EdgeIndex end, Item* to) const {
    std::size_t run =
        std::upper_bound(run_starts_.begin(), run_starts_.end(), begin) - run_starts_.begin() - 1;
    for (; begin < end; begin = run_starts_[++run]) {
      const EdgeIndex first = begin - run_starts_[run];
      const std::span<const Edge> from =
          edges_.runs[run].subspan(first, std::min(end, run_starts_[run + 1]) - begin);
      if constexpr (std::is_same_v<Item, Edge>) {
        to = std::copy(from.begin(), from.end(), to);
      } else {
        const double* weight = edges_.weights[run].data() + first;
        for (const Edge edge : from) *to++ = {edge, *weight++};
      }
    }
  }

 private:
  const EdgeList& edges_;
  std::vector<EdgeIndex> run_starts_ = {0};
};

// All of a graph's edges are in one of the two.
struct BuildEdges {
  const EdgeList& on_host;
  CardEdges on_card{};

  NodeId nodes() const { return on_host.nodes + on_card.nodes; }
  EdgeIndex size() const { return on_host.size() + on_card.size; }
  bool is_weighted() const { return on_host.is_weighted() || on_card.weights.data() != nullptr; }
};

// The latest batches stay on the card. Passes go forwards and backwards in turn, so that each starts with
// those.
template <class Item>
class EdgeFeed {
 public:
  // It keeps about that many bytes, and at least two batches.
  EdgeFeed(const BuildEdges& edges, std::size_t kept_bytes, Ferry& ferry, const Stream& stream)
      : on_card_(edges.on_card),
        copier_(edges.on_host),
        ferry_(ferry),
        stream_(stream),
        batch_edges_(kLoadsPerBatch * ferry.load_bytes() / sizeof(Item)),
        batches_(ceil_div(copier_.size(), batch_edges_)),
        slots_(std::min(std::max<EdgeIndex>(kept_bytes / sizeof(Item) / batch_edges_, 2), batches_)),
        room_(std::min(slots_.size() * batch_edges_, copier_.size())) {}

  // Queues visit(edge) for each edge.
  template <class Visit>
  void for_each(Visit visit) {
    for_each_index(stream_, on_card_.size,
                   [=, edges = on_card_.edges.data(), weights = on_card_.weights.data()] __device__(
                       std::uint64_t i) { visit(item_at(edges, weights, i, Item{})); });
    for (std::size_t turn = 0; turn < batches_; ++turn) {
      const std::size_t batch = backwards_ ? batches_ - 1 - turn : turn;
      const EdgeIndex first = batch * batch_edges_;
      const EdgeIndex count = std::min(batch_edges_, copier_.size() - first);
      Slot& slot = slots_[batch % slots_.size()];
      Item* const edges = room_.data() + batch % slots_.size() * batch_edges_;
      if (std::exchange(slot.batch, batch) != batch) {
        slot.ready.hold(copies_);
        ferry_.upload(
            edges, count,
            [&](EdgeIndex begin, EdgeIndex end, Item* to) { copier_(first + begin, first + end, to); },
            copies_);
        slot.ready.record(copies_);
        slot.ready.hold(stream_);
      }
      for_each_index(stream_, count, [=] __device__(std::uint64_t i) {
        using Bits = std::conditional_t<sizeof(Item) == sizeof(uint2), uint2, uint4>;
        const Bits bits = __ldcs(reinterpret_cast<const Bits*>(edges + i));
        Item edge;
        memcpy(&edge, &bits, sizeof(edge));
        visit(edge);
      });
      slot.ready.record(stream_);
    }
    backwards_ = !backwards_;
  }

 private:
  static constexpr std::size_t kLoadsPerBatch = 2;

  struct Slot {
    std::size_t batch = SIZE_MAX;
    Event ready;  // for the next copy or kernel
  };

  const CardEdges& on_card_;
  EdgeCopier copier_;
  Ferry& ferry_;
  const Stream& stream_;
  Stream copies_;
  EdgeIndex batch_edges_;
  std::size_t batches_;
  std::vector<Slot> slots_;
  DeviceArray<Item> room_;
  bool backwards_ = false;
};

}  // namespace pr_gpu::gpu
