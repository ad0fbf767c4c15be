#include <bit>

#include "ferry.cuh"
#include "support/arithmetic.h"
#include "support/parallel.h"

namespace pr_gpu::gpu {
namespace {

// Fills the bus, and is quick to pin.
constexpr std::size_t kMostLoadBytes = 4 << 20;

}  // namespace

Ferry::Ferry(std::size_t most_bytes)
    : load_bytes_(std::clamp<std::size_t>(std::bit_ceil(most_bytes / 8), 1024, kMostLoadBytes)),
      pinned_(allocate_pinned<std::byte>(kBuffers * load_bytes_)) {}

void Ferry::send(std::byte* device, std::size_t count, std::size_t item_bytes, const Fill& fill,
                 const Stream& stream) {
  const std::size_t load = load_bytes_ / item_bytes;
  for (std::size_t first = 0; first < count; first += load, ++turn_) {
    const std::size_t items = std::min(load, count - first);
    std::byte* const pinned = buffer(turn_);
    arrived_[turn_ % kBuffers].wait();
    parallel_ranges(items, [&](std::size_t begin, std::size_t end) {
      fill(first + begin, first + end, pinned + begin * item_bytes);
    });
    check(cudaMemcpyAsync(device + first * item_bytes, pinned, items * item_bytes, cudaMemcpyHostToDevice,
                          stream),
          "uploading");
    arrived_[turn_ % kBuffers].record(stream);
  }
}

void Ferry::fetch(std::byte* host, const std::byte* device, std::size_t bytes, const Stream& stream) {
  constexpr std::size_t kPageBytes = 4096;
  const std::size_t loads = ceil_div(bytes, load_bytes_);
  const auto size_of = [&](std::size_t load) { return std::min(load_bytes_, bytes - load * load_bytes_); };
  // One load covers few huge pages, so the threads would wait for each other to map them.
  parallel_for(loads, [&](std::size_t load) {
    for (std::size_t at = 0; at < size_of(load); at += kPageBytes) host[load * load_bytes_ + at] = {};
  });
  for (std::size_t load = 0, queued = 0; load < loads; ++load) {
    for (; queued < std::min(loads, load + kBuffers); ++queued) {
      arrived_[queued % kBuffers].hold(stream);
      check(cudaMemcpyAsync(buffer(queued), device + queued * load_bytes_, size_of(queued),
                            cudaMemcpyDeviceToHost, stream),
            "downloading");
      arrived_[queued % kBuffers].record(stream);
    }
    arrived_[load % kBuffers].wait();
    parallel_ranges(size_of(load), [&](std::size_t begin, std::size_t end) {
      std::copy(buffer(load) + begin, buffer(load) + end, host + load * load_bytes_ + begin);
    });
  }
}

}  // namespace pr_gpu::gpu
