// What of the machine the library may use.
#pragma once

#include <cstdint>
#include <string>

namespace pr_gpu {

// The number of threads for library calls made from this thread. It changes no result.
void set_thread_count(int threads);
int thread_count();

inline constexpr std::uint64_t kLeastMemory = 64 << 20;

// The resident size that the process is to stay under; by default what the machine and its container allow.
// Not while the library is at work.
void set_memory_limit(std::uint64_t bytes);
std::uint64_t memory_limit();

// Where what does not fit in memory goes; by default $TMPDIR, or else /var/tmp. Likewise.
void set_scratch_folder(const std::string& path);
const std::string& scratch_folder();

}  // namespace pr_gpu
