#pragma once

#include <memory>

#include "backend/corrector.h"
#include "cpu/state.h"

namespace pr_gpu::cpu {

// For each vector it takes 12 bytes a node and, for each slot of history, 8 a node of the core. Null if there
// is no room.
template <std::size_t kWidth>
std::unique_ptr<Corrector> make_corrector(const Layout& layout, State<kWidth>& state, unsigned history);

}  // namespace pr_gpu::cpu
