#include <algorithm>
#include <fstream>

#include "cpu/backend.h"
#include "platform.h"
#include "reference/backend.h"
#include "support/parallel.h"
#include "support/stopwatch.h"
#include "support/text.h"

namespace pr_gpu::bench {
namespace {

std::string processor_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "CPU";
}

std::uint64_t last_level_cache() {
  std::uint64_t kibibytes = 0;
  std::ifstream("/sys/devices/system/cpu/cpu0/cache/index3/size") >> kibibytes;
  return kibibytes << 10;
}

double copy_bandwidth() {
  const Buffer<std::uint64_t> from(1 << 25, 1);
  Buffer<std::uint64_t> to(from.size());
  double best = 0;
  for (int run = 0; run < 4; ++run) {
    Stopwatch watch;
    parallel_ranges(from.size(), [&](std::size_t begin, std::size_t end) {
      std::copy(from.data() + begin, from.data() + end, to.data() + begin);
    });
    best = std::max(best, static_cast<double>(2 * from.size() * sizeof(from[0])) / watch.lap());
  }
  return best;
}

}  // namespace

Platform cpu_platform() {
  return {processor_name(),
          counted(thread_count(), "thread"),
          last_level_cache(),
          copy_bandwidth(),
          {"pr_gpu", [](EdgeList& edges) { return cpu::make_backend(std::move(edges)); }},
          {"the reference", [](EdgeList& edges) { return reference::make_backend(edges); }},
          {}};
}

}  // namespace pr_gpu::bench
