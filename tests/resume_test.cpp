// A solve that goes on from any of its states ends with the same bits.
#include "checkpoint/pace.h"
#include "solve/keeper.h"
#include "support.h"
#include "support/vector_reader.h"

namespace pr_gpu::test {
namespace {

class EveryState final : public Keeper {
 public:
  std::optional<SolveState> load(NodeId /*nodes*/) override { return start; }
  void offer(NodeId nodes, const std::function<SolveState()>& state) override {
    SolveState& kept = states.emplace_back(state());
    kept.ranks = reader_of(ranks_.emplace_back(kept.ranks(0, nodes)));
  }

  std::optional<SolveState> start;
  std::vector<SolveState> states;

 private:
  std::vector<Buffer<double>> ranks_;
};

class Resuming : public OnEachDevice {
 protected:
  static void expect_same_end(SolveOptions options, std::optional<std::uint32_t> blocks = {}) {
    Graph graph(generated("crawl:2e4"), {GetParam(), 0, blocks});
    std::vector<double> trace;
    const StepObserver observer = [&](std::uint64_t step, const StepTotals& totals) {
      trace.insert(trace.end(), {static_cast<double>(step), totals.delta});
    };
    const Solution whole = graph.solve(options, observer);
    const Buffer<double> ranks = graph.ranks();
    const std::vector<double> whole_trace = std::exchange(trace, {});

    EveryState all;
    options.keeper = &all;
    EXPECT_FALSE(graph.solve(options).resumed_from_step);
    ASSERT_FALSE(all.states.empty());
    for (std::size_t i = 0; i < all.states.size(); i += 1 + i / 2) {
      EveryState one;
      one.start = all.states[i];
      options.keeper = &one;
      const Solution resumed = graph.solve(options, observer);
      EXPECT_GT(resumed.resumed_from_step, 0U);
      EXPECT_EQ(std::tie(resumed.stop, resumed.steps, resumed.edge_visits, resumed.accelerated,
                         resumed.error_bound),
                std::tie(whole.stop, whole.steps, whole.edge_visits, whole.accelerated, whole.error_bound));
      EXPECT_TRUE(graph.ranks() == ranks) << i;
      EXPECT_EQ(std::exchange(trace, {}), whole_trace);
    }
  }
};

TEST_P(Resuming, AnAcceleratedSolveEndsTheSame) {
  expect_same_end({});
  const Query seeds = {{3, 0.25}, {900, 0.75}};
  expect_same_end({.tolerance = 1e-9, .surfer = {.dangling = Dangling::kLeak, .seeds = seeds}});
}

TEST_P(Resuming, EveryOtherStopRuleEndsTheSame) {
  expect_same_end({.exact_steps = 20});
  expect_same_end({.max_steps = 18, .method = Method::kPower});
  expect_same_end({.prove_order = 3, .method = Method::kPower});
  if (GetParam() != Device::kReference) expect_same_end({.exact_steps = 5}, 3);
}

INSTANTIATE_TEST_SUITE_P(Devices, Resuming, all_devices(), device_name);

TEST(SavingPace, SavesTakeAlmostButNeverFivePercent) {
  for (const double step : {1e-3, 0.1, 30.0}) {
    for (const double save : {0.01, 0.5}) {
      SavingPace pace;
      double now = 0;
      for (int steps = 0; steps < 200'000; ++steps) {
        now += step;
        if (!pace.is_due(now, save * 5e8)) continue;
        pace.record(now, now + save);
        now += save;
        ASSERT_LT(pace.seconds(), 0.05 * now);
      }
      EXPECT_TRUE(pace.saves() == 200'000 || pace.seconds() > 0.035 * now) << step << ' ' << save;
    }
  }
}

}  // namespace
}  // namespace pr_gpu::test
