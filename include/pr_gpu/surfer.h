// Where the random surfer starts, jumps to, and goes from a dead end. With the teleport vector v, and δ the
// rank of the dead ends, a power step is
//
//     r' = β·(M·r + δ·w) + (1 − β)·v
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "pr_gpu/edges.h"

namespace pr_gpu {

// What w is.
enum class Dangling {
  kTeleport,  // v
  kSpread,    // a vector of its own
  kSelf,      // a dead end keeps its rank, as if it linked to itself
  kLeak,      // nothing: the ranks sum to less than 1
};

struct Seed {
  NodeId node;
  double chance;
};

// A teleport vector by the nodes that it has, each once and in ascending order.
using Query = std::vector<Seed>;

// Returns some consecutive values of a vector that may be too large for memory.
using VectorReader = std::function<Buffer<double>(NodeId first, std::size_t count)>;

// Each vector is empty, or has a value for each node that is finite and not negative.
struct Surfer {
  std::span<const double> teleport{};  // normalised(); uniform if empty
  Dangling dangling = Dangling::kTeleport;
  std::span<const double> spread{};  // for kSpread, likewise
  std::span<const double> start{};   // taken as it is; the teleport vector if empty
  std::span<const Query> batch{};    // for the vectors of a batch, in place of all three
  std::span<const Seed> seeds{};     // a Query, in place of the teleport vector
  VectorReader read_start{};         // in place of the start

  // Throws UsageError for a vector that is not as described.
  void check(NodeId nodes) const;
};

// Scaled to sum to 1. Throws UsageError if all are 0.
Buffer<double> normalised(Buffer<double> weights);
// A node that comes twice gets both weights.
Query normalised_query(Query weights);

Buffer<double> teleport_of(std::span<const Seed> query, NodeId nodes);

}  // namespace pr_gpu
