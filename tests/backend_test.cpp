// The tuned backends against the reference, on graphs made to reach their corners.
#include <algorithm>
#include <numeric>
#include <random>

#include "cpu/layout.h"
#include "generate.h"
#include "gpu.h"
#include "pr_gpu/validate.h"
#include "solve/driver.h"
#include "support.h"
#include "tuning.cuh"

namespace pr_gpu::test {
namespace {

// Row i has exactly lengths[i] in-links. Some are listed twice, and a third of the nodes are dead ends.
EdgeList with_row_lengths(const std::vector<NodeId>& lengths, std::mt19937& random) {
  const NodeId sources = std::ranges::max(lengths) + 7;
  std::vector<Edge> edges;
  for (NodeId row = 0; row < lengths.size(); ++row) {
    const NodeId first = random() % sources;
    for (NodeId i = 0; i < lengths[row]; ++i) {
      edges.push_back({(first + i) % sources * 3 / 2, row});
      if (random() % 16 == 0) edges.push_back(edges.back());
    }
  }
  std::ranges::shuffle(edges, random);
  return edge_list(std::max<NodeId>(lengths.size(), sources * 3 / 2), edges);
}

class Backends : public OnEachDevice {
 protected:
  static void expect_reference_steps(EdgeList edges, double beta = 0.85) {
    const SolveOptions options{.beta = beta, .exact_steps = 3};
    const Result expected = solve(edges.copy(), options, Device::kReference);
    const Result result = solve(std::move(edges), options);
    EXPECT_EQ(result.size.edges, expected.size.edges);
    EXPECT_EQ(result.size.dead_ends, expected.size.dead_ends);
    EXPECT_LE(l1_between(result.ranks, expected.ranks), 1e-14);
    EXPECT_NEAR(result.solution.last.delta, expected.solution.last.delta, 1e-14);
    EXPECT_NEAR(result.solution.last.dead_end_mass, expected.solution.last.dead_end_mass, 1e-14);
  }
};
class TunedBackends : public Backends {};
INSTANTIATE_TEST_SUITE_P(, TunedBackends, testing::Values(Device::kCpu, Device::kGpu), device_name);
INSTANTIATE_TEST_SUITE_P(, Backends, all_devices(), device_name);

TEST_P(TunedBackends, RowsOnBothSidesOfEachThresholdMatchTheReference) {
  std::vector<NodeId> lengths;
  const auto add = [&](NodeId threshold) {
    lengths.insert(lengths.end(), {threshold - 1, threshold, threshold + 1, 0, 3});
  };
  for (NodeId threshold = 1; threshold <= 2 * cpu::Shape::kPieceDepth * cpu::Shape::kLanes; threshold *= 2)
    add(threshold);
  add(gpu::Shape::kPieceDepth * gpu::kLanes * gpu::kLanes);
  std::mt19937 random(1);
  for (int order = 0; order < 3; ++order) {
    expect_reference_steps(with_row_lengths(lengths, random));
    std::ranges::shuffle(lengths, random);
  }
}

// A ring keeps every node in the core and in its place, so the lengths of the two parts are as they are
// given.
TEST_P(TunedBackends, RowsOfEveryLocalAndRemoteLengthMatchTheReference) {
  constexpr NodeId kNodes = 1 << 18;  // enough for the largest tiles on a CPU or a few SMs
  std::vector<Edge> edges;
  for (NodeId node = 0; node < kNodes; ++node) {
    for (NodeId step = 1; step < 3; ++step) edges.push_back({node, (node + step) % kNodes});
  }
  std::mt19937 random(2);
  for (NodeId length = 1; length < 9000; length += length < 140 ? 1 : length / 3) {
    const NodeId row = random() % kNodes;
    for (NodeId i = 0; i < length; ++i)
      edges.insert(edges.end(), {{row ^ i, row}, {(row + 9000 + 7 * i) % kNodes, row}});
  }
  expect_reference_steps(edge_list(kNodes, edges));
}

TEST_P(TunedBackends, ATileTooDenseForOneThreadMatchesTheReference) {
  std::vector<Edge> edges;
  for (NodeId edge = 0; edge < 400 * 400; ++edge) edges.push_back({edge / 400, edge % 400 + edge % 3});
  expect_reference_steps(edge_list(402, edges));
}

TEST_P(TunedBackends, RowCountsOnBothSidesOfEachThresholdMatchTheReference) {
  std::mt19937 random(3);
  for (const NodeId threshold : {16U, 32U, 512U, 1024U, 8192U, 16384U}) {
    for (const NodeId rows : {threshold - 1, threshold, threshold + 1}) {
      std::vector<NodeId> lengths(rows);
      std::ranges::generate(lengths, [&] { return random() % 3; });
      expect_reference_steps(with_row_lengths(lengths, random));
    }
  }
}

TEST_P(TunedBackends, SeededRandomGraphsMatchTheReference) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    std::vector<NodeId> lengths(1 + random() % 600);
    const unsigned bits = 1 + seed % 11;
    std::ranges::generate(lengths, [&] { return random() % (2U << random() % bits); });
    expect_reference_steps(with_row_lengths(lengths, random), seed % 5 * 0.25);
  }
}

TEST_P(TunedBackends, EachKindOfGraphMatchesTheReference) {
  for (const std::string kind : {"crawl", "rmat", "uniform", "grid", "star", "dead-ends"}) {
    SCOPED_TRACE(kind);
    expect_reference_steps(generated(kind + ":2e5"));
  }
}

TEST_P(Backends, RanksSumToOneAndNoneIsNegative) {
  for (const std::string recipe : {"crawl:2e4", "rmat:2e4", "dead-ends:2e4"}) {
    const Result result = solve(generated(recipe), {});
    EXPECT_TRUE(result.solution.converged);
    EXPECT_NEAR(static_cast<double>(std::accumulate(result.ranks.begin(), result.ranks.end(), 0.0L)), 1,
                1e-13);
    EXPECT_GT(std::ranges::min(result.ranks), 0);
  }
}

TEST_P(Backends, TheBitsDoNotDependOnTheThreads) {
  Buffer<double> first;
  for (const int threads : {1, 2, 7}) {
    set_thread_count(threads);
    Buffer<double> ranks = solve(generated("rmat:2e5"), {.exact_steps = 5}).ranks;
    const Buffer<double> accelerated = solve(generated("crawl:2e5"), {.max_steps = 12}).ranks;
    ranks.insert(ranks.end(), accelerated.begin(), accelerated.end());
    if (first.empty()) first = ranks;
    EXPECT_TRUE(ranks == first) << threads;
  }
}

TEST_P(Backends, AGraphCanBeSolvedAgainAfterItsRanksWereOrdered) {
  Graph graph(lettered("AB BC CA CB"), {GetParam()});
  Labels labels;
  for (const char* const label : {"a", "b", "c"}) labels.push_back(label);
  graph.solve({});
  const Buffer<double> first = graph.ranks();
  graph.ranking(labels, 3);
  graph.solve({.beta = 0.5, .exact_steps = 3});
  graph.solve({});
  EXPECT_EQ(graph.ranks(), first);
}

TEST_P(Backends, TiesAreInTheByteOrderOfTheirLabelsEvenAtTheCut) {
  constexpr NodeId kLeaves = 70'000;
  std::vector<Edge> edges;
  Labels labels;
  std::vector<std::string> expected;
  for (NodeId node = 0; node <= kLeaves; ++node) {
    if (node > 0) edges.push_back({node, 0});
    labels.push_back(
        expected.emplace_back((node % 2 == 0 ? "" : "https://example.org/\xC3\xA9") + std::to_string(node)));
  }
  std::sort(expected.begin() + 1, expected.end());
  Graph graph(edge_list(kLeaves + 1, edges), {GetParam()});
  graph.solve({.exact_steps = 1});
  for (const std::size_t top : {1U, 5U, kLeaves + 1, kLeaves + 9}) {
    const Ranking ranking = graph.ranking(labels, top);
    ASSERT_EQ(ranking.nodes.size(), std::min<std::size_t>(top, kLeaves + 1));
    for (std::size_t i = 0; i < ranking.nodes.size(); ++i) ASSERT_EQ(labels[ranking.nodes[i]], expected[i]);
  }
}

TEST_P(Backends, ValidationPassesTheTrueRanksAndFailsAPlantedWrongOne) {
  for (const SolveOptions& options :
       {SolveOptions{}, SolveOptions{.max_steps = 4}, SolveOptions{.beta = 1}}) {
    Validator validator(generated("rmat:5e3"));
    Result result = solve(generated("rmat:5e3"), options);
    EXPECT_TRUE(validator.check(options, result.solution, result.ranks).passed());
    result.ranks[17] += 1e-10;
    const Validation planted = validator.check(options, result.solution, result.ranks);
    EXPECT_FALSE(planted.passed());
    EXPECT_NEAR(planted.largest, 1e-10, 1e-12);
    result.ranks[17] = NAN;
    EXPECT_FALSE(validator.check(options, result.solution, result.ranks).passed());
  }
}

TEST_P(Backends, AToleranceBelowRoundingEndsPromptly) {
  const Solution solution = solve(generated("crawl:3e3"), {.tolerance = 1e-300}).solution;
  EXPECT_TRUE(solution.stop == Stop::kRoundingFloor || solution.last.delta == 0);
  EXPECT_LT(solution.steps, 500);
}

class GpuBuilder : public testing::Test {
  void SetUp() override { require_gpu(); }
};

TEST_F(GpuBuilder, SmallPiecesGiveTheSameBitsAsOnePiece) {
  std::mt19937 random(4);
  const EdgeList edges =
      with_row_lengths({0, 99, 100, 101, 5, 0, 0, 1000, 1, 30, 30, 30, 30, 250, 0}, random);
  const EdgeList many_tiles = generated("crawl:1e5");
  const auto ranks_with = [](const EdgeList& graph, EdgeIndex piece) {
    const auto backend = gpu::make_backend(graph, gpu::open_card(0), piece);
    solve_ranks(*backend, {.exact_steps = 3});
    return backend->ranks(0);
  };
  const Buffer<double> whole = ranks_with(edges, gpu::kBuildPiece);
  for (const EdgeIndex piece : {64, 100, 333}) EXPECT_EQ(ranks_with(edges, piece), whole) << piece;
  // Too many edges for its nodes to stay on the card between the builder's passes.
  std::vector<Edge> pairs(3000);
  std::ranges::generate(pairs, [&] { return Edge{NodeId(random() % 64), NodeId(random() % 64)}; });
  const EdgeList dense = edge_list(64, pairs);
  EXPECT_EQ(ranks_with(dense, 64), ranks_with(dense, gpu::kBuildPiece));
  EXPECT_TRUE(ranks_with(many_tiles, 20'000) == ranks_with(many_tiles, gpu::kBuildPiece));
}

}  // namespace
}  // namespace pr_gpu::test
