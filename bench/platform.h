// A device to measure on, and who competes on it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "backend/backend.h"

namespace pr_gpu::bench {

struct Contender {
  std::string name;
  // It may use up the edges, or return null for a graph that its format cannot hold.
  std::function<std::unique_ptr<Backend>(EdgeList&)> build;
};

struct Platform {
  std::string name;
  std::string software;       // the driver and the toolkit, or the threads
  std::uint64_t cache_bytes;  // a card's L2, or a processor's last level
  double copy_bandwidth;      // bytes read and written in a second
  Contender product;
  Contender oracle;  // validates all the others
  std::vector<Contender> baselines;
};

Platform cpu_platform();

// Throws gpu::Unfit.
Platform gpu_platform(int card);

}  // namespace pr_gpu::bench
