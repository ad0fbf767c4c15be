// Edge lists as they are saved and typed.
#include "pr_gpu/read.h"

#include <random>
#include <set>

#include "io/line_chunks.h"
#include "pr_gpu/error.h"
#include "support.h"

namespace pr_gpu::test {
namespace {

using testing::HasSubstr;
using Edges = std::set<std::pair<std::string, std::string>>;

class Reading : public InFolder {
 protected:
  Input input_of(const std::string& text) const { return read_edge_lists(std::vector{write("g.txt", text)}); }

  Edges edges_of(const std::string& text) const {
    const LabelledEdges graph = input_of(text).graph;
    Edges edges;
    for (const auto run : graph.edges.runs) {
      for (const Edge edge : run) edges.emplace(graph.labels[edge.source], graph.labels[edge.target]);
    }
    return edges;
  }

  std::string refusal_of(const std::string& text) const {
    try {
      input_of(text);
    } catch (const Error& error) {
      return error.what();
    }
    return "it was read";
  }
};

TEST_F(Reading, TheUsualWaysOfSavingAFileGiveOneGraph) {
  for (const std::string pattern : {
           "a b\nb c\n",
           "a\tb\nb\tc",
           "a,b\r\nb,c\r\n",
           "a;b\rb;c\r",
           "\xEF\xBB\xBF"
           "a b\nb c\n",
           "  a   b  \n\n\tb \t c\n\n",
           "a, b\nb , c\n",
           "a b\nb,c\n",
           "a\tb\nb c\n",
           "a b\na b\nb, c\n",
           "# one\n% two\na b\n  # three\nb c\n",
           "a b # why\nb c\n",
           "a,b,x;y\nb,c,z (u; v)\n",
           "a b x,y\nb c x,z\n",
           "a b [5, 6]\nb c [7, 8]\n",
           "a b\t0.5\nb c\t0.5\n",
           "a,b,7\nb,c,\n",
           "\ta\tb\n\tb\tc\n",
           "a b 0.5\nb c\n",
           "a b 0,5\nb c 1,5\n",
           "a b 1 1700000000\nb c 2 1700000001\n",
           "a b {'weight': 1, 'x': 2}\nb c {}\n",
           "a,b,,\n,,,\nb,c,,\n",
           "\"a\",\"b\"\n\"b\",\"c\"\n",
           "\"a\" \"b\"\n\"b\" \"c\"\n",
           "Source,Target\na,b\nb,c\n",
           "From_Node_ID To_Node_ID\na b\nb c\n",
           "Kind,Target,Source\nx,b,a\ny,c,b\n",
           "Links of the site,\n\nsrc,dst\na,b\nsrc,dst\nb,c\n",
       }) {
    EXPECT_EQ(edges_of(pattern), (Edges{{"a", "b"}, {"b", "c"}})) << pattern;
    // The same with numbers, which take the fast path.
    std::string numbered = pattern;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
      const bool alone =
          (at == 0 || std::isalpha(pattern[at - 1] & 0x7F) == 0) && std::isalpha(pattern[at + 1]) == 0;
      if (alone && pattern[at] >= 'a' && pattern[at] <= 'c') numbered[at] += '1' - 'a';
    }
    EXPECT_EQ(edges_of(numbered), (Edges{{"1", "2"}, {"2", "3"}})) << numbered;
  }
}

TEST_F(Reading, LabelsAreExactBytes) {
  EXPECT_EQ(edges_of("007 7\n7 +7\n7.0 -7\n"), (Edges{{"007", "7"}, {"7", "+7"}, {"7.0", "-7"}}));
  EXPECT_EQ(edges_of("New York\tWashington, D.C.\n"), (Edges{{"New York", "Washington, D.C."}}));
  EXPECT_EQ(edges_of("\"a, \"\"b\"\"\",caf\xE9\n"), (Edges{{"a, \"b\"", "caf\xE9"}}));
  EXPECT_EQ(edges_of("\"Heroes\"\tHeroes\n5'\"\t\"A\" side\n"),
            (Edges{{"\"Heroes\"", "Heroes"}, {"5'\"", "\"A\" side"}}));
  EXPECT_EQ(edges_of("a b\n%C3%81vila a\n%DATA ends\n"), (Edges{{"a", "b"}, {"%C3%81vila", "a"}}));
  EXPECT_EQ(edges_of("a/x,y b\nb a/x#top\nb c;d\n"), (Edges{{"a/x,y", "b"}, {"b", "a/x#top"}, {"b", "c;d"}}));
  EXPECT_EQ(edges_of("a b,c\nc,Symphony # 5\n"), (Edges{{"a b", "c"}, {"c", "Symphony # 5"}}));
  EXPECT_EQ(edges_of("a\tRoom #5\nPR #1\ta\n"), (Edges{{"a", "Room #5"}, {"PR #1", "a"}}));
  EXPECT_EQ(edges_of("1,2 # why, though\n2,3\n"), (Edges{{"1", "2"}, {"2", "3"}}));
  EXPECT_EQ(edges_of("%2B c\n"), (Edges{{"%2B", "c"}}));
  EXPECT_EQ(edges_of("weight,from,to\n3,go,to\n"), (Edges{{"go", "to"}}));
  EXPECT_EQ(edges_of("home about\nabout 404\n404 500\n").size(), 3);
  EXPECT_EQ(edges_of("Mexico\tCity\nCity\tTown\nTown\tMexico City\n").size(), 3);
  EXPECT_EQ(edges_of("source target\ntarget a\n"), (Edges{{"source", "target"}, {"target", "a"}}));
}

TEST_F(Reading, NumbersOfEveryLengthKeepTheirSpelling) {
  Edges expected;
  std::string text;
  for (const std::string label :
       {"0", "00", "9999999", "12345678", "012345678", "999999999", "4294967295", "4294967296", "42949672950",
        "18446744073709551615", "18446744073709551616", "1e3", "12:"}) {
    expected.insert({{label, "5"}, {"5", label}});
    text.append(label).append(" 5\n5 ").append(label).append("\n");
  }
  EXPECT_EQ(edges_of(text), expected);
}

TEST_F(Reading, ANumberThatNeverAppearsIsNotANode) {
  EXPECT_EQ(input_of("3 900\n900 70\n").graph.edges.nodes, 3);
  EXPECT_EQ(input_of("3 4000000000\n").graph.edges.nodes, 2);
}

TEST_F(Reading, TheReportSaysHowTheFileWasRead) {
  const FileReport report =
      input_of("# c\nid_1,id_2,w\n5,6,1\n1,2,1\n1,3,1\n1,4,1\n1,5,1\n1,6,1\n1,7,1\n1,8,1\n").files[0];
  EXPECT_EQ(report.separator, "commas");
  EXPECT_TRUE(report.has_header);
  EXPECT_TRUE(report.has_further_columns);
  EXPECT_EQ(report.comments, 1);
  EXPECT_EQ(report.first_source + report.first_target, "56");
}

TEST_F(Reading, WhatIsBrokenOrAmbiguousIsRefusedWithItsCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "has no edges"},
      {"# nothing\n\n", "only lines that start with"},
      {"1 2\n3\n", "g.txt:2: \"3\" is not an edge"},
      {"1,2\r\n\r\n3,\r\n", "g.txt:3: \"3,\" is not an edge"},
      {"a\tb\t1\n\tc\t1\n", "g.txt:2:"},
      {"New York\tBoston\nLos Angeles\n", "g.txt:2:"},
      {"1 2 3 4\n2 1\n", "adjacency list"},
      {"a b\nb a c\n", "adjacency list"},
      {"1\t2,3,4\n2\t1,3\n", "adjacency list"},
      {"a\tb,c\nb\ta\nc\ta\n", "adjacency list"},
      {"a,b\nNew York,\nb,a\n", "g.txt:2:"},
      {"1,2,\n3,,4\n2,1,\n", "g.txt:2:"},
      {"ann %bob\n%bob ann\n", "may be a comment or an edge"},
      {"a: b\nb: a\n", "adjacency list"},
      {"a -> b\nb -> a\n", "\"->\" where its target should be"},
      {"left right\n1 2\n", "may be a header or an edge"},
      {"Yearly report\nMade today\n1 2\n", "may be a header or an edge"},
      {"Yearly report\n1\t2\n2\t1\n", "g.txt:1:"},
      {"My graph\nsource target\na b\n", "stands above the header"},
      {"ann #cats\n#cats bob\n", "may be a comment or an edge"},
      {"a,b,\"one\ntwo\",x\n", "opens a quote"},
      {std::string("1 2\n3 \0\n", 8), "NUL byte"},
      {"\xFF\xFE"
       "1",
       "UTF-16"},
      {"\x1F\x8B\x08", "gzip -dc"},
      {"%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n", "Matrix Market"},
      {"1 2\n" + std::string(kLongestLine, 'x') + " y\n", "g.txt:2:"},
      {"1 2\n" + std::string(5 * kLongestLine, 'x'), "longer than the limit of 1.0 MiB"},
  };
  for (const auto& [text, cause] : cases)
    EXPECT_THAT(refusal_of(text), HasSubstr(cause)) << text.substr(0, 40);
}

TEST_F(Reading, TheFirstBadLineIsNamedWhereverTheChunksAreCut) {
  set_thread_count(7);
  // Rows of five bytes put the cuts at every position in a row, between CR and LF too.
  std::string text;
  for (int row = 0; row < 300'000; ++row) text += "1 2\r\n";
  EXPECT_THAT(refusal_of(text + "bad\r\n" + text + "worse\r\n"), HasSubstr("g.txt:300001: \"bad\""));
}

// A blank before the line's end sends a row down the general path.
TEST_F(Reading, TheFastPathAndTheGeneralOneAgreeOnSeededRows) {
  std::mt19937 random(5);
  const auto label = [&] {
    const std::string_view bytes = random() % 2 == 0 ? "0123456789" : "019ab#%,;\"-.e\xC3\xEF";
    std::string text(1 + random() % (random() % 4 == 0 ? 40 : 11), ' ');
    for (char& c : text) c = bytes[random() % bytes.size()];
    return text;
  };
  for (int round = 0; round < 600; ++round) {
    const char separator = " \t,;"[round % 4];
    const std::string rest = round % 3 == 0 ? separator + std::string("0.5") : "";
    std::string start;
    for (int row = 0; row < 1000; ++row) start += std::to_string(row) + separator + "7" + rest + "\n";
    const std::string row = start + label() + separator + label() + rest;
    const bool read = refusal_of(row + " \n") == "it was read";
    ASSERT_EQ(refusal_of(row + "\n") == "it was read", read) << row.substr(start.size());
    if (read) {
      ASSERT_TRUE(edges_of(row + "\n") == edges_of(row + " \n")) << row.substr(start.size());
    }
  }
}

TEST_F(Reading, CommentsMayFillTheFirstChunks) {
  std::string text;
  while (text.size() < 3'000'000) text += "# A long licence.\n";
  EXPECT_EQ(edges_of(text + "a b,c d\n"), (Edges{{"a b", "c d"}}));
}

TEST_F(Reading, SeededFilesOfManyChunksReadBackWithTheSameNumbersAndOrder) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    std::mt19937_64 random(seed);
    const auto label = [&] {
      const std::uint64_t node = random() % 90'000;
      if (seed == 0 || node % 3 == 0) return std::to_string(node);
      return seed == 1 ? std::to_string(node * 0x9E3779B97F4A7C15)
                       : "https://example.org/" + std::to_string(node);
    };
    Edges expected;
    std::string text;
    while (text.size() < 2'500'000) {
      const auto edge = *expected.emplace(label(), label()).first;
      text += edge.first + " \t,;"[seed] + edge.second + std::array{"\n", "\r\n", "\r", "\n\n"}[seed];
    }
    set_thread_count(1);
    const auto numbered = [&] {
      std::vector<std::pair<NodeId, NodeId>> edges;
      const LabelledEdges graph = input_of(text).graph;
      for (const auto run : graph.edges.runs) {
        for (const Edge edge : run) edges.emplace_back(edge.source, edge.target);
      }
      return std::pair(edges, graph.labels.text);
    };
    const auto on_one_thread = numbered();
    set_thread_count(7);
    EXPECT_TRUE(edges_of(text) == expected) << seed;
    EXPECT_TRUE(numbered() == on_one_thread) << seed;
  }
}

}  // namespace
}  // namespace pr_gpu::test
