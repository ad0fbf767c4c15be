// Every number that shapes the kernels. `scripts/gpu-check sweep` builds the benchmark with other values of
// the macros. They change the order of the sums, so a build has one set.
#pragma once

#include <algorithm>

#include "backend/backend.h"
#include "backend/tile_grid.h"

#ifndef PR_GPU_TILE_ROWS
#define PR_GPU_TILE_ROWS 4096
#endif
#ifndef PR_GPU_BANDS
#define PR_GPU_BANDS 4
#endif
#ifndef PR_GPU_TILE_THREADS
#define PR_GPU_TILE_THREADS 256
#endif
#ifndef PR_GPU_TILES_PER_SM
#define PR_GPU_TILES_PER_SM 4
#endif
#ifndef PR_GPU_ROW_DEPTH
#define PR_GPU_ROW_DEPTH 32
#endif
#ifndef PR_GPU_LOADS
#define PR_GPU_LOADS 8
#endif
#ifndef PR_GPU_STAGES
#define PR_GPU_STAGES 4
#endif
#ifndef PR_GPU_LOCAL_ROUNDS
#define PR_GPU_LOCAL_ROUNDS 2
#endif
#ifndef PR_GPU_PREFETCH
#define PR_GPU_PREFETCH 1
#endif
#ifndef PR_GPU_HOT_KIB
#define PR_GPU_HOT_KIB 160
#endif

namespace pr_gpu::gpu {

inline constexpr int kLanes = 32;

struct Shape {
  static constexpr std::uint32_t kLanes = gpu::kLanes;
  // Deeper slices spread their fixed cost, shallower ones pad less and let a band's warps finish together.
  static constexpr std::uint32_t kRowDepth = PR_GPU_ROW_DEPTH;
  static constexpr std::uint32_t kPieceDepth = 64;
  // A warp's load is then one 128-byte line, and holds two local entries a lane.
  static constexpr std::uint32_t kWordBytes = 4;
};

struct Tuning {
  // In fp64 a tile takes 10 bytes of shared memory a row, so four fit on an A100's SM. Cards with less room,
  // and graphs too small to fill a card with such tiles, get smaller ones.
  static constexpr std::uint32_t kMostTileRows = PR_GPU_TILE_ROWS;
  static constexpr std::uint32_t kFewestTileRows = 1024;
  // More bands converge a little faster, but each costs two barriers and its own padding.
  static constexpr std::uint32_t kBands = PR_GPU_BANDS;
  // Together, half of an SM's threads, at 64 registers each.
  static constexpr int kTileThreads = PR_GPU_TILE_THREADS;
  static constexpr int kTilesPerSm = PR_GPU_TILES_PER_SM;
  // The words that a lane has in flight.
  static constexpr int kLoads = PR_GPU_LOADS;
  // More stages converge faster, but each is up to three launches, which must fill the card.
  static constexpr std::uint32_t kMostStages = PR_GPU_STAGES;
  // A further round finds its entries in L2, and saves more sweeps than it costs.
  static constexpr unsigned kLocalRounds = PR_GPU_LOCAL_ROUNDS;
  // Shared memory for the values of the hot rows. Gathers that miss need the rest of L1 while they wait.
  static constexpr std::size_t kMostHotBytes = PR_GPU_HOT_KIB << 10;
  // An SM has one such block, so that it holds them once.
  static constexpr int kRemoteThreads = 1024;
  // Whether what is read next is first asked into L2, on cards that can do that for a whole range.
  static constexpr bool kPrefetch = PR_GPU_PREFETCH != 0;
  // For all other kernels.
  static constexpr int kThreads = 256;
  // Steps that are queued between two looks at their totals. Those past convergence cost only their launch.
  static constexpr int kStepsPerBatch = 16;

  static constexpr std::size_t shared_bytes(std::size_t tile_rows, std::size_t value_bytes) {
    return (tile_rows + 1 + tile_rows / kBands) * value_bytes;
  }
};

// A row's sum goes through a batch of loads, a lane's batches and its rest, the lanes, and a hub's second
// level.
static_assert(Tuning::kLoads +
                  std::max(Tuning::kMostTileRows / kLanes / 2, Shape::kPieceDepth) / Tuning::kLoads + 5 + 5 +
                  8 <=
              kDeepestSum);
static_assert(Tuning::kMostTileRows / Tuning::kTileThreads + 5 + Tuning::kTileThreads / kLanes <=
              kDeepestSum);

}  // namespace pr_gpu::gpu
