// One process's share of a solve. The leader runs the driver; for each thing that it asks, it sends an order,
// and all processes do that to their parts and reply. The replies are added up in the order of the processes,
// so a result does not depend on MPI's reductions.
#pragma once

#include <array>
#include <memory>

#include "backend/corrector.h"
#include "backend/spelled_surfer.h"
#include "cluster/part.h"
#include "cluster/round.h"
#include "solve/ranking.h"

namespace pr_gpu::cluster {

// Each method is a collective, and so is the constructor. Only the leader's arguments count, and only its
// results are whole. The others call serve().
class Crew {
 public:
  Crew(Team& team, const StoredGraph& graph, DeviceOptions options, Placement& placement);

  // Obeys the leader, until that throws Disbanded.
  [[noreturn]] void serve();

  double step_rounding() const { return step_rounding_; }

  // As a Backend's.
  StepTotals reset(const Surfer& surfer);
  StepTotals advance(const StepRequest& request);
  Buffer<double> some_ranks(NodeId first, std::size_t count);
  Buffer<double> highest_ranks(std::size_t count);

  // As a Corrector's. There is none unless all processes have one.
  std::optional<SweepWork> make_corrector(unsigned history);
  void begin(const CorrectionRule& rule);
  SweepTotals sweep(HistorySlot history);
  void mix(HistorySlot history, const MixWeights& weights);
  StepTotals apply();

  // As Graph::ranking(). Each process sorts its own nodes, and the leader merges them.
  void rank(std::size_t top, const Selection& selection, const RankSink& sink);

 private:
  enum class Call {
    kReset,
    kAdvance,
    kSomeRanks,
    kHighestRanks,
    kMakeCorrector,
    kBegin,
    kSweep,
    kMix,
    kApply,
    kRank
  };

  struct Order {
    Call call;
    std::array<std::byte, kOrderBytes - sizeof(Call)> arguments;
  };

  // What each process did in a pass.
  template <class Sums>
  struct Reply {
    Sums sums;
    double combine;
    double exchange;
    double gather;
    std::uint64_t sent_bytes;
  };

  // The leader sends it. On all, it returns the leader's arguments.
  template <class Arguments>
  Arguments order(Call call, const Arguments& arguments);
  // Trades across the border for `holder`, if this process has one, and then calls work().
  template <class Value, class Holder, class Work>
  auto take_pass(Holder* holder, Work work);

  void report(const Placement& own);
  const VectorReader& own_ranks();
  void hand_in(const Ranking& ranking, const Labels& piece, RankMerger& merger);
  Query own_seeds(std::span<const Seed> seeds);
  NodeId first_node() const { return division_.starts[team_.index()]; }

  Team& team_;
  Placement& placement_;
  Division division_;
  StoredGraph whole_;
  Part part_;
  std::unique_ptr<Backend> backend_;  // null for a process without nodes
  std::unique_ptr<Corrector> corrector_;
  double step_rounding_ = 0;
  Order order_{};
  Query seeds_;
  Buffer<double> teleport_;
  Buffer<double> spread_;
  std::optional<SpelledSurfer> surfer_;
  VectorReader ranks_;  // until they change
};

}  // namespace pr_gpu::cluster
