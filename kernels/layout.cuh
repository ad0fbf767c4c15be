// The graph as the step kernel reads it: the CSC's sources as they are, without padding, cut into tiles of
// one warp each. In place of offsets it has a bit for each edge and 16 for each row.
//
// A warp stages a tile's shares in shared memory. An edge's *position* there counts from the last multiple of
// 32 edges, and lane l sums positions [l, l + 1) × kEdgesPerLane.
#pragma once

#include <cstdint>

#include "build.cuh"
#include "tuning.cuh"

namespace pr_gpu::gpu {

// Two unused slots after every 16 keep both the warp's 8-byte and the lanes' 16-byte accesses free of bank
// conflicts.
__host__ __device__ constexpr unsigned slot_of(unsigned position) { return position + position / 16 * 2; }

// Where a row's sum is found once the lanes have summed their parts: the running sum in the slot of its last
// edge, plus, if it began in an earlier lane, what was carried into that edge's lane.
class RowEnd {
 public:
  static constexpr unsigned kZeroSlot = 16;  // an unused slot that holds 0, for empty rows
  static constexpr unsigned kNoCarry = 0;    // nothing is carried into lane 0

  RowEnd() = default;
  __device__ RowEnd(unsigned slot, unsigned carry_lane) : bits_(slot * kLanes + carry_lane) {}
  __device__ unsigned slot() const { return bits_ / kLanes; }
  __device__ unsigned carry_lane() const { return bits_ % kLanes; }

 private:
  std::uint16_t bits_;
};

struct Layout {
  GraphSize size;
  DeviceArray<Tile> tiles;
  DeviceArray<Hub> hubs;
  DeviceArray<std::uint16_t>
      row_starts;  // for each tile and lane: bit i is set if its i-th edge starts a row
  DeviceArray<RowEnd> row_ends;
  DeviceArray<NodeId> sources;
  DeviceArray<NodeId> out_degree;
};

// Deterministic. Its workspace is 16 bytes for each window of rows.
Layout lay_out(DeviceCsc graph, const Stream& stream);

}  // namespace pr_gpu::gpu
