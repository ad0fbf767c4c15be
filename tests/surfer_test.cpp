// Personalisation, dead ends, starts and the proof of an order, on each backend.
#include <algorithm>
#include <random>

#include "pr_gpu/error.h"
#include "support.h"

namespace pr_gpu::test {
namespace {

Buffer<double> random_vector(NodeId nodes, std::mt19937& random) {
  Buffer<double> weights(nodes, 0);
  for (unsigned entries = 1U << random() % 12; entries > 0; --entries)
    weights[random() % nodes] = 1 + random() % 9;
  return normalised(std::move(weights));
}

Labels numbers_below(NodeId nodes) {
  Labels labels;
  for (NodeId node = 0; node < nodes; ++node) labels.push_back(std::to_string(node));
  return labels;
}

using Surfers = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(, Surfers, testing::Values(Device::kCpu, Device::kGpu), device_name);

TEST_P(Surfers, SeededCombinationsMatchTheReference) {
  Graph graph(generated("crawl:2e4"), {GetParam()});
  Graph reference(generated("crawl:2e4"), {Device::kReference});
  ASSERT_GT(graph.size().dead_ends, 0);
  for (unsigned seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto perhaps = [&] {
      return random() % 3 == 0 ? Buffer<double>() : random_vector(graph.size().nodes, random);
    };
    const auto dangling = static_cast<Dangling>(seed % 4);
    const Buffer<double> teleport = perhaps();
    const Buffer<double> spread = dangling == Dangling::kSpread ? perhaps() : Buffer<double>();
    Buffer<double> start = perhaps();
    for (double& rank : start) rank *= seed % 5 * 100;
    SolveOptions options{
        .beta = seed < 16 ? 0.85 : 0.4, .exact_steps = 2, .surfer = {teleport, dangling, spread, start}};
    const double sum = reference.solve(options).last.rank_sum;
    graph.solve(options);
    EXPECT_LE(l1_between(graph.ranks(), reference.ranks()), 1e-14 * std::max(sum, 1.0));

    options.exact_steps.reset();
    const Solution solution = graph.solve(options);
    EXPECT_EQ(solution.stop, Stop::kConverged);
    const double limit = solution.error_bound.value_or(0) + reference.solve(options).error_bound.value_or(0);
    EXPECT_LE(l1_between(graph.ranks(), reference.ranks()), limit);
    EXPECT_GE(std::ranges::min(graph.ranks()), 0);
  }
}

TEST_P(Surfers, AccelerationHalvesThePassesWhereverDeadEndRankGoes) {
  Graph graph(generated("crawl:1e5"), {GetParam()});
  Graph plain(generated("crawl:1e5"), {Device::kCpu});
  Buffer<double> teleport(graph.size().nodes, 0);
  for (NodeId node = 0; node < teleport.size(); node += 97) teleport[node] = 1;
  teleport = normalised(std::move(teleport));
  for (const Dangling dangling : {Dangling::kTeleport, Dangling::kSelf, Dangling::kLeak}) {
    const Surfer surfer{teleport, dangling};
    EXPECT_LT(2 * graph.solve({.surfer = surfer}).steps,
              plain.solve({.method = Method::kPower, .surfer = surfer}).steps);
  }
}

TEST_P(Surfers, NodesThatTheSeedsCannotReachGetExactlyZero) {
  constexpr NodeId kRing = 6000;
  std::vector<Edge> edges = {{kRing, 0}};
  for (NodeId node = 0; node < 2 * kRing; ++node)
    edges.push_back({node, node / kRing * kRing + (node + 1) % kRing});
  Buffer<double> teleport(std::size_t{2} * kRing, 0);
  teleport[5] = 1;
  const Result result = solve(edge_list(2 * kRing, edges), {.surfer = {teleport}});
  EXPECT_TRUE(result.solution.accelerated);
  EXPECT_NEAR(result.ranks[6], 0.15 * 0.85, 1e-11);
  EXPECT_EQ(std::count(result.ranks.begin() + kRing, result.ranks.end(), 0.0), kRing);
}

TEST_P(Surfers, AStartAtTheAnswerTakesOneStep) {
  Graph graph(generated("crawl:2e4"), {GetParam()});
  graph.solve({});
  const Buffer<double> answer = graph.ranks();
  EXPECT_EQ(graph.solve({.surfer = {.start = answer}}).steps, 1);
}

TEST_P(Surfers, AProvedOrderIsTheTrueOneAndComesSooner) {
  for (const std::string recipe : {"crawl:3e4", "uniform:3e4"}) {
    Graph graph(generated(recipe), {GetParam()});
    const Labels labels = numbers_below(graph.size().nodes);
    for (const Method method : {Method::kPower, Method::kAuto}) {
      const Solution full = graph.solve({.method = method});
      const Ranking expected = graph.ranking(labels, 5);
      const Solution early = graph.solve({.prove_order = 5, .method = method});
      EXPECT_EQ(early.stop, Stop::kOrderProved) << recipe;
      EXPECT_LT(early.steps, full.steps) << recipe;
      EXPECT_EQ(graph.ranking(labels, 5).nodes, expected.nodes) << recipe;
    }
  }
}

TEST_P(Surfers, TrueTiesEndAtTheTolerance) {
  Graph graph(lettered("AB AC AD BA BD CA DB DC"), {GetParam()});
  EXPECT_EQ(graph.solve({.prove_order = 1}).stop, Stop::kOrderProved);
  EXPECT_EQ(graph.solve({.prove_order = 2}).stop, Stop::kConverged);
  EXPECT_EQ(graph.solve({.prove_order = 99}).stop, Stop::kConverged);
}

TEST(SurferVectors, WrongOnesAreRefused) {
  Graph graph(lettered("AB"), {Device::kCpu});
  for (const Buffer<double>& wrong : {Buffer<double>{1}, {2, -1}, {0.5, 0.4}, {NAN, 1}})
    EXPECT_THROW(graph.solve({.surfer = {wrong}}), UsageError);
  EXPECT_THROW(normalised({0, 0}), UsageError);
  EXPECT_THAT(normalised({1e308, 1e308}), testing::ElementsAre(0.5, 0.5));
  EXPECT_THAT(normalised({5e-324, 0}), testing::ElementsAre(1, 0));
}

}  // namespace
}  // namespace pr_gpu::test
