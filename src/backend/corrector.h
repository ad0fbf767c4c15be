// What acceleration needs from a device. After a power step x → x', with residual s = x' − x, the exact ranks
// are proportional to x + e, where
//
//     e(i) = β · Σ over edges j→i of e(j)/d(j)  +  s(i)
//
// A corrector finds e in fp32, by Gauss-Seidel sweeps over the core, and keeps a history of them to mix. It
// holds e(i)/d(i), scaled to about 1. Its errors cost only time, since a true power step follows. The vectors
// of a batch are swept and mixed as one long vector.
#pragma once

#include <array>
#include <cstdint>

#include "backend/backend.h"
#include "backend/ordering.h"
#include "backend/update.h"

namespace pr_gpu {

inline constexpr unsigned kMostHistory = 8;

// Over the core. A sweep's *change* is the vector of what it did to e.
struct SweepTotals {
  double products[kMostHistory];  // NOLINT(modernize-avoid-c-arrays): of the change with that in each slot
  double change;                  // its L1 norm
  double size;                    // the L1 norm of e

  PR_GPU_HOST_DEVICE SweepTotals operator+(const SweepTotals& other) const {
    SweepTotals sum{{}, change + other.change, size + other.size};
    for (unsigned slot = 0; slot < kMostHistory; ++slot)
      sum.products[slot] = products[slot] + other.products[slot];
    return sum;
  }
};

struct HistorySlot {
  unsigned slot;    // the newest
  unsigned filled;  // slots from 0 that are in use, that one included
};

// The newest slot gets what the others leave of 1.
struct MixWeights {
  float of_slot[kMostHistory];  // NOLINT(modernize-avoid-c-arrays): device code reads it
};

// The correction as one node sees it.
struct CorrectionRule {
  float beta;
  float scale;
  float dead_end_divisor;  // 1 − β where dead ends keep their rank, and else 1

  PR_GPU_HOST_DEVICE static float weight(NodeId out_degree) {
    return static_cast<float>(larger(out_degree, NodeId{1}));
  }

  // A correction that fades with distance would become subnormal, which is slow.
  PR_GPU_HOST_DEVICE static float unless_tiny(float value) { return std::fabs(value) < 1e-9F ? 0 : value; }

  PR_GPU_HOST_DEVICE float start(float residual, NodeId out_degree) const {
    return unless_tiny(residual * scale) / weight(out_degree);
  }

  // `gathered` includes `self_loop` times `own`. That part is solved for, not iterated.
  PR_GPU_HOST_DEVICE float operator()(float gathered, float own, float residual, NodeId out_degree,
                                      std::uint8_t self_loop) const {
    const auto loop = static_cast<float>(self_loop);
    const float divisor = larger(static_cast<float>(out_degree), dead_end_divisor) - loop * beta;
    return unless_tiny(beta * (gathered - loop * own) + residual * scale) / divisor;
  }

  // From the node's rank in x'. Never negative. Adds the node to `totals`.
  PR_GPU_HOST_DEVICE NodeState apply(double rank, float correction, float residual, NodeId out_degree,
                                     StepTotals& totals) const {
    const double corrected =
        rank - residual + static_cast<double>(correction) * weight(out_degree) * (1.0 / scale);
    return add_node(corrected > 0 ? corrected : 0, out_degree, totals);
  }
};

// What sweeps over one graph do and cost.
struct SweepWork {
  unsigned local_rounds = 1;   // how often a tile goes over its own edges while it has them at hand
  EdgeIndex sweep_visits = 0;  // edge visits
  EdgeIndex closing_visits = 0;
  double core_share = 0;  // of the work of a power step

  SweepWork() = default;
  SweepWork(const Ordering& ordering, EdgeIndex edges, const CoreEdges& core, unsigned most_rounds)
      : local_rounds(2 * core.local > core.all ? most_rounds : 1),
        sweep_visits(core.all + (local_rounds - 1) * core.local),
        closing_visits(edges - core.all),
        core_share(static_cast<double>(core.all + 4 * EdgeIndex{ordering.core_rows()}) /
                   static_cast<double>(edges + 4 * EdgeIndex{ordering.grid.nodes})) {}
};

class Corrector {
 public:
  explicit Corrector(const SweepWork& work) : work_(work) {}
  Corrector(const Corrector&) = delete;
  Corrector& operator=(const Corrector&) = delete;
  virtual ~Corrector() = default;

  const SweepWork& work() const { return work_; }

  // Where the backend's power steps leave their residual, in its own memory.
  virtual float* residual() = 0;

  // Starts from e = s.
  virtual void begin(const CorrectionRule& rule) = 0;

  // For a process's part, before each sweep() and apply(). Between processes, a sweep is one of Jacobi's.
  virtual void trade(const Courier& /*courier*/) {}

  // Leaves the new e and its change in the slot, too.
  virtual SweepTotals sweep(HistorySlot history) = 0;

  // Makes e the weighted sum of those in the slots.
  virtual void mix(HistorySlot history, const MixWeights& weights) = 0;

  // Finds the dead ends' e, and makes x + e the backend's ranks. Returns their totals.
  virtual Totals apply() = 0;

 private:
  SweepWork work_;
};

}  // namespace pr_gpu
