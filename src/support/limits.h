// What the machine, or the container, lets this process use, and how the memory is shared out.
#pragma once

#include <cstdint>
#include <string_view>

#include "pr_gpu/resources.h"

namespace pr_gpu {

// For code, stacks and the heap's own.
inline constexpr std::uint64_t kProgramBytes = 8 << 20;

// A sixteenth is kept for page tables and the system.
std::uint64_t usable_memory();

// What a limit leaves for a graph's arrays, after the program and its threads' buffers. Choices that change a
// result follow from this alone.
std::uint64_t working_memory(std::uint64_t limit = memory_limit());
// The smallest limit that leaves that much.
std::uint64_t limit_for(std::uint64_t working);
// Those whose buffers there is room for.
std::uint64_t most_threads();

// Those that are worth their start and their waits, for that many edges and nodes.
inline std::uint64_t threads_worth(std::uint64_t work) { return (work >> 17) + 1; }

// Of working_memory(), what Buffers do not hold now.
std::uint64_t memory_left();
// Gives the pages of freed blocks back to the system, before a phase that would not reuse them.
void trim_memory();

// Throws Error, with the limit that would do, if `what` needs more than working_memory().
void require_memory(std::string_view what, std::uint64_t bytes);

// Makes the default memory limit and thread count this process's share, where several run on one machine.
void share_machine(int processes);

// The processors' worth of time that a quota allows, rounded up; UINT64_MAX without one.
std::uint64_t processor_quota();

}  // namespace pr_gpu
