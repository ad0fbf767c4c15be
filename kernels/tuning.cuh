// Every number that shapes the step kernel. `scripts/gpu-check sweep` builds the benchmark with other values
// of the macros. They change the order of the sums, so a build has one set.
#pragma once

#include "backend/backend.h"
#include "backend/tiles.h"

#ifndef PR_GPU_EDGES_PER_LANE
#define PR_GPU_EDGES_PER_LANE 16
#endif
#ifndef PR_GPU_ROWS_PER_LANE
#define PR_GPU_ROWS_PER_LANE 4
#endif
#ifndef PR_GPU_ROUNDS_PER_PIECE
#define PR_GPU_ROUNDS_PER_PIECE 4
#endif
#ifndef PR_GPU_TILES_PER_WARP
#define PR_GPU_TILES_PER_WARP 4
#endif
#ifndef PR_GPU_WARPS_PER_BLOCK
#define PR_GPU_WARPS_PER_BLOCK 4
#endif
#ifndef PR_GPU_BLOCKS_PER_SM
#define PR_GPU_BLOCKS_PER_SM 6
#endif

namespace pr_gpu::gpu {

inline constexpr int kLanes = 32;

struct Tuning {
  // The gathers that a lane has in flight. More hide latency and spread a tile's fixed cost; each takes two
  // registers and 9 bytes of shared memory a lane.
  static constexpr int kEdgesPerLane = PR_GPU_EDGES_PER_LANE;
  // Rows of four edges or more fill a tile with edges first. Each takes four registers.
  static constexpr int kRowsPerLane = PR_GPU_ROWS_PER_LANE;
  // A round of a long row skips the staging and the updates, so four cost about as much as one tile of rows.
  static constexpr int kRoundsPerPiece = PR_GPU_ROUNDS_PER_PIECE;
  // Spreads the cost of the block's reduction; more lengthens the last, partly idle wave of blocks.
  static constexpr int kTilesPerWarp = PR_GPU_TILES_PER_WARP;
  // A block holds its place until its slowest warp is done, so blocks are small.
  static constexpr int kWarpsPerBlock = PR_GPU_WARPS_PER_BLOCK;
  // Leaves 80 registers a thread, and half of an H100's L1 for the gathered shares.
  static constexpr int kBlocksPerSm = PR_GPU_BLOCKS_PER_SM;
  // A warp takes several tiles only where this many warps remain, about two waves of an H100.
  static constexpr int kFewestWarps = 8192;
  // Steps that are queued between two looks at their totals. Those past convergence cost only their launch.
  static constexpr int kStepsPerBatch = 16;

  static constexpr int kThreads = kWarpsPerBlock * kLanes;
  static constexpr int kTileEdges = kEdgesPerLane * kLanes;
  // Aligned to a warp's width, each load of indices is one 128-byte line.
  static constexpr TileLimits kLimits = {kRowsPerLane * kLanes, kTileEdges, kRoundsPerPiece* kTileEdges,
                                         kLanes, 4096};
};

static_assert(Tuning::kEdgesPerLane == 4 || Tuning::kEdgesPerLane == 8 || Tuning::kEdgesPerLane == 16);
static_assert(Tuning::kEdgesPerLane + Tuning::kRoundsPerPiece + 12 <= kDeepestSum);
static_assert(Tuning::kRowsPerLane * Tuning::kTilesPerWarp + 5 + Tuning::kWarpsPerBlock <= kDeepestSum);

}  // namespace pr_gpu::gpu
