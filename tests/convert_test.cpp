// Writing graphs, and reading them back.
#include <random>

#include "pr_gpu/write.h"
#include "read_support.h"

namespace pr_gpu::test {
namespace {

using Convert = WithReader;

TEST_F(Convert, SeededGraphsWithAnyLabelsReadBackFromEveryFormat) {
  const std::vector<std::string> pieces = {
      "0",   "1",         "7",     "-1",   "a",     "source", "target", "#",    "%",
      "%C3", ",",         ";",     "|",    ":",     " ",      "\t",     "\n",   "\r",
      "\"",  "'",         "=",     "[",    "]",     "{",      "\\",     "\xE9", "\xEF\xBB\xBF",
      "0.5", "*Vertices", "graph", "sep=", "<?xml", "% sym"};
  std::mt19937 random(3);
  for (int round = 0; round < 1500; ++round) {
    const auto format = static_cast<GraphFormat>(round % 5);
    std::set<std::string> labels;
    for (std::size_t count = 1 + random() % 6; labels.size() < count;) {
      std::string label;
      for (unsigned length = 1 + random() % 3; length > 0; --length)
        label += pieces[random() % (round % 7 == 0 ? 3 : pieces.size())];
      labels.insert(label);
    }
    LabelledEdges graph;
    for (const std::string& label : labels) graph.labels.push_back(label);
    Buffer<Edge> edges(random() % 8);
    for (Edge& edge : edges)
      edge = {static_cast<NodeId>(random() % labels.size()), static_cast<NodeId>(random() % labels.size())};
    graph.edges = {static_cast<NodeId>(labels.size()), std::move(edges)};
    const Edges expected = edges_in(graph);

    std::string text;
    try {
      write_graph(std::move(graph), format, [&](std::string_view piece) { text += piece; });
    } catch (const Error&) {
      ASSERT_TRUE(format == GraphFormat::kHadoop && text.empty());
      continue;
    }
    // Those have no line to say what they are.
    options.format = format == GraphFormat::kHadoop ? "hadoop" : "";
    ASSERT_EQ(edges_of(text), expected) << testing::PrintToString(text);
  }
}

TEST_F(Convert, EachFormatIsWrittenAsOtherToolsExpectIt) {
  write("g.txt", "b a\na c\na b\na b\nc =1+1\n");
  write("n.txt", "3 1\n1 2\n");
  EXPECT_EQ(run("pr_gpu convert n.txt").out, "# pr_gpu edges\n1\t2\n3\t1\n");
  EXPECT_EQ(run("pr_gpu convert n.txt n.csv && cat n.csv").out, "source,target\n1,2\n3,1\n");
  EXPECT_EQ(run("pr_gpu convert n.txt n.mtx.gz && gzip -dc n.mtx.gz").out,
            "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n3 1\n");
  EXPECT_EQ(run("pr_gpu convert --format adjacency n.txt").out, "# pr_gpu adjacency\n1\t2\n2\n3\t1\n");
  EXPECT_EQ(run("pr_gpu convert --format hadoop g.txt").out,
            "=1+1\t0.25|\na\t0.25|b,c\nb\t0.25|a\nc\t0.25|=1+1\n");
  EXPECT_THAT(run("pr_gpu convert --format csv g.txt").out, HasSubstr("\nc,'=1+1\n"));
}

TEST_F(Convert, ALargeGraphKeepsItsRanks) {
  const Outcome outcome =
      run("pr_gpu_bench --labels urls --write g.txt rmat:1e5 && pr_gpu -o g.tsv g.txt && for f in edges csv "
          "adjacency hadoop mtx; do "
          "pr_gpu convert --threads 3 --format $f g.txt | pr_gpu --threads 3 | pr_gpu compare - g.tsv || "
          "exit; done");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST_F(Convert, NoFileIsLostToAMisreadCommand) {
  write("b.txt", "1 2\n");
  expect_failure("pr_gpu convert textbook.txt b.txt", 2, "name the output with -o");
  expect_failure("pr_gpu convert -o b.txt b.txt", 2, "would be overwritten");
  expect_failure("pr_gpu --nodes b.txt -o b.txt textbook.txt", 2, "would be overwritten");
  expect_failure("printf 'a,b\\tc\\n' | pr_gpu convert --format hadoop -o b.txt", 1, "cannot hold the label");
  expect_failure("pr_gpu convert b.txt b.gml", 2, "cannot write .gml");
  EXPECT_EQ(read("b.txt"), "1 2\n");
}

TEST_F(Convert, RanksOfAwkwardLabelsCompareAcrossFormats) {
  write("g.json", R"({"a\r\nb": ["=1+1", "x,\"y\"", "#z", "\t"]})");
  const Outcome outcome = run(
      "for f in tsv csv json; do pr_gpu -o r.$f g.json && pr_gpu compare --tol 0 r.tsv r.$f || exit; done");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

}  // namespace
}  // namespace pr_gpu::test
