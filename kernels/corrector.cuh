#pragma once

#include <memory>

#include "backend/corrector.h"
#include "step.cuh"

namespace pr_gpu::gpu {

// It takes 12 bytes a node and, for each slot of history, 8 a node of the core. Null if there is no room.
// Deterministic. The host waits once for each sweep.
std::unique_ptr<Corrector> make_corrector(const Layout& layout, State& state, unsigned history,
                                          const Stream& stream);

}  // namespace pr_gpu::gpu
