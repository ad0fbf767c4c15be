#include "cluster/backend.h"

#include "cluster/crew.h"

namespace pr_gpu::cluster {
namespace {

class CrewCorrector final : public Corrector {
 public:
  CrewCorrector(const SweepWork& work, Crew& crew) : Corrector(work), crew_(crew) {}

  // Each process puts its own in the place of this one.
  float* residual() override { return &token_; }
  void begin(const CorrectionRule& rule) override { crew_.begin(rule); }
  SweepTotals sweep(HistorySlot history) override { return crew_.sweep(history); }
  void mix(HistorySlot history, const MixWeights& weights) override { crew_.mix(history, weights); }
  Totals apply() override { return {crew_.apply()}; }

 private:
  Crew& crew_;
  float token_ = 0;
};

class CrewBackend final : public Backend {
 public:
  CrewBackend(Team& team, const StoredGraph& graph, const DeviceOptions& options, Placement& placement)
      : crew_(std::make_unique<Crew>(team, graph, options, placement)) {
    size_ = {graph.nodes, graph.edges(), graph.dead_ends};
  }

  double step_rounding() const override { return crew_->step_rounding(); }
  bool holds_vectors() const override { return false; }
  Totals reset(const Surfer& surfer) override { return {crew_->reset(surfer)}; }
  std::vector<Totals> advance(const StepRequest& request) override {
    return {Totals{crew_->advance(request)}};
  }

  std::unique_ptr<Corrector> make_corrector(unsigned history) override {
    const std::optional<SweepWork> work = crew_->make_corrector(history);
    return work ? std::make_unique<CrewCorrector>(*work, *crew_) : nullptr;
  }

  Buffer<double> ranks(std::size_t /*vector*/) const override { return crew_->some_ranks(0, size_.nodes); }
  VectorReader rank_reader() const override {
    return [this](NodeId first, std::size_t count) { return crew_->some_ranks(first, count); };
  }
  Buffer<double> highest_ranks(std::size_t /*vector*/, std::size_t count) override {
    return crew_->highest_ranks(count);
  }
  bool rank_own_labels(std::size_t top, const Selection& selection, const RankSink& sink) override {
    crew_->rank(top, selection, sink);
    return true;
  }

 private:
  std::unique_ptr<Crew> crew_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(Team& team, const StoredGraph& graph, const DeviceOptions& options,
                                      Placement& placement) {
  if (options.device == Device::kReference)
    throw UsageError("--device reference runs in one process; start it without mpirun, or use --validate");
  team.collect(0);
  return std::make_unique<CrewBackend>(team, graph, options, placement);
}

void serve(Team& team, const std::function<void()>& prepare) {
  team.collect(0);
  prepare();
  Placement unread;
  Crew(team, {}, {}, unread).serve();
}

}  // namespace pr_gpu::cluster
