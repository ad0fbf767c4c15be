// The .prg file.
#include "graph/store_builder.h"
#include "pr_gpu/write.h"
#include "read_support.h"

namespace pr_gpu::test {
namespace {

class SavedGraph : public WithReader {
 protected:
  SavedGraph() {
    name = "g.prg";
    run("cp '" SAVED_DIR "'/*.prg .");
  }

  // With the header's checksum put right.
  static std::string with_header_byte(std::string bytes, std::size_t at, char value) {
    bytes[at] = value;
    const std::uint64_t sum = Section::checksum(std::as_bytes(std::span(bytes).first(56)), 0);
    return bytes.replace(56, 8, reinterpret_cast<const char*>(&sum), 8);
  }
};

// These files are as users have them. They never change.
TEST_F(SavedGraph, Version1Opens) {
  const auto ranks = parse_tsv(run("pr_gpu --beta 0.8 version-1.prg").out);
  ASSERT_EQ(ranks.size(), 4U);
  EXPECT_NEAR(ranks.at("A"), 9. / 28, 1e-12);
  EXPECT_NEAR(ranks.at("D"), 19. / 84, 1e-12);
  EXPECT_EQ(run("pr_gpu convert --format csv version-1-weights.prg").out,
            "source,target,weight\n7,007,1\n7,Zürich,3\n007,007,4\nZürich,7,0.5\nZürich,New York,2.5\n");
}

TEST_F(SavedGraph, ItRanksAsItsTextDoes) {
  for (const std::string graph : {"crawl:3e5", "rmat:3e5", "--labels urls star:1e5"}) {
    ASSERT_EQ(run("pr_gpu_bench --write g.txt " + graph).status, 0);
    for (const std::string saved_with : {"", "--repeats count "}) {
      ASSERT_EQ(run("pr_gpu convert -o g.prg g.txt " + saved_with).status, 0);
      for (const std::string option : {"", "--reverse --self-loops drop ", "--undirected "}) {
        const std::string command = "pr_gpu --iterations 3 " + saved_with + option;
        EXPECT_EQ(run(command + "-o a.tsv g.txt && " + command + "g.prg | pr_gpu compare --tol 1e-14 a.tsv -")
                      .status,
                  0)
            << graph << command;
      }
    }
  }
  EXPECT_EQ(run("pr_gpu --validate g.prg").status, 0);
}

TEST_F(SavedGraph, WeightsOfAnySizeRankAsInItsText) {
  write("g.txt", "a b 1e-320\na c 3e-320\nb a 1\nb c 1.5e308\nb b 1.7e308\nc a 1e300\nc b 2e299\n");
  EXPECT_EQ(run("pr_gpu convert --weight 3 g.txt g.prg && pr_gpu -o a.tsv g.prg && "
                "pr_gpu --weight 3 g.txt | pr_gpu compare --tol 1e-14 a.tsv -")
                .status,
            0);
  run("pr_gpu_bench --write - crawl:3e5 | awk '{ print $0, NR % 7 + 1; print $1, $1, 2 }' | tr '\\t' ' ' "
      ">g.txt");
  const Outcome outcome =
      run("pr_gpu convert --weight 3 -o g.prg g.txt && pr_gpu -o a.tsv g.prg && "
          "pr_gpu -q --weight 3 g.txt | pr_gpu compare --tol 1.2e-11 a.tsv -");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("accelerated"));
}

TEST_F(SavedGraph, WhatIsUndirectedIsNotMirroredAgain) {
  write("g.txt", "a a 5\nb a 1\nc b 2\n");
  const std::string ranks = run("pr_gpu --weight 3 --undirected g.txt").out;
  for (const std::string saved_with : {"", "--undirected"}) {
    ASSERT_EQ(run("pr_gpu convert --weight 3 -o g.prg g.txt " + saved_with).status, 0);
    const Outcome outcome = run("pr_gpu --undirected g.prg");
    EXPECT_NEAR(parse_tsv(outcome.out).at("a"), parse_tsv(ranks).at("a"), 1e-14);
    EXPECT_THAT(outcome.err, HasSubstr("undirected saved graph"));
  }
  write("g.net", "*Vertices 3\n*Arcs\n1 2 1\n*Edges\n2 3 2\n");
  expect_failure("pr_gpu convert -q --weight 3 -o g.prg g.net && pr_gpu --undirected g.prg", 2,
                 "partly undirected");
}

TEST_F(SavedGraph, ItMayBePipedPackedOrSavedAgain) {
  const std::string ranks = run("pr_gpu version-1-weights.prg").out;
  ASSERT_THAT(ranks, HasSubstr("New York"));
  EXPECT_EQ(run("cat version-1-weights.prg | pr_gpu").out, ranks);
  EXPECT_EQ(run("pr_gpu convert version-1-weights.prg g.prg.zst && pr_gpu g.prg.zst").out, ranks);
  EXPECT_EQ(run("pr_gpu convert --format prg g.prg.zst | cmp - version-1-weights.prg").status, 0);
}

TEST_F(SavedGraph, EveryTruncationAndEveryChangedByteIsRefused) {
  const std::string bytes = read("version-1.prg");
  ASSERT_EQ(edges_of(bytes), drawn("A=B A=C A>D B=D D>C"));
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    EXPECT_THAT(refusal_of(bytes.substr(0, at)), HasSubstr("is cut short")) << at;
    std::string changed = bytes;
    changed[at] ^= 0x10;
    const bool is_padding = at + 12 >= bytes.size() && at + 8 < bytes.size();
    if (!is_padding) {
      EXPECT_THAT(refusal_of(changed), HasSubstr("is damaged")) << at;
    }
  }
  EXPECT_THAT(refusal_of(bytes + '\n'), HasSubstr("is damaged"));
  EXPECT_THAT(refusal_of(with_header_byte(bytes, 8, 2)),
              HasSubstr("of version 2, and this pr_gpu reads up to 1"));
  EXPECT_THAT(refusal_of(with_header_byte(bytes, 31, 0x7F)), HasSubstr("is damaged"));
}

TEST_F(SavedGraph, RightChecksumsOverAWrongGraphAreRefused) {
  for (const NodeId source : {1U, 4U}) {
    const StoredGraph graph = build_stored(input_of(read("version-1.prg")).graph);
    graph.sources.write(1, {&source, 1});
    std::string bytes;
    save_graph(graph, [&](std::string_view part) { bytes += part; });
    write("g.prg", bytes);
    expect_failure("pr_gpu g.prg", 1, "g.prg is damaged");
    expect_failure("pr_gpu --blocks 2 g.prg", 1, "g.prg is damaged");
  }
}

TEST_F(SavedGraph, WhatItCannotObeyIsRefused) {
  expect_failure("pr_gpu version-1.prg textbook.txt", 1, "is read by itself");
  expect_failure("pr_gpu --weight 3 version-1.prg", 2, "saved without weights");
  expect_failure("pr_gpu --repeats count --format hadoop version-1-weights.prg", 2,
                 "cannot hold this graph's weights");
  expect_failure("pr_gpu -o new.prg textbook.txt", 2, "use pr_gpu convert");
  expect_failure("cp textbook.txt g.prg; pr_gpu g.prg", 1, "is no saved graph");
  expect_failure("pr_gpu --columns 2,1 version-1.prg", 2, "leave out --columns");
  expect_failure("pr_gpu convert --format adjacency version-1-weights.prg", 2,
                 "cannot hold this graph's weights");
  expect_failure("printf 'a b 1e308\\na b 1e308\\n' | pr_gpu convert --weight 3 -o g.prg", 1,
                 "scale them down");
}

}  // namespace
}  // namespace pr_gpu::test
