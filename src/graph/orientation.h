// Turning edges round, and dropping some.
#pragma once

#include <cstddef>
#include <span>

#include "pr_gpu/edges.h"

namespace pr_gpu {

void reverse(EdgeList& edges);

// Adds the opposite of each edge in those runs, loops aside.
void mirror(EdgeList& edges, std::span<const std::size_t> runs);

// Their nodes stay. Both return how many there were.
EdgeIndex drop_loops(EdgeList& edges);
EdgeIndex drop_weightless(EdgeList& edges);

}  // namespace pr_gpu
