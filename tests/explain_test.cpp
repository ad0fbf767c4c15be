// The analysis behind `explain` and `report`. The page itself is tested in browser/.
#include "pr_gpu/explain.h"

#include <bitset>
#include <numeric>
#include <random>

#include "pr_gpu/vectors.h"
#include "support.h"

namespace pr_gpu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Explain = InFolder;

constexpr const char* kTrappedTextbook = "A B\nA C\nA D\nB A\nB D\nC C\nD B\nD C\n";

Labels labels_from(const std::vector<std::string>& texts) {
  Labels labels;
  for (const std::string& text : texts) labels.push_back(text);
  return labels;
}

std::vector<std::string> group_of_each(const Groups& groups) {
  std::vector<std::string> names;
  for (const NodeId group : groups.of_node) names.emplace_back(groups.names[group]);
  return names;
}

std::vector<Edge> scattered_edges(NodeId nodes, std::size_t count, std::mt19937& random) {
  std::vector<Edge> edges(count);
  for (Edge& edge : edges)
    edge = {static_cast<NodeId>(random() % nodes), static_cast<NodeId>(random() % nodes)};
  return edges;
}

TEST(Explainer, ANodeIsTrappedIfAllThatItReachesReachesItBack) {
  constexpr NodeId kNodes = 12;
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const std::vector<Edge> edges = scattered_edges(kNodes, 1 + random() % 40, random);
    std::vector<std::bitset<kNodes>> reach(kNodes);
    for (NodeId pass = 0; pass < kNodes; ++pass) {
      for (const Edge edge : edges) reach[edge.source].set(edge.target) |= reach[edge.target];
    }
    const Explainer explainer(edge_list(kNodes, edges));
    double traps = 0;
    for (NodeId node = 0; node < kNodes; ++node) {
      bool is_trapped = reach[node].any() && !reach[node].all();
      for (NodeId other = 0; other < kNodes; ++other)
        is_trapped = is_trapped && (!reach[node][other] || reach[other][node]);
      ASSERT_EQ(explainer.trap_size(node), is_trapped ? reach[node].count() : 0) << round;
      if (is_trapped) traps += 1.0 / static_cast<double>(reach[node].count());
    }
    ASSERT_NEAR(explainer.drains(std::vector<double>(kNodes), 1).traps.count, traps, 1e-9) << round;
  }
}

TEST(Explainer, APathOfAMillionNodesNeedsNoDeepStack) {
  constexpr NodeId kNodes = 1'000'000;
  std::vector<Edge> edges = {{kNodes - 1, kNodes / 2}};
  for (NodeId node = 1; node < kNodes; ++node) edges.push_back({node - 1, node});
  const Drains drains = Explainer(edge_list(kNodes, edges)).drains(std::vector<double>(kNodes, 1), 1);
  EXPECT_EQ(drains.traps.count, 1);
  EXPECT_EQ(drains.traps.nodes, kNodes / 2);
  EXPECT_EQ(drains.without_in_links.count, 1);
  EXPECT_EQ(drains.dead_ends.count, 0);
}

TEST(Explainer, AListHasTheLargestAndBreaksTiesByNode) {
  std::vector<double> ranks(100);
  for (std::size_t node = 0; node < ranks.size(); ++node) ranks[node] = static_cast<double>(node * 7 % 50);
  std::vector<NodeId> nodes;
  for (const Holding& holding : Explainer(edge_list(100, {{0, 1}})).drains(ranks, 3).dead_ends.largest)
    nodes.push_back(holding.node);
  EXPECT_THAT(nodes, ElementsAre(7, 57, 14));
}

TEST(Explainer, ThePartsAddUpToTheReferencesRanksInEveryModel) {
  constexpr NodeId kNodes = 40;
  std::mt19937 random(2);
  std::vector<NodeId> all(kNodes);
  std::iota(all.begin(), all.end(), 0);
  Groups groups{labels_from({"a", "b", "c"}), {}};
  for (const NodeId node : all) groups.of_node.push_back(node % 3);
  const Query seeds = {{3, 0.25}, {17, 0.75}};
  for (int round = 0; round < 16; ++round) {
    EdgeList edges = edge_list(kNodes, scattered_edges(kNodes, 90, random));
    if ((round & 4) != 0) {
      for (double& weight : edges.weights.emplace_back(90)) weight = static_cast<double>(random() % 4);
    }
    SolveOptions model{.beta = 0.7, .surfer = {.dangling = static_cast<Dangling>(round & 3)}};
    if ((round & 8) != 0) model.surfer.seeds = seeds;
    const Explainer explainer(edges.copy());
    Graph graph(std::move(edges), {.device = Device::kReference});
    graph.solve(model);
    const Buffer<double> ranks = graph.ranks();
    EXPECT_EQ(explainer.drains(ranks, 1).dead_ends.count, graph.size().dead_ends);

    EdgeIndex links = 0;
    for (const Origin& origin : explainer.origins(all, ranks, model, 2)) {
      double sum = origin.from_jumps + origin.from_dead_ends + origin.from_other_links;
      for (const Holding& link : origin.largest) sum += link.rank;
      EXPECT_NEAR(sum, ranks[origin.node], 1e-12) << round;
      links += origin.in_links;
    }
    EXPECT_EQ(links, graph.size().edges);

    const GroupFlows flows = explainer.flows(groups, ranks, model, 6);
    ASSERT_EQ(flows.shares.size(), 3);
    for (const GroupShare& share : flows.shares) {
      EXPECT_NEAR(share.from_jumps + share.from_dead_ends + share.from_itself + share.from_others, share.rank,
                  1e-12);
      double out = 0;
      for (const Flow& flow : flows.flows) out += flow.from == share.group ? flow.rank : 0;
      EXPECT_NEAR(out, share.to_others, 1e-15);
    }
  }
}

TEST(Grouping, AHostIsWithoutItsUserItsPortAndItsCase) {
  const Labels labels =
      labels_from({"https://me:x@Example.org:8080/a", "//example.org?a/b", "example.org/a",
                   "http://[::1]:80/", "index.html", "../a", "3.11/a", "a?b=http://c.org/"});
  EXPECT_THAT(group_of_each(groups_by(GroupBy::kHost, labels)),
              ElementsAre("example.org", "example.org", "example.org", "[::1]", "(no host)", "(no host)",
                          "(no host)", "(no host)"));
  EXPECT_THAT(
      group_of_each(groups_by(GroupBy::kHost, labels_from({"A.org", "http://a.org#b/c", "a.", "3.5"}))),
      ElementsAre("a.org", "a.org", "(no host)", "(no host)"));
}

TEST(Grouping, AFolderIsTheFirstBelowTheOneThatAllShare) {
  const auto folders = [](const std::vector<std::string>& texts) {
    return group_of_each(groups_by(GroupBy::kFolder, labels_from(texts)));
  };
  EXPECT_THAT(folders({"index.html", "a/b/c", "a/d", "e?f/g"}), ElementsAre("/", "a/", "a/", "/"));
  EXPECT_THAT(folders({"c#/a.html", "b.html"}), ElementsAre("c#/", "/"));
  EXPECT_THAT(folders({"/", "/a/b/c"}), ElementsAre("/", "/a/"));
  EXPECT_THAT(folders({"http://x.org/3/ab/c/d", "https://x.org/3/ac/", "https://x.org/3/a"}),
              ElementsAre("x.org/3/ab/", "x.org/3/ac/", "x.org/3/"));
  EXPECT_THAT(folders({"http://x.org", "http://y.org/a/b/c"}), ElementsAre("x.org/", "y.org/a/"));
}

TEST(Grouping, UnaskedOnlyUrlsGoByHostAndOnlyPathsByFolder) {
  const auto evident = [](const std::vector<std::string>& texts) {
    return group_of_each(evident_groups(labels_from(texts)));
  };
  EXPECT_THAT(evident({"http://x.org/a/", "http://y.org/b/"}), ElementsAre("x.org", "y.org"));
  EXPECT_THAT(evident({"http://x.org/a/", "http://x.org/b/"}), ElementsAre("x.org/a/", "x.org/b/"));
  EXPECT_THAT(evident({"index.html", "java.base/a"}), ElementsAre("/", "java.base/"));
  EXPECT_THAT(evident({"1", "2"}), ElementsAre());
}

TEST_F(Explain, AGroupFileMayBeTypedOrSavedInTheUsualWays) {
  const Labels labels = labels_from({"1", "2", "New York", "=x"});
  for (const std::string rows : {
           "1\t1\n2\t1\nNew York\t2\n",
           "1 1\n2   1\n\"New York\" 2",
           "\xEF\xBB\xBFnode,group\r\n1,1\r\n2,1\r\nNew York,2\r\n'=x,\r\n,\r\n",
           "Our teams\n\n# by hand\n\"1\";\"1\"\n2;1\n2;1\nNew York;2\n",
           "Teams, 2024\nCommunity,Label,size\n1,1,7\n1,2,8\n2,New York,9\n",
           ",node,group\n0,New York,2\n1,2,1\n2,1,1\n",
           "sep=;\nSeite;Bereich\n1;1\n2;1\nNew York;2\ngone;3\n",
       }) {
    EXPECT_THAT(group_of_each(groups_in(read_seeds(write("groups", rows)), labels).groups),
                ElementsAre("1", "1", "2", "(no group)"))
        << rows;
  }
}

TEST_F(Explain, AnUnclearGroupFileIsRefusedAndItsGapsAreNamed) {
  for (const auto& [rows, words] : std::map<std::string, std::string>{
           {"", "gives no node of the graph a group"},
           {"A\nB\n", "gives no node of the graph a group"},
           {"A,x\nB,y\nA,z\n", "groups:3: \"A,z\" gives a second group"},
           {"A,x,1\nB,y,2\n", "add a header"},
           {"A,x\nB,y,z\n", "groups:2: \"B,y,z\" has more fields"},
           {"A,x\nB,y\nC;z\n", "groups:3: \"C;z\" is not separated by commas"},
       }) {
    write("groups", rows);
    expect_failure("pr_gpu explain --groups groups textbook.txt", 1, words);
  }
  write("groups", "Z,x\nA,x\nB,X.\n");
  EXPECT_THAT(run("pr_gpu explain --groups groups textbook.txt").err, HasSubstr("2 unlisted nodes"));
  const Outcome quiet = run("pr_gpu explain --quiet --groups groups textbook.txt");
  EXPECT_EQ(quiet.status, 0);
  EXPECT_THAT(quiet.err, HasSubstr("1 row with no node of the graph, such as \"Z,x\""));
  EXPECT_THAT(quiet.err, HasSubstr("the groups \"X.\" and \"x\""));
}

// The ranks are A 15/148, B and D 19/148, and C 95/148.
TEST_F(Explain, TheTextbooksTrapIsFoundAndItsRankIsSplit) {
  write("g.txt", kTrappedTextbook);
  write("groups", "A,out\nB,out\nC,in\nD,out\n");
  EXPECT_EQ(run("pr_gpu explain --beta 0.8 --tol 1e-15 --top 2 --node C --groups groups g.txt").out,
            R"(4 nodes and 8 links, at β = 0.8

Dead ends (no links out): none

Nodes without in-links: none

Traps (links, but no way out): 1, with 25.00% of the nodes and 64.19% of the rank
  rank                  nodes  highest node
  0.641891891892            1  C

Groups: 2; in and out are the rank that links carry from and to other groups in a step
        nodes    share     rank       in      out  group
            1   25.00%   64.19%    7.84%    0.00%  in
            3   75.00%   35.81%    0.00%    7.84%  out

Flows between groups: 1
  rank a step     from -> to
  0.078378378378  out -> in

The rank of C is 0.641891891892, and it has 3 in-links
  rank              share  from
  0.050000000000    7.79%  jumps
  0.000000000000    0.00%  dead ends
  0.513513513514   80.00%  the link from C
  0.051351351351    8.00%  the link from D
  0.027027027027    4.21%  1 other link
)");
}

TEST_F(Explain, ASavedGraphWithWeightsAndAnyThreadCountGiveTheSameJson) {
  write("g.txt", "a b 3\na c 1\nb a 1\na b 4\n");
  const std::string written =
      run("pr_gpu explain --weight 3 --beta 0.5 --seed a --node c -o why.json g.txt; cat why.json").out;
  // From a = 1/2 + (b + c)/2, b = 7a/16 and c = a/16.
  EXPECT_THAT(written, HasSubstr("\"dead_ends\": {\n    \"count\": 1,\n    \"rank\": 0.0416666666"));
  EXPECT_EQ(run("pr_gpu convert --weight 3 g.txt g.prg && "
                "pr_gpu explain --beta 0.5 --seed a --node c --format json --threads 1 g.prg")
                .out,
            written);
}

TEST_F(Explain, RanksThatHaveNotConvergedAreExplainedWithWhatIsLeftOver) {
  const Outcome outcome = run("pr_gpu explain --beta 0.8 --max-iter 1 --node A textbook.txt");
  EXPECT_EQ(outcome.status, 3);
  // 7/20 after one step, and 31/100 after two.
  EXPECT_THAT(outcome.out, HasSubstr("0.040000000000   11.43%  not yet settled"));
}

TEST_F(Explain, LabelsCannotSteerATerminalOrBreakTheJson) {
  write("g.txt", "a\t\x1b[2J\xff\n");
  EXPECT_THAT(run("pr_gpu explain g.txt").out, HasSubstr("  \\x1b[2J"));
  EXPECT_THAT(run("pr_gpu explain --format json g.txt").out, HasSubstr("\"\\u001b[2J\xEF\xBF\xBD\""));
  EXPECT_THAT(run(R"(printf 'a\t\xc3\xa9\xc2\x9b\xe2\x80\xae\xe2\x80\xa6\n' | pr_gpu explain)").out,
              HasSubstr("é\\xc2\\x9b\\xe2\\x80\\xae…"));
}

TEST_F(Explain, WrongUsageIsNamedAndNoInputIsOverwritten) {
  write("groups", "A,x\n");
  expect_failure("pr_gpu explain --node Z textbook.txt", 1, "\"Z\" is not a node");
  for (const std::string command : {"pr_gpu explain ", "pr_gpu report "}) {
    expect_failure(command + "--groups groups --group-by host textbook.txt", 2, "leave one out");
    expect_failure(command + "--groups - <textbook.txt", 2, "standard input");
    expect_failure(command + "--beta 2 textbook.txt", 2, "from 0 to 1");
    expect_failure(command + "--groups groups -o groups textbook.txt", 2, "would be overwritten");
    expect_failure(command + "-o textbook.txt textbook.txt", 2, "would be overwritten");
  }
}

}  // namespace
}  // namespace pr_gpu::test
