// The GPU's one routine for summing values over in-links, in fp64 for power steps and in fp32 for sweeps. A
// pass calls it for the remote edges (accumulate.cuh) and then for each tile's local ones (tile.cuh). Nothing
// is written while remote edges read, so values change in place.
//
// Every load of entries is a whole 128-byte line, and is marked to leave the caches before the gathered
// values.
#pragma once

#include <type_traits>

#include "backend/slices.h"
#include "pack.cuh"
#include "tuning.cuh"

namespace pr_gpu::gpu {

inline constexpr unsigned kAllLanes = 0xFFFFFFFF;

// Asks for memory to be brought into L2. Called by one thread.
template <class T>
__device__ __forceinline__ void prefetch(const T* begin, std::size_t count) {
#if __CUDA_ARCH__ >= 900
  const std::size_t first = __cvta_generic_to_global(begin) / 16 * 16;
  const auto bytes = static_cast<unsigned>(__cvta_generic_to_global(begin + count) - first) / 16 * 16;
  if (Tuning::kPrefetch && bytes > 0)
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(first), "r"(bytes));
#endif
}

template <class Value>
__device__ Value* shared_values() {
  extern __shared__ double room[];
  return reinterpret_cast<Value*>(room);
}

template <class Value>
__device__ __forceinline__ void add_lane_below(Value& sum, unsigned distance) {
  sum += __shfl_down_sync(kAllLanes, sum, distance);
}

template <class Value>
__device__ __forceinline__ void add_lane_below(Pack<Value>& sum, unsigned distance) {
#pragma unroll
  for (Value& part : sum.of) add_lane_below(part, distance);
}

// One 16-byte load.
__device__ __forceinline__ Slice load_slice(const Slice* slice) {
  const uint4 bits = __ldg(reinterpret_cast<const uint4*>(slice));
  Slice loaded;
  memcpy(&loaded, &bits, sizeof(loaded));
  return loaded;
}

// One lane's way down a slice. value_of(source) gives a Value or a Pack of them. Local entries that a further
// round will read again are not streamed.
template <Part kPart, bool kWeighted, bool kStream, class Value, class ValueOf>
class LaneSum {
 public:
  using Sum = std::invoke_result_t<ValueOf, unsigned>;

  __device__ __forceinline__ LaneSum(const Slice& slice, const ValueOf& value_of)
      : value_of_(value_of),
        words_(static_cast<const unsigned*>(slice.entries) + threadIdx.x % kLanes),
        weights_(weights_of<kPart>(slice, kLanes) + threadIdx.x % kLanes),
        head_(load(words_)) {
    const double* const first_weight = weights_;
    weights_ += kLocal ? kLanes : 0;
    unsigned left = slice.depth / kPerWord;
#pragma unroll 1
    for (; left >= kLoads; left -= kLoads) add_words<kLoads>();
    add_rest<0, kLoads - 1>(left);
    if constexpr (kLocal) sum += term(head_ >> 16, first_weight);
  }

  __device__ unsigned destination() const { return kLocal ? head_ & 0xFFFF : head_; }

  Sum sum{};

 private:
  static constexpr bool kLocal = kPart == Part::kLocal;
  static constexpr int kPerWord = kLocal ? 2 : 1;
  // As many as the registers hold.
  static constexpr int kLoads = sizeof(Sum) > sizeof(Value) ? 2
                                : kWeighted                 ? Tuning::kLoads / 2
                                                            : Tuning::kLoads;

  template <class T>
  __device__ __forceinline__ static T load(const T* at) {
    return kStream ? __ldcs(at) : __ldg(at);
  }

  __device__ __forceinline__ Sum term(unsigned source, const double* weight) const {
    if constexpr (kWeighted) {
      return value_of_(source) * static_cast<Value>(load(weight));
    } else {
      return value_of_(source);
    }
  }

  // All loads start before any is used.
  template <int kCount>
  __device__ __forceinline__ void add_words() {
    unsigned word[kCount];
#pragma unroll
    for (int i = 0; i < kCount; ++i) word[i] = load(words_ + (1 + i) * kLanes);
    const auto terms = [&](int i) {
      Sum both = term(kLocal ? word[i] & 0xFFFF : word[i], weights_ + kPerWord * i * kLanes);
      if constexpr (kLocal) both += term(word[i] >> 16, weights_ + (2 * i + 1) * kLanes);
      return both;
    };
    Sum part = terms(0);
#pragma unroll
    for (int i = 1; i < kCount; ++i) part += terms(i);
    sum += part;
    words_ += kCount * kLanes;
    weights_ += kPerWord * kCount * kLanes;
  }

  // From kLeast to kMost words, in one batch: most slices are that shallow, and then wait for memory only
  // once.
  template <int kLeast, int kMost>
  __device__ __forceinline__ void add_rest(unsigned count) {
    if constexpr (constexpr int kMiddle = (kLeast + kMost) / 2; kLeast < kMost) {
      count <= kMiddle ? add_rest<kLeast, kMiddle>(count) : add_rest<kMiddle + 1, kMost>(count);
    } else if constexpr (kLeast > 0) {
      add_words<kLeast>();
    }
  }

  const ValueOf& value_of_;
  const unsigned* words_;
  const double* weights_;
  unsigned head_;
};

// A warp sums slices `index`, `index + stride` and so on below `count`, and calls deliver(slice, destination,
// sum) for each row.
template <Part kPart, bool kWeighted, bool kStream, class Value, class ValueOf, class Deliver>
__device__ __forceinline__ void sum_slices(const Slice* slices, unsigned index, unsigned stride,
                                           unsigned count, const ValueOf& value_of, Deliver deliver) {
  if (index >= count) return;
  // Descriptions are loaded ahead. A tile asks for a whole band's entries, so one is enough there.
  constexpr bool kTwoAhead = kPart == Part::kRemote;
  const auto slice_at = [=](unsigned at) { return load_slice(slices + min(at, count - 1)); };
  Slice next = slice_at(index);
  Slice after = kTwoAhead ? slice_at(index + stride) : next;
#pragma unroll 1
  do {
    const Slice slice = next;
    index += stride;
    next = kTwoAhead ? after : slice_at(index);
    if constexpr (kTwoAhead) {
      after = slice_at(index + stride);
      if (threadIdx.x % kLanes == 0)
        prefetch(static_cast<const unsigned*>(next.entries),
                 (next.depth + 1) * kLanes + (kWeighted ? 2 * next.depth * kLanes : 0));
    }
    LaneSum<kPart, kWeighted, kStream, Value, ValueOf> lane(slice, value_of);
#pragma unroll 1
    for (unsigned distance = slice.group / 2; distance > 0; distance /= 2) add_lane_below(lane.sum, distance);
    if (lane.destination() != kNowhere<kPart>) deliver(slice, lane.destination(), lane.sum);
  } while (index < count);
}

}  // namespace pr_gpu::gpu
