// The textbook's costs of a MapReduce round in k×k blocks: equal bands, ranks of 8 bytes, and ids and degrees
// of 4. All sizes are bytes.
#pragma once

#include <vector>

#include "graph/stored.h"

namespace pr_gpu::blocks {

// What the costs depend on.
struct Census {
  std::uint64_t nodes;
  std::uint64_t edges;
  std::uint32_t bands;
  std::vector<double> block_work;  // the edges of block (a, b) are at a·k + b
  double source_records = 0;       // the pairs of a source and a block that has edges from it
  double combined_records = 0;     // likewise of a destination
};

// The bins that are not empty after `balls` were thrown at random.
double bins_hit(double bins, double balls);

Census take_census(const StoredGraph& graph, std::uint32_t bands);
// What is to be expected if the edges are spread at random.
Census expected_census(const GraphShape& shape, std::uint64_t dead_ends, std::uint32_t bands);

// Of one machine of a cluster. These are assumptions.
struct Cluster {
  static constexpr double kEdgesPerSecond = 1e9;
  static constexpr double kRecordsPerSecond = 1e9;
  static constexpr double kNetworkBytesPerSecond = 1.25e9;
  static constexpr double kMessageSeconds = 50e-6;
};

struct TextbookCosts {
  double dense;
  double adjacency;
  double blocks;
  double task_vectors;
  double task_input;             // I
  double reduce_input;           // H
  double combined_reduce_input;  // H with Combine, which Q cannot exceed
  double map_work;               // the edges of the busiest machine
  double speed_up;
  double network;  // Q, if a record is reduced on any machine alike
  struct {
    double dead_end_mass;
    double map;
    double shuffle;
    double reduce;
    double synchronisation;

    double all() const { return dead_end_mass + map + shuffle + reduce + synchronisation; }
  } seconds;
};

// The largest blocks are dealt out first, each to the machine that has the least.
TextbookCosts textbook_costs(const Census& census, std::uint32_t machines);

}  // namespace pr_gpu::blocks
