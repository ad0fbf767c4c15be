#pragma once

#include "pr_gpu/surfer.h"
#include "support/disk_array.h"

namespace pr_gpu {

// The values must last.
inline VectorReader reader_of(std::span<const double> values) {
  return [values](NodeId first, std::size_t count) {
    const std::span<const double> some = values.subspan(first, count);
    return Buffer<double>(some.begin(), some.end());
  };
}

inline VectorReader reader_of(const DiskArray<double>& values) {
  return [values](NodeId first, std::size_t count) { return values.load(first, count); };
}

}  // namespace pr_gpu
