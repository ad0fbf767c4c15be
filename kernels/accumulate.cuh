// The first part of a pass: a warp takes slices of remote edges, and leaves each row's sum in `partial`.
// Slices hold about equal work whatever the rows are, so a hub is spread over the card.
#pragma once

#include "backend/mapper.h"
#include "backend/update.h"
#include "layout.cuh"
#include "pack.cuh"

namespace pr_gpu::gpu {

// How an array holds the vectors of a backend: one after another, each with room for a zero after its rows.
struct Planes {
  unsigned width;
  std::size_t stride;

  Planes(unsigned vectors, NodeId rows) : width(vectors), stride(ceil_div(std::size_t{rows} + 1, 32) * 32) {}
  std::size_t size() const { return width * stride; }
};

// Steps that follow a converged one do nothing.
struct Halt {
  const CarefulTotals* before = nullptr;  // of each vector
  double at_delta = -1;

  __device__ bool holds(unsigned width) const {
    bool all = at_delta >= 0;
    for (unsigned vector = 0; all && vector < width; ++vector) all = before[vector].delta.value() <= at_delta;
    return all;
  }
};

template <class Value>
class Accumulator {
 public:
  // `values` must have a zero after the border's rows.
  Accumulator(const Layout& layout, Planes planes, Value* values, const Stream& stream);

  // A batch is gathered from a copy in which a row's values lie together. This renews it for tiles [begin,
  // end).
  void notice(std::uint32_t begin, std::uint32_t end, Halt halt = {}) const;

  // Queues the rows of tiles [begin, end).
  void queue(std::uint32_t begin, std::uint32_t end, Halt halt = {}) const;

  // Waits for it.
  void trade(const Courier& courier) const;

  // Lends `borrow` the memory of the sums, between passes.
  template <class Borrow>
  auto lend(Borrow borrow) const {
    auto result = borrow(partial_.data());
    stream_.zero(partial_.data(), planes_.stride);
    return result;
  }

  const Planes& planes() const { return planes_; }
  const Value* partial() const { return partial_.data(); }

 private:
  const Layout& layout_;
  Planes planes_;
  Value* values_;
  const Stream& stream_;
  DeviceArray<Pack<Value>> packs_;
  DeviceArray<Value> partial_;  // rows without remote edges stay 0
  DeviceArray<Value> pieces_;
  mutable PinnedArray<Value> staging_;  // for an MPI that takes only the host's memory
  NodeId hot_rows_;
  unsigned blocks_;
};

// Queues the same for a parcel of a block, which lies relocated at `place`, and adds to `sums`.
void accumulate_parcel(const Parcel& parcel, const std::byte* place, bool is_weighted, const double* shares,
                       double* sums, double* pieces, unsigned sms, const Stream& stream);

}  // namespace pr_gpu::gpu
