// Many teleport vectors at once: on each backend, and from the command line.
#include <random>

#include "pr_gpu/error.h"
#include "support.h"

namespace pr_gpu::test {
namespace {

std::vector<Query> random_queries(std::size_t count, NodeId nodes, std::mt19937& random) {
  std::vector<Query> queries(count);
  for (Query& query : queries) {
    for (unsigned seeds = 1U << random() % 6; seeds > 0; --seeds)
      query.push_back({static_cast<NodeId>(random() % nodes), 1.0 + random() % 9});
    query = normalised_query(query);
  }
  return queries;
}

using Batches = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(, Batches, testing::Values(Device::kCpu, Device::kGpu), device_name);

TEST_P(Batches, SeededCombinationsMatchTheReference) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    EdgeList edges = generated(seed == 3 ? "star:2e4" : seed == 6 ? "rmat:2e4" : "crawl:2e4");
    for (std::size_t run = 0; seed % 2 == 1 && run < edges.runs.size(); ++run) {
      for (double& weight : edges.weights.emplace_back(edges.runs[run].size())) weight = random() % 5;
    }
    Graph graph(edges.copy(), {GetParam()});
    Graph reference(std::move(edges), {Device::kReference});
    const std::vector<Query> queries = random_queries(seed == 0 ? 17 : 5, graph.size().nodes, random);
    SolveOptions options{.beta = seed < 4 ? 0.85 : 0.5,
                         .surfer = {.dangling = static_cast<Dangling>(seed / 2)}};
    if (seed == 3 || seed == 6) options.exact_steps = 3;
    std::size_t seen = 0;
    graph.solve_each(queries, options, [&](std::size_t query, const Solution& solution) {
      EXPECT_EQ(query, seen++);
      EXPECT_EQ(solution.stop, options.exact_steps ? Stop::kStepsTaken : Stop::kConverged);
      const Buffer<double> teleport = teleport_of(queries[query], graph.size().nodes);
      SolveOptions own = options;
      own.surfer.teleport = teleport;
      const double limit = reference.solve(own).error_bound.value_or(0) + solution.error_bound.value_or(0);
      EXPECT_LE(l1_between(graph.ranks(), reference.ranks()), options.exact_steps ? 1e-14 : limit) << query;
      return true;
    });
    EXPECT_EQ(seen, queries.size());
  }
}

TEST_P(Batches, TheyAreAcceleratedAndTheSameOnAnyThreads) {
  Graph graph(generated("crawl:4e4"), {GetParam()});
  std::mt19937 random(1);
  const std::vector<Query> queries = random_queries(8, graph.size().nodes, random);
  std::vector<Buffer<double>> ranks;
  for (const int threads : {1, 3}) {
    set_thread_count(threads);
    graph.solve_each(queries, {}, [&](std::size_t query, const Solution& solution) {
      EXPECT_LT(solution.steps, 70);
      ranks.push_back(graph.ranks());
      return query < 2;
    });
  }
  ASSERT_EQ(ranks.size(), 6);
  EXPECT_TRUE(std::equal(ranks.begin(), ranks.begin() + 3, ranks.begin() + 3));
}

TEST_P(Batches, WrongQueriesAreRefused) {
  Graph graph(lettered("AB"), {GetParam()});
  for (const Query& wrong : {Query{}, {{2, 1}}, {{0, 0.5}}, {{1, 0.5}, {0, 0.5}}}) {
    for (const std::size_t count : {1, 8}) {
      EXPECT_THROW(
          graph.solve_each(std::vector(count, wrong), {}, [](std::size_t, const Solution&) { return true; }),
          UsageError);
    }
  }
}

using QueryFiles = InFolder;

TEST_F(QueryFiles, TheyAreReadAsTheyAreSaved) {
  write("g.txt", "Apollo 11\tMoon\nMoon\tEarth\n");
  for (const std::string queries :
       {"q1\tMoon\t3\nq2\tApollo 11\nq1\tEarth\n",
        "\xEF\xBB\xBFquery,seed,weight\r\nq1,Moon,3\r\n\"q1\",\"Earth\",1\r\n,,\r\nq2,Apollo 11,\r\n",
        "# mine, all\nq1 Moon 2\nq1  Earth\nq1 Moon\nq2 Apollo 11",
        "My queries,,\nWeight,Notes,Seed,Query\n3,x,Moon,q1\n1,,Earth,q1\n,,Apollo 11,q2\n",
        "userId,movieId,rating\nq1,Moon,3\nq1,Earth,1\nq2,Apollo 11,5\n",
        "sep=;\nq1;Moon;0,75\nq1;Earth;0,25\nq2;Apollo 11;1\n",
        "\tquery\tseed\tweight\n0\tq1\tMoon\t3\n1\tq1\tEarth\t1\n2\tq2\tApollo 11\t1\n",
        "q1;Moon;0.75\nq1;Earth;0.25\nq2;Apollo 11;1\n"}) {
    write("q", queries);
    EXPECT_EQ(run("pr_gpu --beta 0 --top 5 --queries q g.txt").out,
              "q1\tMoon\t0.75\nq1\tEarth\t0.25\nq2\tApollo 11\t1\n")
        << queries;
  }
  EXPECT_EQ(run("echo Apollo 11 | pr_gpu --beta 0 --top 1 --queries - g.txt").out,
            "Apollo 11\tApollo 11\t1\n");
}

TEST_F(QueryFiles, RecommendationsLeaveOutSeedsAndWhatTheyCannotReach) {
  write("g.txt", "a b\nb c\nc c\nd a\n");
  write("q", "=1\ta\nx\"y\tb\nz\tc\nw\ta\nw\tb\n");
  const std::string command = "pr_gpu --beta 0.5 --iterations 2 --top 2 --exclude-seeds --validate g.txt ";
  EXPECT_EQ(run(command + "--queries q --format csv").out,
            "query,label,rank\n'=1,b,0.25\n'=1,c,0.25\n\"x\"\"y\",c,0.5\nw,c,0.375\n");
  EXPECT_THAT(run(command + "--queries q --format json").out,
              testing::HasSubstr("},\n\"x\\\"y\": {\n  \"rank\": {\n    \"c\": 0.5\n"));
  EXPECT_EQ(run("printf 'a,1\\nb,0' | " + command + "--personalize -").out, "c\t0.25\n");
  EXPECT_EQ(run(command + "--seed b").out, "c\t0.5\n");
}

TEST_F(QueryFiles, OneThatDoesNotConvergeIsNamed) {
  write("g.txt", "a a\nb c\nc b\n");
  write("q", "1 a\n2 a\n3 b\n4 a\n");
  const Outcome outcome = run("pr_gpu --max-iter 3 --top 1 --queries q g.txt");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, testing::HasSubstr("\"3\", not converged"));
}

TEST_F(QueryFiles, WhatMakesNoSenseIsRefusedByName) {
  for (const auto& [queries, words] :
       std::map<std::string, std::string>{{"q A\nq Z\n", "q:2: \"q Z\" has the seed \"Z\""},
                                          {"q A\nq\n", "q:2:"},
                                          {"q,A,-1\n", "negative"},
                                          {"q,A,0\n", "for the query \"q\""},
                                          {",A\n", "names no query"},
                                          {"\n", "no query"}}) {
    write("q", queries);
    expect_failure("pr_gpu --top 1 --queries q textbook.txt", 1, words);
  }
  expect_failure("pr_gpu --queries q textbook.txt", 2, "--top K");
  expect_failure("pr_gpu --exclude-seeds textbook.txt", 2, "needs seeds");
  for (const std::string other : {"--seed", "--personalize", "--start", "--trace"})
    expect_failure("pr_gpu --top 1 --queries q textbook.txt " + other + " A", 2, other);
}

}  // namespace
}  // namespace pr_gpu::test
