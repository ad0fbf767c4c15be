// What this program will need to rank a graph from text on one machine's CPU, with the default settings.
#pragma once

#include <optional>

#include "graph/footprint.h"

namespace pr_gpu::blocks {

// Of a pass in memory, on one thread.
inline constexpr double kEdgeSeconds = 1.5e-9;
inline constexpr double kNodeSeconds = 3e-9;

struct Forecast {
  std::uint32_t bands;  // 0 for a run in memory
  bool vectors_on_disk;
  std::uint64_t least_limit;  // on memory, for such a run
  std::uint64_t memory;       // resident, at its peak
  std::uint64_t scratch;
  std::uint64_t card;  // to hold all of it on a GPU
  std::uint64_t most_passes;
  struct {
    double read;
    double build;
    double pass;
    double write;
  } seconds;
};

struct Workload {
  GraphShape shape;
  std::uint64_t dead_ends = 0;
  bool has_text_labels = false;
  std::uint64_t repeats = 0;  // they are read, so they take room too
};

Forecast forecast(const Workload& graph, std::optional<std::uint32_t> bands, std::uint64_t memory_limit,
                  int threads);

}  // namespace pr_gpu::blocks
