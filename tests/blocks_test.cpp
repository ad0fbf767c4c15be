// Solves in k×k blocks, against the reference.
#include <random>

#include "blocks/bands.h"
#include "graph/store_builder.h"
#include "pr_gpu/error.h"
#include "support.h"

namespace pr_gpu::test {
namespace {

class InBlocks : public OnEachDevice {
 protected:
  // Both take the same steps.
  static void expect_reference(const EdgeList& edges, std::uint32_t bands, SolveOptions options) {
    options.exact_steps = 4;
    const Result expected = solve(edges.copy(), options, Device::kReference);
    Graph graph(edges.copy(), {GetParam(), 0, bands});
    const Solution solution = graph.solve(options);
    EXPECT_EQ(graph.placement().device, GetParam());
    EXPECT_EQ(graph.placement().blocks.bands, std::min(bands, edges.nodes));
    EXPECT_EQ(graph.size().edges, expected.size.edges);
    EXPECT_EQ(graph.size().dead_ends, expected.size.dead_ends);
    EXPECT_LT(l1_between(graph.ranks(), expected.ranks), 1e-14);
    EXPECT_NEAR(solution.last.delta, expected.solution.last.delta, 1e-14);
  }

  static EdgeList weighed(EdgeList edges, std::vector<double> choices) {
    std::mt19937 random(5);
    for (const auto run : edges.runs) {
      for (double& weight : edges.weights.emplace_back(run.size()))
        weight = choices[random() % choices.size()];
    }
    return edges;
  }
};

TEST_P(InBlocks, TheBaseGraphHasItsKnownRanksForAnyK) {
  for (const std::uint32_t bands : {1, 2, 3, 4, 9}) {
    Graph graph(lettered("AB AC AD BA BD CA DB DC"), {GetParam(), 0, bands});
    EXPECT_EQ(graph.solve({.beta = 0.8, .tolerance = 1e-8}).steps, 20U);
    graph.solve({.beta = 0.8, .tolerance = 1e-14});
    EXPECT_LT(l1_between(graph.ranks(), {9. / 28, 19. / 84, 19. / 84, 19. / 84}), 1e-12) << bands;
  }
}

TEST_P(InBlocks, UnevenBandsAndEmptyBlocksMatchTheReference) {
  expect_reference(edge_list(5, {}), 3, {});
  expect_reference(edge_list(1, {{0, 0}}), 2, {});
  expect_reference(edge_list(1000, {{999, 0}, {999, 0}, {500, 501}}), 7, {});
  for (const std::string recipe : {"grid:2e4", "rmat:3e4", "crawl:3e4", "dead-ends:2e4"}) {
    for (const std::uint32_t bands : {1, 7}) {
      SCOPED_TRACE(recipe + " in " + std::to_string(bands));
      expect_reference(generated(recipe), bands, {});
    }
  }
}

// On the CPU the larger one's hub is cut across stripes.
TEST_P(InBlocks, HubsMatchTheReference) {
  for (const std::uint32_t bands : {1, 3}) {
    expect_reference(generated("star:4e4"), bands, {});
    if (GetParam() == Device::kCpu) expect_reference(generated("star:4e5"), bands, {});
  }
}

TEST_P(InBlocks, WeightsSeedsAndDeadEndModesMatchTheReference) {
  const EdgeList edges = weighed(generated("rmat:5e3"), {0, 0.25, 1, 3, 1e6});
  const Query seeds = normalised_query({{0, 1}, {17, 2}, {edges.nodes - 1, 5}});
  const Buffer<double> dense = teleport_of(normalised_query({{3, 1}, {edges.nodes / 2, 1}}), edges.nodes);
  for (const Dangling dangling : {Dangling::kTeleport, Dangling::kSpread, Dangling::kSelf, Dangling::kLeak}) {
    expect_reference(edges, 3, {.surfer = {.dangling = dangling}});
    expect_reference(edges, 5, {.surfer = {.dangling = dangling, .seeds = seeds}});
  }
  expect_reference(edges, 4, {.surfer = {.teleport = dense}});
  expect_reference(edges, 4, {.surfer = {.dangling = Dangling::kSpread, .spread = dense, .start = dense}});
  expect_reference(weighed(generated("grid:1e3"), {5e-324, 1e-310, 1, 1e300, 1.7e308}), 3, {});
}

INSTANTIATE_TEST_SUITE_P(, InBlocks, testing::Values(Device::kCpu, Device::kGpu), device_name);

TEST(Bands, TheyEvenOutTheWorkWithinTheirLimitOnNodes) {
  // The first half of the nodes has a third more links.
  std::vector<Edge> edges;
  for (NodeId node = 0; node < 6000; ++node) {
    for (NodeId link = 0; link < (node < 3000 ? 12U : 8U); ++link)
      edges.push_back({node, node / 3000 * 3000 + (node + link) % 3000});
  }
  EXPECT_THAT(blocks::cut_bands(build_stored(edge_list(6000, edges)), 2),
              testing::ElementsAre(0, 2572, 6000));

  const StoredGraph star = build_stored(generated("star:1000"));
  for (const std::uint32_t bands : {2, 3, 50, 999, 1001, 1024}) {
    const std::vector<NodeId> starts = blocks::cut_bands(star, bands);
    ASSERT_EQ(starts.size() - 1, std::min(bands, star.nodes));
    for (std::size_t band = 0; band + 1 < starts.size(); ++band) {
      EXPECT_GT(starts[band + 1], starts[band]);
      EXPECT_LE(starts[band + 1] - starts[band], blocks::most_nodes_in_band(star.nodes, starts.size() - 1));
    }
  }
}

class Capped : public InFolder {
 protected:
  // In KiB, of a command that must succeed.
  long peak_of(const std::string& command) const {
    const Outcome outcome = run("/usr/bin/time -f %M -o peak " + command);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return std::stol(read("peak"));
  }

  void SetUp() override {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "AddressSanitizer takes memory of its own";
#endif
  }
};

TEST_F(Capped, ARunStaysUnderItsLimitAndAgreesWithOneInMemory) {
  for (const std::string graph : {"crawl:2e7", "--labels urls dead-ends:3e6", "star:4e6"}) {
    SCOPED_TRACE(graph);
    ASSERT_EQ(run("mkdir -p s; pr_gpu_bench --write g.txt " + graph).status, 0);
    EXPECT_GT(peak_of("pr_gpu --iterations 5 --device cpu -o a.tsv g.txt"), 100 << 10);
    EXPECT_LT(peak_of("pr_gpu --iterations 5 --memory 64M --scratch s --stats stats -o b.tsv g.txt"),
              64 << 10);
    EXPECT_THAT(read("stats"), testing::ContainsRegex("\"blocks\": [1-9]"));
    EXPECT_EQ(run("pr_gpu compare --tol 1e-14 a.tsv b.tsv && rmdir s").status, 0);
    EXPECT_EQ(run("LC_ALL=C sort -c -t$'\\t' -k2,2gr -k1,1 <(head -n 300000 b.tsv)").status, 0);
  }
}

TEST_F(Capped, LongLabelsTiesAndCompressionStayUnderItToo) {
  run("awk 'BEGIN { for (i = 0; i < 9000; ++i) printf \"%04000d %04000d\\n\", i, i + 9000 }' >g.txt");
  EXPECT_LT(peak_of("pr_gpu --memory 64M -o r.tsv.xz g.txt"), 64 << 10);
  EXPECT_EQ(run("xz -dc r.tsv.xz | wc -l").out, "18000\n");
  run("pr_gpu_bench --write g.txt star:4e6");
  EXPECT_LT(peak_of("pr_gpu --memory 64M --stop order --top 1 -o r g.txt"), 64 << 10);
  EXPECT_THAT(read("r"), testing::StartsWith("0\t0.4"));
}

TEST_F(Capped, TheBytesDependOnTheBlocksButNotOnMemoryThreadsOrPipes) {
  ASSERT_EQ(run("pr_gpu_bench --write g.txt crawl:2e7; pr_gpu convert g.txt g.prg").status, 0);
  const std::string command =
      "pr_gpu --device cpu --iterations 3 --blocks 3 --seed 5 --exclude-seeds --dangling uniform ";
  for (const std::string format : {"--format json ", "--format csv --top 700000 "}) {
    ASSERT_EQ(run(command + format + "-o a g.txt").status, 0);
    EXPECT_EQ(run(command + format + "--memory 64M g.prg | cmp - a").status, 0);
    EXPECT_EQ(run("cat g.txt | " + command + format + "--memory 200M --threads 3 | cmp - a").status, 0);
  }
}

TEST_F(Capped, WhatCannotFitIsRefusedWithItsSize) {
  ASSERT_EQ(run("pr_gpu_bench --write - star:4e6 | pr_gpu convert -o g.prg").status, 0);
  expect_failure("pr_gpu --memory 64M --blocks 1 g.prg", 1, "give --blocks 4 or more");
  expect_failure("pr_gpu --memory 64M --validate g.prg", 1, "--validate needs about 781");
  expect_failure("pr_gpu convert --memory 64M g.prg g.txt", 1, "raise --memory");
  expect_failure("seq 1000000 >seeds; pr_gpu --memory 64M --personalize seeds g.prg", 1,
                 "seeds needs about 47");
  expect_failure("seq -f $'%.0f\\t1' 2000000 >r; pr_gpu --memory 64M --start r g.prg", 1,
                 "--start needs about");
  expect_failure("pr_gpu --memory 1M g.prg", 2, "at least 64M");
  expect_failure("pr_gpu --scratch missing g.prg", 1, "scratch file in missing");
  // A sparse file: its first lines promise more than any disk holds.
  expect_failure("yes '1 2' | head -n 6000000 >big.txt; truncate -s 15T big.txt; pr_gpu --memory 64M big.txt",
                 1, "TiB of scratch space");
}

TEST_F(Capped, AKilledRunLeavesNoScratchFile) {
  EXPECT_EQ(
      run("mkdir s; timeout -s KILL 0.5 pr_gpu --blocks 2 --scratch s --iterations 1e15 textbook.txt").status,
      137);
  EXPECT_EQ(run("rmdir s").status, 0);
}

}  // namespace
}  // namespace pr_gpu::test
