#pragma once

#include "layout.cuh"
#include "pr_gpu/solve.h"

namespace pr_gpu::gpu {

inline constexpr std::size_t kOrderingBytesPerNode = 9;

// Backend::leaders, sorted on the device; only the leaders are downloaded. Deterministic. It borrows the
// shares' memory and room for as many keys, and takes kOrderingBytesPerNode more.
Ranking order_ranks(const double* rank, double* share, double* spare_keys, const Layout& layout,
                    std::size_t top, Ferry& ferry, const Stream& stream);

}  // namespace pr_gpu::gpu
