// The random surfers on the GPU, as host code sees them.
#pragma once

#include "explain/walk.h"
#include "gpu.h"
#include "pr_gpu/surf.h"

namespace pr_gpu::gpu {

// By node. The walk's arrays are on the host.
Buffer<std::uint64_t> count_visits(const Walk& walk, const Card& card, const SurfObserver& observer);

}  // namespace pr_gpu::gpu
