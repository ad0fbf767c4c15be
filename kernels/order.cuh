#pragma once

#include "layout.cuh"
#include "pr_gpu/solve.h"

namespace pr_gpu::gpu {

inline constexpr std::size_t kOrderingBytesPerNode = 17;

// Backend::leaders, sorted on the device; only the leaders are downloaded. Deterministic. It borrows the
// shares' memory, and takes kOrderingBytesPerNode more.
Ranking order_ranks(const DeviceArray<double>& rank, const DeviceArray<double>& share, const Layout& layout,
                    std::size_t top, const Stream& stream);

}  // namespace pr_gpu::gpu
