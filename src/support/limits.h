// What the machine, or the container, lets this process use.
#pragma once

#include <cstdint>

namespace pr_gpu {

// For large blocks. A sixteenth is kept for small ones, stacks and page tables.
std::uint64_t usable_memory();

// The processors' worth of time that a quota allows, rounded up; UINT64_MAX without one.
std::uint64_t processor_quota();

}  // namespace pr_gpu
