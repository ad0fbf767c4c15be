#include <algorithm>
#include <fstream>

#include "cpu/backend.h"
#include "cusparse_backend.cuh"
#include "gpu.h"
#include "platform.h"
#include "runtime.cuh"
#include "support/stopwatch.h"

namespace pr_gpu::bench {
namespace {

// The best of a few batches of copies, each far larger than the L2 cache.
double copy_bandwidth(const cudaDeviceProp& properties) {
  constexpr int kCopies = 8;
  const std::size_t bytes = std::min(std::size_t{1} << 30, properties.totalGlobalMem / 16);
  const gpu::Stream stream;
  const gpu::DeviceArray<std::byte> from(bytes);
  const gpu::DeviceArray<std::byte> to(bytes);
  stream.zero(from.data(), bytes);
  double best = 0;
  for (int run = 0; run < 4; ++run) {
    Stopwatch watch;
    for (int copy = 0; copy < kCopies; ++copy) stream.copy(to.data(), from.data(), bytes);
    stream.wait();
    best = std::max(best, 2.0 * kCopies * bytes / watch.lap());
  }
  return best;
}

std::string driver_version() {
  int cuda = 0;
  gpu::check(cudaDriverGetVersion(&cuda), "naming its driver");
  std::string release;
  std::ifstream("/sys/module/nvidia/version") >> release;
  return (release.empty() ? "" : release + " ") + "for CUDA " + gpu::version_text(cuda);
}

}  // namespace

Platform gpu_platform(int index) {
  const gpu::Card card = gpu::open_card(index);
  cudaDeviceProp properties{};
  gpu::check(cudaGetDeviceProperties(&properties, index), "describing itself");
  return {card.name,
          "driver " + driver_version() + ", built with " + gpu::describe_build(),
          static_cast<std::uint64_t>(properties.l2CacheSize),
          copy_bandwidth(properties),
          {"pr_gpu",
           [card](EdgeList& edges) {
             std::unique_ptr<Backend> backend = gpu::make_backend(edges, card);
             if (!backend) throw gpu::OutOfDeviceMemory();
             return backend;
           }},
          {"the CPU backend", [](EdgeList& edges) { return cpu::make_backend(std::move(edges)); }},
          cusparse_contenders()};
}

}  // namespace pr_gpu::bench
