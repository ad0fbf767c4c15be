// Weights: in each format that has them, and on each backend.
#include <numeric>
#include <random>

#include "gpu.h"
#include "graph/weighting.h"
#include "pr_gpu/validate.h"
#include "read_support.h"
#include "solve/driver.h"

namespace pr_gpu::test {
namespace {

class WeightedFiles : public WithReader {
 protected:
  // "a>b:2 b>a:0.5", with repeats added up.
  std::string weights_of(const std::string& text) const {
    std::map<std::string, double> sums;
    try {
      const LabelledEdges graph = input_of(text).graph;
      for (std::size_t run = 0; run < graph.edges.runs.size(); ++run) {
        for (std::size_t i = 0; i < graph.edges.runs[run].size(); ++i) {
          const Edge edge = graph.edges.runs[run][i];
          sums[std::string(graph.labels[edge.source]) + ">" + std::string(graph.labels[edge.target])] +=
              graph.edges.weights.at(run).at(i);
        }
      }
    } catch (const Error& error) {
      return error.what();
    }
    std::ostringstream picture;
    for (const auto& [edge, sum] : sums) picture << (picture.tellp() > 0 ? " " : "") << edge << ":" << sum;
    return picture.str();
  }

  void expect_weights(const std::string& column, const Cases& cases) {
    options.weight = column;
    for (const auto& [text, picture] : cases) EXPECT_EQ(weights_of(text), picture) << text;
  }
};

TEST_F(WeightedFiles, TablesAreReadAsTheyAreSaved) {
  const std::string graph = "a>b:2 b>a:0.5";
  expect_weights("3", {{"a b 2\nb a .5\n", graph},
                       {"a\tb\t1\r\nb\ta\t5e-1\r\na\tb\t+1", graph},
                       {"\"a\",\"b\",\"2\"\n\"b\",\"a\",\"0.5\"\n", graph},
                       {"a;b;2\nb;a;0,5\n", graph},
                       {"a\tb\t2,000\nb\ta\t0,5\n", graph},
                       {"a;b;2.000\nb;a;0.5\n", graph},
                       {"a,b,{'weight': 2}\nb,a,{'weight': 0.5}\n", graph},
                       {"x,y,count\na,b,2\nb,a,0.5\n", graph},
                       {"a b 2 1999 # why\nb a 0.5 2001\nb c 0 2002\n", graph},
                       {"a b {'weight': 2}\nb a {'color': 'red', 'weight': np.float64(0.5)}\n", graph},
                       {"1 2 3\nx 1 4\n2 1 5\n", "1>2:3 2>1:5 x>1:4"},
                       {"#a\tb\t2\nb\t#a\t3\n", "#a>b:2 b>#a:3"}});
  expect_weights("Count", {{"count,target,source\n2,b,a\n0.5,a,b\n", graph},
                           {"\"from\" \"to\" \"count\"\n\"1\" \"a\" \"b\" 2\n\"3\" \"b\" \"a\" 0.5\n", graph},
                           {"\tsource\ttarget\tcount\n0\ta\tb\t2\n1\tb\ta\t0.5\n", graph},
                           {"x y count\na b 2\nb a 0.5\n", graph},
                           {"# from to count\na b 2\nb a 0.5\n", graph},
                           {"a b {'Count': 2}\nb a {}\n", "a>b:2 b>a:1"}});
}

TEST_F(WeightedFiles, EachFormatGivesItsValues) {
  const std::string graphml =
      "<graphml><key id='d0' for='edge' attr.name='weight'><default>7</default></key>"
      "<key id='d1' for='node' attr.name='weight'/><graph edgedefault='directed'>"
      "<node id='1'><data key='d1'>-1</data></node><edge source='1' target='2'><data key='d0'>\n "
      "2\n</data></edge>"
      "<edge source='2' target='1'/></graph></graphml>";
  for (const std::string column : {"3", "weight"}) {
    expect_weights(
        column, {{"%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n2 1 2.5\n2 2 3\n",
                  "1>2:2.5 2>1:2.5 2>2:3"},
                 {"% bip posweighted\n1 1 4 999\n", "left:1>right:1:4 right:1>left:1:4"},
                 {"p sp 2 2\na 1 2 3\na 2 1 4\n", "1>2:3 2>1:4"},
                 {"*Vertices 2\n*Arcs\n1 2 3 c Blue\n2 2 c Red\n*Edges\n1 2 0.5\n", "1>2:3.5 2>1:0.5 2>2:1"},
                 {"*Vertices 2\n*Matrix\n0 2\n3 0\n", "1>2:2 2>1:3"},
                 {"graph [ directed 1 node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 weight 2 value 9 ]"
                  " edge [ source 2 target 1 ] ]",
                  "1>2:2 2>1:1"},
                 {graphml, "1>2:2 2>1:7"}});
  }
  name = "g.metis";
  expect_weights("3", {{"2 2 011\n9 2 4\n9 1 4 2 5 2 5\n", "1>2:4 2>1:4 2>2:5"}});
}

TEST_F(WeightedFiles, OppositeEdgesAddAndALoopCountsOnce) {
  options.undirected = true;
  const std::string graph = "1>1:5 1>2:3 2>1:3";
  expect_weights("3",
                 {{"1 2 1\n2 1 2\n1 1 5\n", graph},
                  {"Source,Target,Weight,Type\n1,2,1,Undirected\n2,1,2,Directed\n1,1,5,Undirected\n", graph},
                  {"*Vertices 2\n*Arcs\n1 2 1\n*Edges\n2 1 2\n1 1 5\n", graph}});
  options = {.drop_loops = true, .count_repeats = true};
  EXPECT_EQ(weights_of("a b\na a\na b\nb a\n"), "a>b:2 b>a:1");
}

TEST_F(WeightedFiles, ConvertedOnesReadBack) {
  options.weight = "weight";
  for (const std::string graph : {"1\t2\t3\n2\t1\t0.1\n1\t2\t4\n", "=a\tb, c\t2\nb, c\t=a\t1e-300\n"}) {
    write("in", "from\tto\tweight\n" + graph);
    for (const std::string format : {"edges", "csv", "mtx"})
      EXPECT_EQ(weights_of(run("pr_gpu convert --weight 3 in --format " + format).out),
                weights_of(read("in")))
          << format;
  }
  EXPECT_EQ(run("pr_gpu convert --weight 3 --format csv <<<'a b 2.5'").out,
            "source,target,weight\na,b,2.5\n");
}

TEST_F(WeightedFiles, ARaggedRowInAConvertedFileIsRefused) {
  expect_refusals({{"# pr_gpu edges\na\tb\nb\tc\td\n", "has 3 fields"},
                   {"# pr_gpu edges\n1\t2\t3\t4\n", "has 4 fields"}});
}

TEST_F(WeightedFiles, AWrongWeightIsNamedWithItsLine) {
  options.weight = "3";
  expect_refusals(
      {{"a b 1\nb a -1\n", ":2: \"b a -1\" has the weight \"-1\", which is negative"},
       {"1 2 1\n2 1 nan\n", ":2: \"2 1 nan\" has the weight \"nan\", which is not finite"},
       {"1 2 1\n2 1 inf\n", "not finite"},
       {"1 2 1\n2 1 1e999\n", "no number"},
       {"a\tb\t1\nb\ta\t1,500\n", "no number"},
       {"a,b,1\nb,a,\n", ":2: \"b,a,\" has no weight"},
       {"a b\n", "has no weight"},
       {"a;b;1.200\na;c;950\n", "may mark thousands"},
       {"from to\n1 10 20\n2 10 30\n3 30 10\n", "--columns 2,3"},
       {"a b {'w': 1}\n", "no attribute \"weight\""},
       {"a: b c\n", "leave out --weight"},
       {"%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n", ":3: \"1 2\" has no weight"},
       {"%%MatrixMarket matrix coordinate real skew-symmetric\n2 2 1\n2 1 1\n", "negative"},
       {"*Vertices 2\n*Arcs\n1 2\n", "has no weights"},
       {"graph [ node [ id 1 ]\nedge [ source 1 target 1 value -2 ] ]", ":2: \"edge\" has the weight"}});
  options.weight = "cost";
  expect_refusals({{"source,target,weight\na,b,1\n", "does not name a column \"cost\""},
                   {"p sp 2 1\na 1 2 3\n", "give --weight 3"}});
  options.weight = "2";
  expect_refusals({{"1 2 3\n", "an end of the edge"}});
}

// Weights over many orders of magnitude, with zeros among them.
EdgeList with_random_weights(EdgeList edges, unsigned seed) {
  std::mt19937 random(seed);
  for (const auto run : edges.runs) {
    for (double& weight : edges.weights.emplace_back(run.size()))
      weight = random() % 8 == 0 ? 0 : std::ldexp(1 + random() % 1000, static_cast<int>(random() % 8));
  }
  return edges;
}

using Weights = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(, Weights, all_devices(), device_name);

TEST_P(Weights, RankIsSplitInProportionAtAnyScale) {
  for (const double unit : {1.0, 5e-324, 1.7e308}) {
    EdgeList edges = lettered("AB AC AC AC BA CA DA");
    edges.weights = {{unit, unit, unit, unit, 2, 1e-300, 0}};
    const Result result = solve(std::move(edges), {.beta = 1, .exact_steps = 1});
    EXPECT_LE(l1_between(result.ranks, {9.0 / 16, 2.0 / 16, 4.0 / 16, 1.0 / 16}), 1e-15) << unit;
    EXPECT_EQ(result.size.dead_ends, 1);
    EXPECT_EQ(result.size.edges, 4);
  }
}

TEST_P(Weights, WrongOnesAreRefused) {
  for (const Buffer<double>& wrong : {Buffer<double>{1}, {1, -1}, {NAN, 1}, {INFINITY, 1}}) {
    EdgeList edges = lettered("AB BA");
    edges.weights = {wrong};
    EXPECT_THROW(solve(std::move(edges), {}), UsageError);
  }
}

using TunedWeights = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(, TunedWeights, testing::Values(Device::kCpu, Device::kGpu), device_name);

TEST_P(TunedWeights, EachKindOfGraphMatchesTheReference) {
  for (const std::string kind : {"crawl", "rmat", "grid", "star", "dead-ends"}) {
    const EdgeList edges = with_random_weights(generated(kind + ":1e5"), 1);
    const Result expected = solve(edges.copy(), {.exact_steps = 3}, Device::kReference);
    const Result result = solve(edges.copy(), {.exact_steps = 3});
    EXPECT_LE(l1_between(result.ranks, expected.ranks), 1e-14) << kind;
    EXPECT_EQ(result.size.edges, expected.size.edges) << kind;
    EXPECT_EQ(result.size.dead_ends, expected.size.dead_ends) << kind;
  }
}

TEST_P(TunedWeights, AccelerationHalvesThePassesWithTheSameBitsOnAnyThreads) {
  const EdgeList edges = with_random_weights(generated("crawl:5e4"), 2);
  const Result expected = solve(edges.copy(), {}, Device::kReference);
  set_thread_count(1);
  const Result result = solve(edges.copy(), {});
  EXPECT_LT(2 * result.solution.steps, expected.solution.steps);
  EXPECT_LE(l1_between(result.ranks, expected.ranks), 1.2e-11);
  set_thread_count(3);
  EXPECT_TRUE(solve(edges.copy(), {}).ranks == result.ranks);
}

TEST(EvenWeights, EqualOnesAreNotStored) {
  EdgeList edges = lettered("AB AC AC BA");
  edges.weights = {{0.2, 0.1, 0.1, 7}};
  const EdgeList even = with_even_weights(std::move(edges));
  EXPECT_FALSE(even.is_weighted());
  EXPECT_EQ(even.size(), 3);
}

class GpuWeights : public testing::Test {
  void SetUp() override { require_gpu(); }
};

// Without locality the most gathered values lie in shared memory, in sweeps too.
TEST_F(GpuWeights, AShuffledCrawlIsAccelerated) {
  EdgeList edges = with_random_weights(generated("crawl:4e4"), 3);
  std::vector<NodeId> order(edges.nodes);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937(1));
  for (const auto run : edges.runs) {
    for (Edge& edge : run) edge = {order[edge.source], order[edge.target]};
  }
  Validator validator(edges);
  Graph graph(std::move(edges), {Device::kGpu});
  const Solution solution = graph.solve({});
  EXPECT_TRUE(solution.accelerated);
  EXPECT_TRUE(validator.check({}, solution, graph.ranks()).passed());
}

TEST_F(GpuWeights, SmallPiecesGiveTheSameBitsAsOnePiece) {
  for (const auto& [recipe, piece] : {std::pair("rmat:4e3", 50), {"crawl:1e5", 10'000}}) {
    const EdgeList edges = with_even_weights(with_random_weights(generated(recipe), 3));
    const auto ranks_with = [&](EdgeIndex size) {
      const auto backend = gpu::make_backend(edges, gpu::open_card(0), size);
      solve_ranks(*backend, {.exact_steps = 3});
      return backend->ranks(0);
    };
    EXPECT_TRUE(ranks_with(piece) == ranks_with(gpu::kBuildPiece)) << recipe;
  }
}

}  // namespace
}  // namespace pr_gpu::test
