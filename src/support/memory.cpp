#include <sys/mman.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>

#include "pr_gpu/buffer.h"

namespace pr_gpu {
namespace {

// The size of a huge page. AddressSanitizer sees the bounds of heap blocks only, so under it nothing is
// mapped.
#ifdef __SANITIZE_ADDRESS__
constexpr std::size_t kMappedFrom = SIZE_MAX;
#else
constexpr std::size_t kMappedFrom = std::size_t{2} << 20;
#endif

// The tightest limit on this process's control group or any above it, in version 2 or version 1.
std::uint64_t control_group_limit() {
  std::uint64_t limit = UINT64_MAX;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    const std::filesystem::path root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    std::filesystem::path group = std::filesystem::path(line.substr(line.find(":/") + 1)).relative_path();
    for (;; group = group.parent_path()) {
      std::ifstream file(root / group / (unified ? "memory.max" : "memory.limit_in_bytes"));
      if (std::uint64_t bytes = 0; file >> bytes) limit = std::min(limit, bytes);
      if (group.empty()) break;
    }
  }
  return limit;
}

// A sixteenth is kept for small blocks, stacks and page tables.
std::uint64_t mappable_bytes() {
  struct sysinfo machine {};
  sysinfo(&machine);
  const std::uint64_t ram =
      std::min<std::uint64_t>(machine.totalram * machine.mem_unit, control_group_limit());
  return ram - ram / 16 + machine.totalswap * machine.mem_unit;
}

std::atomic<std::uint64_t> mapped_bytes;

}  // namespace

void* allocate_bytes(std::size_t bytes) {
  if (bytes < kMappedFrom) return ::operator new(bytes);
  static const std::uint64_t limit = mappable_bytes();
  void* const block = (mapped_bytes += bytes) > limit
                          ? MAP_FAILED
                          : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block == MAP_FAILED) {
    mapped_bytes -= bytes;
    throw std::bad_alloc();
  }
  madvise(block, bytes, MADV_HUGEPAGE);
  return block;
}

void free_bytes(void* block, std::size_t bytes) noexcept {
  if (bytes < kMappedFrom) return ::operator delete(block);
  munmap(block, bytes);
  mapped_bytes -= bytes;
}

}  // namespace pr_gpu
