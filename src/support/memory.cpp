// The first touch of a page costs more than most passes over it. So the pages of a freed block are kept, and
// are moved to the next block that is asked for: each phase of a run reuses those of the one before.
#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>
#include <unordered_map>

#include "pr_gpu/buffer.h"
#include "support/arithmetic.h"
#include "support/limits.h"

namespace pr_gpu {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;

// AddressSanitizer sees the bounds of heap blocks only, so under it nothing is mapped.
#ifdef PR_GPU_SANITIZE
constexpr std::size_t kMappedFrom = SIZE_MAX;
#else
constexpr std::size_t kMappedFrom = kHugePage;
#endif

// Whole huge pages within one of the kernel's mappings, which is what can be moved at once.
using Extent = std::span<std::byte>;

class PagePool {
 public:
  void* allocate(std::size_t size) {
    const std::scoped_lock lock(mutex_);
    Extent rest = reserve(size);
    if (rest.empty() && !spare_.empty()) {
      release_spare();  // a limit on address space counts it
      rest = reserve(size);
    }
    if (rest.empty()) throw std::bad_alloc();

    std::byte* const block = rest.data();
    std::vector<Extent>& extents = blocks_[block];
    while (!rest.empty() && !spare_.empty()) {
      const Extent from = spare_.back().first(std::min(rest.size(), spare_.back().size()));
      if (mremap(from.data(), from.size(), from.size(), MREMAP_MAYMOVE | MREMAP_FIXED, rest.data()) ==
          MAP_FAILED)
        break;
      extents.push_back(rest.first(from.size()));
      rest = rest.subspan(from.size());
      spare_.back() = spare_.back().subspan(from.size());
      if (spare_.back().empty()) spare_.pop_back();
    }
    if (!rest.empty()) extents.push_back(rest);
    // So that free() need not allocate.
    spare_.reserve(spare_.size() + (extents_in_use_ += extents.size()));
    return block;
  }

  void free(void* block) noexcept {
    const std::scoped_lock lock(mutex_);
    const auto entry = blocks_.find(block);
    // A block's end is the least likely to have been touched, so it is reused last.
    spare_.insert(spare_.end(), entry->second.rbegin(), entry->second.rend());
    extents_in_use_ -= entry->second.size();
    blocks_.erase(entry);
    if (blocks_.empty() && spare_bytes() > kKeptWhenIdle) release_spare();
  }

  void trim() {
    const std::scoped_lock lock(mutex_);
    release_spare();
  }

 private:
  static constexpr std::size_t kKeptWhenIdle = 64 << 20;

  static Extent reserve(std::size_t size) {
    void* const mapped =
        mmap(nullptr, size + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) return {};
    const std::size_t skip = -reinterpret_cast<std::uintptr_t>(mapped) % kHugePage;
    const Extent aligned(static_cast<std::byte*>(mapped) + skip, size);
    if (skip > 0) munmap(mapped, skip);
    munmap(aligned.data() + size, kHugePage - skip);
    madvise(aligned.data(), size, MADV_HUGEPAGE);
    return aligned;
  }

  std::size_t spare_bytes() const {
    std::size_t bytes = 0;
    for (const Extent extent : spare_) bytes += extent.size();
    return bytes;
  }

  void release_spare() {
    for (const Extent extent : spare_) munmap(extent.data(), extent.size());
    spare_.clear();
  }

  std::mutex mutex_;
  std::size_t extents_in_use_ = 0;
  std::unordered_map<void*, std::vector<Extent>> blocks_;
  std::vector<Extent> spare_;
};

// It outlives any static buffer.
PagePool& pool() {
  static auto* const instance = new PagePool;
  return *instance;
}

std::atomic<std::uint64_t> bytes_in_use = 0;

std::size_t size_taken(std::size_t bytes) {
  return bytes < kMappedFrom ? bytes : ceil_div(bytes, kHugePage) * kHugePage;
}

}  // namespace

void* allocate_bytes(std::size_t bytes) {
  const std::size_t size = size_taken(bytes);
  try {
    if ((bytes_in_use += size) + kProgramBytes > memory_limit()) throw std::bad_alloc();
    return bytes < kMappedFrom ? ::operator new(size) : pool().allocate(size);
  } catch (const std::bad_alloc&) {
    bytes_in_use -= size;
    throw;
  }
}

void free_bytes(void* block, std::size_t bytes) noexcept {
  bytes_in_use -= size_taken(bytes);
  if (bytes < kMappedFrom) return ::operator delete(block);
  pool().free(block);
}

std::uint64_t memory_left() { return working_memory() - std::min(working_memory(), bytes_in_use.load()); }

void trim_memory() {
  pool().trim();
  malloc_trim(0);
}

}  // namespace pr_gpu
