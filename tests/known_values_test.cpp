// Exact answers: from chapter 5 of Leskovec, Rajaraman and Ullman, Mining of Massive Datasets, and closed
// forms.
#include "support.h"

namespace pr_gpu::test {
namespace {

const std::string kBase = "AB AC AD BA BD CA DB DC";
const std::string kDeadEnd = "AB AC AD BA BD DB DC";
const std::string kTrap = "AB AC AD BA BD CC DB DC";
const std::string kThree = "AA AB AC BA BC CB CC";

auto are(const std::vector<double>& ranks, double within = 1e-12) {
  return testing::Pointwise(testing::DoubleNear(within), ranks);
}

auto first_and_others(double first, double other, double within = 1e-12) {
  return are({first, other, other, other}, within);
}

using KnownValues = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(, KnownValues, all_devices(), device_name);

TEST_P(KnownValues, TheFirstTwoStepsMatchTheTextbook) {
  const Result one = solve(lettered(kBase), {.beta = 0.8, .exact_steps = 1});
  EXPECT_THAT(one.ranks, first_and_others(7.0 / 20, 13.0 / 60));
  EXPECT_NEAR(one.solution.last.delta, 0.2, 1e-12);
  const Result two = solve(lettered(kBase), {.beta = 0.8, .exact_steps = 2});
  EXPECT_THAT(two.ranks, first_and_others(0.31, 0.23));
  EXPECT_NEAR(two.solution.last.delta, 0.08, 1e-12);
  EXPECT_EQ(two.solution.stop, Stop::kStepsTaken);
}

TEST_P(KnownValues, ItStopsAtTheFirstStepWithinTheTolerance) {
  const Result result = solve(lettered(kBase), {.beta = 0.8, .tolerance = 1e-8});
  EXPECT_EQ(result.solution.stop, Stop::kConverged);
  EXPECT_EQ(result.solution.steps, 20);
  EXPECT_NEAR(result.solution.last.delta, 5.50e-9, 0.01e-9);
  EXPECT_EQ(result.ranks, solve(lettered(kBase), {.beta = 0.8, .exact_steps = 20}).ranks);
  EXPECT_THAT(solve(lettered(kBase), {.beta = 0.8}).ranks, first_and_others(9.0 / 28, 19.0 / 84));
}

TEST_P(KnownValues, WithoutDampingThereIsNoBound) {
  const Result result = solve(lettered(kBase), {.beta = 1, .exact_steps = 1});
  EXPECT_THAT(result.ranks, first_and_others(3.0 / 8, 5.0 / 24));
  EXPECT_FALSE(result.solution.error_bound);
}

TEST_P(KnownValues, ADeadEndSpreadsItsRankEvenly) {
  const Result result = solve(lettered(kDeadEnd), {.beta = 0.8, .exact_steps = 1});
  EXPECT_THAT(result.ranks, first_and_others(1.0 / 5, 4.0 / 15));
  EXPECT_NEAR(result.solution.last.dead_end_mass, 4.0 / 15, 1e-12);
  EXPECT_EQ(result.size.dead_ends, 1);
}

TEST_P(KnownValues, ATrapTakesMostAndWithoutDampingAll) {
  EXPECT_THAT(solve(lettered(kTrap), {.beta = 0.8}).ranks,
              are({15.0 / 148, 19.0 / 148, 95.0 / 148, 19.0 / 148}));
  EXPECT_THAT(solve(lettered(kTrap), {.beta = 1, .tolerance = 1e-13}).ranks, are({0, 0, 1, 0}));
}

TEST_P(KnownValues, LeakedRankIsLost) {
  const Result result =
      solve(lettered(kDeadEnd), {.beta = 1, .exact_steps = 1, .surfer = {.dangling = Dangling::kLeak}});
  EXPECT_THAT(result.ranks, first_and_others(3.0 / 24, 5.0 / 24));
  EXPECT_NEAR(result.solution.last.rank_sum, 0.75, 1e-12);
}

TEST_P(KnownValues, ADeadEndThatKeepsItsRankIsATrap) {
  EXPECT_THAT(solve(lettered(kDeadEnd), {.beta = 0.8, .surfer = {.dangling = Dangling::kSelf}}).ranks,
              are({15.0 / 148, 19.0 / 148, 95.0 / 148, 19.0 / 148}));
}

TEST_P(KnownValues, JumpsGoToTheTeleportSet) {
  const Buffer<double> teleport = normalised({0, 3, 0, 3});
  EXPECT_THAT(solve(lettered(kBase), {.beta = 0.8, .surfer = {teleport}}).ranks,
              are({54.0 / 210, 59.0 / 210, 38.0 / 210, 59.0 / 210}));
}

TEST_P(KnownValues, SelfLoopsCount) {
  EXPECT_THAT(solve(lettered(kThree), {.beta = 1}).ranks, are({3.0 / 13, 4.0 / 13, 6.0 / 13}));
  EXPECT_THAT(solve(lettered(kThree), {.beta = 0.8}).ranks, are({7.0 / 27, 25.0 / 81, 35.0 / 81}));
}

TEST_P(KnownValues, RepeatedEdgesCountOnce) {
  const Result result = solve(lettered(kBase + " AB DC AB"), {.beta = 0.8});
  EXPECT_THAT(result.ranks, first_and_others(9.0 / 28, 19.0 / 84));
  EXPECT_EQ(result.size.edges, 8);
}

TEST_P(KnownValues, DeadEndsAloneAndOneNodeAreUniformAfterOneStep) {
  for (const double beta : {0.0, 0.5, 1.0}) {
    const Result dead_ends = solve(edge_list(4, {}), {.beta = beta});
    EXPECT_THAT(dead_ends.ranks, first_and_others(0.25, 0.25));
    EXPECT_EQ(dead_ends.solution.steps, 1);
    EXPECT_THAT(solve(edge_list(1, {}), {.beta = beta}).ranks, are({1}));
    EXPECT_THAT(solve(lettered("AA"), {.beta = beta}).ranks, are({1}));
  }
}

TEST_P(KnownValues, WithoutLinksFollowedAllAreEqual) {
  EXPECT_THAT(solve(lettered(kTrap), {.beta = 0}).ranks, first_and_others(0.25, 0.25));
}

TEST_P(KnownValues, TheErrorBoundHoldsAtEveryStepAndIsNeverZero) {
  const Buffer<double> exact = {15.0 / 148, 19.0 / 148, 95.0 / 148, 19.0 / 148};
  for (const std::uint64_t steps : {1, 2, 5, 17, 40, 200}) {
    const Result result = solve(lettered(kTrap), {.beta = 0.8, .exact_steps = steps});
    EXPECT_LE(l1_between(result.ranks, exact), result.solution.error_bound.value_or(0)) << steps;
    EXPECT_GT(result.solution.error_bound.value_or(0), 0);
  }
}

TEST_P(KnownValues, ALargeStarMatchesItsClosedForm) {
  // The simulator interprets every instruction.
  const NodeId leaves = GetParam() == Device::kGpu && std::getenv("GPUSIM") != nullptr ? 150'000 : 1'000'000;
  std::vector<Edge> edges;
  for (NodeId leaf = 1; leaf <= leaves; ++leaf) edges.push_back({leaf, 0});

  // A leaf has the common term c, and the hub c + β·leaves·c.
  const double common = 1 / (leaves * 1.85 + 1);
  Buffer<double> exact(leaves + 1, common);
  exact[0] = common * (1 + 0.85 * leaves);
  for (const Method method : {Method::kPower, Method::kAuto}) {
    const Result result = solve(edge_list(leaves + 1, edges), {.method = method});
    EXPECT_EQ(result.solution.stop, Stop::kConverged);
    EXPECT_LE(l1_between(result.ranks, exact), 1e-12);
  }
}

}  // namespace
}  // namespace pr_gpu::test
