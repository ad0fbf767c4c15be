// Finding the strong components that a surfer can leave only by a jump.
#pragma once

#include "explain/link_table.h"

namespace pr_gpu {

inline constexpr NodeId kNoTrap = kMaxNodes + 1;

// Each node's trap, numbered from 0 in the order of their first nodes, or kNoTrap.
Buffer<NodeId> find_traps(const LinkTable& links);

}  // namespace pr_gpu
