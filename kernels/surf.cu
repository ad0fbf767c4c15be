// A thread for each surfer. All take the same number of steps, so a warp stays together, and the counts are
// integers, so the order of the atomics changes nothing.
#include <vector>

#include "ferry.cuh"
#include "surf.h"

namespace pr_gpu::gpu {
namespace {

constexpr unsigned kSurfThreads = 256;
// Enough to fill any card, in a launch that is too short for a display's watchdog.
constexpr std::uint64_t kStepsPerLaunch = 1 << 28;

__global__ void __launch_bounds__(kSurfThreads)
    surf_kernel(Walk walk, std::uint64_t begin, std::uint64_t end, std::uint64_t* visits) {
  const std::uint64_t surfer = begin + std::uint64_t{blockIdx.x} * kSurfThreads + threadIdx.x;
  if (surfer >= end) return;
  walk.run(surfer,
           [&](NodeId node) { atomicAdd(reinterpret_cast<unsigned long long*>(visits + node), 1ULL); });
}

class Copies {
 public:
  Copies(Ferry& ferry, const Stream& stream) : ferry_(ferry), stream_(stream) {}

  template <class T>
  const T* of(const T* host, std::size_t count) {
    if (host == nullptr) return nullptr;
    T* const device = reinterpret_cast<T*>(arrays_.emplace_back(count * sizeof(T)).data());
    ferry_.upload(device, std::span(host, count), stream_);
    return device;
  }
  Lottery of(const Lottery& host) {
    return {of(host.nodes, host.size), of(host.totals, host.size), host.size};
  }

 private:
  Ferry& ferry_;
  const Stream& stream_;
  std::vector<DeviceArray<std::byte>> arrays_;
};

}  // namespace

Buffer<std::uint64_t> count_visits(const Walk& walk, const Card& card, const SurfObserver& observer) {
  use_card(card.index);
  const Stream stream;
  Ferry ferry(sizeof(double) * (walk.nodes + walk.links.size + 1));
  Copies copies(ferry, stream);
  Walk on_card = walk;
  on_card.offsets = copies.of(walk.offsets, std::size_t{walk.nodes} + 1);
  for (Lottery* const lottery : {&on_card.links, &on_card.teleport, &on_card.spread})
    *lottery = copies.of(*lottery);
  const DeviceArray<std::uint64_t> visits(walk.nodes);
  stream.zero(visits.data(), visits.size());

  for (std::uint64_t begin = 0, end = 0; begin < walk.surfers(); begin = end) {
    end = std::min(begin + kStepsPerLaunch / walk.steps_each, walk.surfers());
    surf_kernel<<<ceil_div(end - begin, kSurfThreads), kSurfThreads, 0, stream>>>(on_card, begin, end,
                                                                                  visits.data());
    check_launch("starting the surfers");
    stream.wait();
    if (observer) observer(std::min(end * walk.steps_each, walk.steps));
  }
  return ferry.download(visits.data(), visits.size(), stream);
}

}  // namespace pr_gpu::gpu
