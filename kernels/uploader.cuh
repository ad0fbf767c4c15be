#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "pr_gpu/edges.h"
#include "runtime.cuh"
#include "support/parallel.h"

namespace pr_gpu::gpu {

// Sends the edges through two pinned buffers, so that the host fills one while the other is on its way.
class Uploader {
 public:
  Uploader(const EdgeList& edges, EdgeIndex piece, const Stream& stream)
      : edges_(edges),
        stream_(stream),
        batch_(std::clamp<EdgeIndex>(edges.size(), 1, std::min(piece, kBatch))) {
    for (const std::span<Edge> run : edges.runs) run_starts_.push_back(run_starts_.back() + run.size());
    device_ = DeviceArray<Edge>(batch_);
    pinned_ = allocate_pinned<Edge>(2 * batch_);
  }

  // Sends pick(edge) for each edge, and calls use(items on the device, their count) for each batch.
  template <class Item, class Pick, class Use>
  void send(Pick pick, Use use) {
    static_assert(sizeof(Item) <= sizeof(Edge));
    auto* const device = reinterpret_cast<Item*>(device_.data());
    for (EdgeIndex first = 0, turn = 0; first < run_starts_.back(); first += batch_, turn ^= 1) {
      const EdgeIndex count = std::min(batch_, run_starts_.back() - first);
      auto* const pinned = reinterpret_cast<Item*>(pinned_.get() + turn * batch_);
      sent_[turn].wait();
      parallel_ranges(count, [&](std::size_t begin, std::size_t end) {
        stage(first + begin, first + end, pinned + begin, pick);
      });
      check(cudaMemcpyAsync(device, pinned, count * sizeof(Item), cudaMemcpyHostToDevice, stream_),
            "uploading");
      sent_[turn].record(stream_);
      use(device, count);
    }
    stream_.wait();
  }

 private:
  static constexpr EdgeIndex kBatch = 1 << 21;  // 16 MiB: fills the bus, and is quick to pin

  template <class Item, class Pick>
  void stage(EdgeIndex begin, EdgeIndex end, Item* to, Pick pick) const {
    std::size_t run =
        std::upper_bound(run_starts_.begin(), run_starts_.end(), begin) - run_starts_.begin() - 1;
    for (; begin < end; begin = run_starts_[++run]) {
      const Edge* const from = edges_.runs[run].data() + (begin - run_starts_[run]);
      to = std::transform(from, from + (std::min(end, run_starts_[run + 1]) - begin), to, pick);
    }
  }

  const EdgeList& edges_;
  const Stream& stream_;
  EdgeIndex batch_;
  std::vector<EdgeIndex> run_starts_ = {0};
  DeviceArray<Edge> device_;
  PinnedArray<Edge> pinned_;
  std::array<Event, 2> sent_;
};

}  // namespace pr_gpu::gpu
