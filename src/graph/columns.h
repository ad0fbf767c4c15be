// The items of a caller's arrays, for host and device alike.
#pragma once

#include <string>

#include "pr_gpu/arrays.h"
#include "pr_gpu/error.h"
#include "support/arithmetic.h"

namespace pr_gpu {

template <class Number>
PR_GPU_HOST_DEVICE Number item_of(const Column& column, EdgeIndex index) {
  const auto at = static_cast<std::ptrdiff_t>(index) * column.stride;
  switch (column.type) {
    case Column::Type::kInt32:
      return static_cast<Number>(static_cast<const std::int32_t*>(column.data)[at]);
    case Column::Type::kUint32:
      return static_cast<Number>(static_cast<const std::uint32_t*>(column.data)[at]);
    case Column::Type::kInt64:
      return static_cast<Number>(static_cast<const std::int64_t*>(column.data)[at]);
    case Column::Type::kUint64:
      return static_cast<Number>(static_cast<const std::uint64_t*>(column.data)[at]);
    case Column::Type::kFloat32:
      return static_cast<Number>(static_cast<const float*>(column.data)[at]);
    default:
      return static_cast<Number>(static_cast<const double*>(column.data)[at]);
  }
}

// With these bits flipped, the ends' bits sort as their values do. Throws UsageError unless they are whole
// numbers that one type can hold.
inline std::uint64_t sign_flip(const EdgeArrays& arrays) {
  using Type = Column::Type;
  const auto has = [&](Type type) { return arrays.sources.type == type || arrays.targets.type == type; };
  if (has(Type::kFloat32) || has(Type::kFloat64) ||
      (has(Type::kUint64) && (has(Type::kInt32) || has(Type::kInt64))))
    throw UsageError(
        "sources and targets must be integers, and uint64 cannot go with a signed type; convert them");
  return has(Type::kUint64) ? 0 : std::uint64_t{1} << 63;
}

[[noreturn]] inline void refuse_number_past(NodeId nodes) {
  throw UsageError("a source or target is negative, or is not below the number of nodes, " +
                   std::to_string(nodes));
}

}  // namespace pr_gpu
