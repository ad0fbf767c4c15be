// --method auto: less work, the same answer, and safe where it goes wrong.
#include <algorithm>
#include <random>

#include "backend/corrector.h"
#include "cpu/backend.h"
#include "generate.h"
#include "solve/driver.h"
#include "support.h"

namespace pr_gpu::test {
namespace {

class Acceleration : public OnEachDevice {
 protected:
  // Returns the accelerated run and the plain one, which must agree within their bounds.
  static std::pair<Solution, Solution> both_ways(EdgeList edges, double beta) {
    const Result plain = solve(edges.copy(), {.beta = beta, .method = Method::kPower}, Device::kCpu);
    const Result result = solve(std::move(edges), {.beta = beta});
    EXPECT_EQ(result.solution.stop, Stop::kConverged);
    EXPECT_LE(l1_between(result.ranks, plain.ranks),
              result.solution.error_bound.value_or(0) + plain.solution.error_bound.value_or(0));
    EXPECT_GE(std::ranges::min(result.ranks), 0);
    return {result.solution, plain.solution};
  }
};
INSTANTIATE_TEST_SUITE_P(, Acceleration, testing::Values(Device::kCpu, Device::kGpu), device_name);

TEST_P(Acceleration, SlowGraphsTakeUnderHalfThePasses) {
  for (const std::string recipe : {"crawl:2e5", "grid:1e5", "star:5e4"}) {
    for (const double beta : {0.85, 0.99}) {
      const auto [fast, plain] = both_ways(generated(recipe), beta);
      EXPECT_TRUE(fast.accelerated);
      EXPECT_LT(2 * fast.steps, plain.steps) << recipe << " " << beta;
      EXPECT_LT(fast.edge_visits, plain.edge_visits) << recipe << " " << beta;
    }
  }
}

TEST_P(Acceleration, FastGraphsTakeNoMoreWork) {
  for (const std::string recipe : {"rmat:1e5", "uniform:1e5", "dead-ends:1e5"}) {
    const auto [fast, plain] = both_ways(generated(recipe), 0.85);
    EXPECT_LE(fast.edge_visits, plain.edge_visits) << recipe;
  }
}

TEST_P(Acceleration, SeparateComponentsThatMixFastTakeNoMoreWork) {
  std::mt19937 random(1);
  std::vector<Edge> edges;
  for (NodeId node = 0; node < 4000; ++node) {
    for (int link = 0; link < 5; ++link)
      edges.push_back({node, node / 40 * 40 + static_cast<NodeId>(random() % 40)});
  }
  for (const double beta : {0.85, 0.99, 0.9999}) {
    const auto [fast, plain] = both_ways(edge_list(4000, edges), beta);
    EXPECT_LE(fast.edge_visits, plain.edge_visits) << beta;
  }
}

TEST_P(Acceleration, SeededPathsCyclesAndLoopsConverge) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const NodeId nodes = 12'000 + random() % 3000;
    const NodeId period = 2U << seed * 2;
    std::vector<Edge> edges;
    for (NodeId node = 1; node < nodes; ++node) {
      const NodeId next = node % period == 0 ? node - period + 1 : std::min(node + 1, nodes - 1);
      edges.push_back(seed % 2 == 0 ? Edge{node, next} : Edge{next, node});
      if (random() % 50 == 0)
        edges.push_back({node, static_cast<NodeId>(random() % 2 == 0 ? node : random() % nodes)});
    }
    const auto [fast, plain] = both_ways(edge_list(nodes, edges), seed < 6 ? 0.85 : 0.3);
    EXPECT_LE(fast.steps, plain.steps);
  }
}

TEST_P(Acceleration, TheLimitCountsSweepsAndTheLastPassIsAPowerStep) {
  const Buffer<double> exact = solve(generated("crawl:5e4"), {}, Device::kReference).ranks;
  Graph graph(generated("crawl:5e4"), {GetParam()});
  for (std::uint64_t limit = 1; limit < 12; ++limit) {
    std::uint64_t last = 0;
    const Solution solution =
        graph.solve({.max_steps = limit}, [&](std::uint64_t step, const StepTotals&) { last = step; });
    EXPECT_EQ(solution.steps, limit);
    EXPECT_EQ(last, limit);
    EXPECT_NEAR(solution.last.rank_sum, 1, 1e-14);
    EXPECT_LE(l1_between(graph.ranks(), exact), solution.error_bound.value_or(0));
  }
}

TEST_P(Acceleration, TinyGraphsFixedStepsAndNoDampingTakePowerSteps) {
  EXPECT_FALSE(solve(generated("crawl:5e3"), {}).solution.accelerated);
  EXPECT_FALSE(solve(generated("crawl:5e4"), {.exact_steps = 30}).solution.accelerated);
  EXPECT_FALSE(solve(generated("crawl:5e4"), {.beta = 1, .max_steps = 30}).solution.accelerated);
}

TEST_P(Acceleration, AToleranceBelowRoundingEndsPromptly) {
  const Solution solution = solve(generated("crawl:5e4"), {.tolerance = 0}).solution;
  EXPECT_LT(solution.last.delta, 1e-15);
  EXPECT_LT(solution.steps, 250);
}

// The CPU backend, with every mix multiplied by a factor.
class Sabotaged final : public Backend {
 public:
  explicit Sabotaged(float factor) : real_(cpu::make_backend(generated("crawl:5e4"))), factor_(factor) {
    size_ = real_->size();
  }
  Totals reset(const Surfer& surfer) override { return real_->reset(surfer); }
  std::vector<Totals> advance(const StepRequest& request) override { return real_->advance(request); }
  Buffer<double> ranks(std::size_t vector) const override { return real_->ranks(vector); }
  std::unique_ptr<Corrector> make_corrector(unsigned history) override {
    return std::make_unique<BadMixer>(real_->make_corrector(history), factor_);
  }

 private:
  struct BadMixer final : Corrector {
    std::unique_ptr<Corrector> real;
    float factor;

    BadMixer(std::unique_ptr<Corrector> corrector, float by)
        : Corrector(corrector->work()), real(std::move(corrector)), factor(by) {}
    float* residual() override { return real->residual(); }
    void begin(const CorrectionRule& rule) override { real->begin(rule); }
    SweepTotals sweep(HistorySlot history) override { return real->sweep(history); }
    Totals apply() override { return real->apply(); }
    void mix(HistorySlot history, const MixWeights& weights) override {
      MixWeights wrong = weights;
      for (float& weight : wrong.of_slot) weight *= factor;
      real->mix(history, wrong);
    }
  };

  std::unique_ptr<Backend> real_;
  float factor_;
};

TEST(FailedAcceleration, CostsTimeButNotTheAnswer) {
  Sabotaged honest(1);
  const Solution expected = solve_ranks(honest, {.method = Method::kPower});
  for (const float factor : {-30.0F, 1e3F, 1e30F, NAN}) {
    Sabotaged backend(factor);
    const Solution solution = solve_ranks(backend, {});
    EXPECT_EQ(solution.stop, Stop::kConverged) << factor;
    EXPECT_LT(solution.steps, expected.steps + 60) << factor;
    EXPECT_LE(l1_between(backend.ranks(0), honest.ranks(0)), 1.2e-11) << factor;
  }
}

}  // namespace
}  // namespace pr_gpu::test
