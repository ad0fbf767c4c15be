// Edge lists and tables as they are saved and typed.
#include <fmt/format.h>

#include <random>

#include "io/lines.h"
#include "read_support.h"

namespace pr_gpu::test {
namespace {

using Tables = WithReader;

std::string rows(int first, int count, const std::string& pattern) {
  std::string text;
  for (int row = first; row < first + count; ++row)
    text += fmt::format(fmt::runtime(pattern), row, row + 1, 1000 + row % 7);
  return text;
}

TEST_F(Tables, TheUsualWaysOfSavingAFileGiveOneGraph) {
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
           "a|b\nb|c\n",
           "a | b\nb | c\n",
           "a,b,x|y\nb,c,z|u\n",
           "sep=;\na;b\nb;c\n",
           "a,b\nx,\n,y\nb,c\n",
           "a,b,\"one\ntwo, \"\"three\"\"\"\nb,c,x\n",
           "a b\n#a c\nb c\n#the end\n",
           "#target,source\nb,a\nc,b\n",
           "# id,source,target\n7,a,b\n9,b,c\n",
           "#source,target\na,b\nb,c\n",
           "My graph\nsource target\na b\nb c\n",
           "Exported,today\n,\nSource,Target\na,b\nb,c\n",
           ",source,target\n0,a,b\n1,b,c\n",
           "page_id_from,title_from,page_id_to\na,x,b\nb,y,c\n",
           "node_1,node_2\na,b\nb,c\n",
           "user,friend,since\na,b,2019\nb,c,2020\n",
           "Type,Source,Destination,Target\nImage,a,b,_self\nLink,b,c,\nLink,c,,_top\n",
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

TEST_F(Tables, LabelsAreExactBytes) {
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
  EXPECT_EQ(edges_of("a\t,\n,\t;\n"), (Edges{{"a", ","}, {",", ";"}}));
  EXPECT_EQ(edges_of("%2B c\n"), (Edges{{"%2B", "c"}}));
  EXPECT_EQ(edges_of("weight,from,to\n3,go,to\n"), (Edges{{"go", "to"}}));
  EXPECT_EQ(edges_of("home about\nabout 404\n404 500\n").size(), 3);
  EXPECT_EQ(edges_of("Mexico\tCity\nCity\tTown\nTown\tMexico City\n").size(), 3);
  EXPECT_EQ(edges_of("source target\ntarget a\n"), (Edges{{"source", "target"}, {"target", "a"}}));
}

TEST_F(Tables, NumbersOfEveryLengthKeepTheirSpelling) {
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

TEST_F(Tables, ANumberThatNeverAppearsIsNotANode) {
  EXPECT_EQ(input_of("3 900\n900 70\n").graph.edges.nodes, 3);
  EXPECT_EQ(input_of("3 4000000000\n").graph.edges.nodes, 2);
}

TEST_F(Tables, TheReportSaysHowTheFileWasRead) {
  const FileReport report =
      input_of("# c\nid_1,id_2,w\n5,6,1\n1,2,1\n1,3,1\n1,4,1\n1,5,1\n1,6,1\n1,7,1\n1,8,1\n").files[0];
  EXPECT_THAT(report.notes, testing::ElementsAre("separated by commas", "with a header", "1 comment line",
                                                 "further columns ignored, weights too"));
  EXPECT_EQ(report.first_source + report.first_target, "56");
}

TEST_F(Tables, WhatIsBrokenOrAmbiguousIsRefusedWithItsCause) {
  expect_refusals({
      {"", "has no edges"},
      {"# nothing\n\n", "has no edges"},
      {"1 2\n3\n", "g.txt:2: \"3\" is not an edge"},
      {"1,2\r\n\r\n3\r\n", "g.txt:3: \"3\" is not an edge"},
      {"a\tb\nb\ta\n\tb\tc\n", "g.txt:3:"},
      {"New York\tBoston\nLos Angeles\n", "g.txt:2:"},
      {"1 2 3 4\n2 1\n", "--input-format adjacency"},
      {"a b\nb a c\n", "--input-format adjacency"},
      {"The graph of my site\n" + rows(1, 9, "{} {}\n") + "1 2 3\n", "--input-format adjacency"},
      {"1\t2,3,4\n2\t1,3\n", "--input-format adjacency"},
      {rows(1, 2000, "{}\t{}\n") + "1\t2,3\n", "g.txt:2001:"},
      {"a\tb,c\nb\ta\nc\ta\n", "--input-format adjacency"},
      {"A\t0.25\tB,C\nB\t0.25\tA\n", "--columns 1,3"},
      {"1\t1\t2,3\n2\t1\t3\n3\t1\t1\n", "--columns 1,3"},
      {"0\t3\t1,2,3\n1\t1\t2\n", "--columns 1,3"},
      {"A\tB,C\nB\tA\n", "--input-format adjacency"},
      {rows(1, 50, "p{0}\tq{1},q{2}\n"), "--input-format adjacency"},
      {rows(1, 1500, "p{}\tp{}\n") + "p0\tp1,p2\n", "--input-format adjacency"},
      {"1\t2|3\n2\t3|1\n3\t1\n", "--input-format adjacency"},
      {"source,target\na,\"['b', 'c']\"\nb,['c']\n", "--input-format adjacency"},
      {"1:2,3\n2:3,1\n3:1,2\n", "--input-format adjacency"},
      {"A,B,C\nB,C,\nC,A,\nD,A,B\n", "--input-format adjacency"},
      {"A -> B, C\nB -> C\n", "--input-format adjacency"},
      {"a <- b\n", "--reverse"},
      {"0 1 1 0\n1 0 1 0\n1 1 0 1\n0 0 1 0\n", "dense matrix"},
      {",A,B,C\nA,0,1,1\nB,1,0,0\nC,0,1,0\n", "dense matrix"},
      {"Source URL,Link URL,Target\na,b,_blank\n", "--columns"},
      {"Title,Address,Target URL\nx,a,b\n", "--columns"},
      {"0,1\na,b\nb,c\n", "--skip 1"},
      {"p 5 4 u u 0\n1 2\n", "--skip N"},
      {"1.0,2\n2.0,1\n", "two nodes"},
      {"ann knows bob\nbob knows ann\n", "--columns 1,3"},
      {"a -> b\nb -> a\n", "--columns 1,3"},
      {"(1, 2)\n(2, 3)\n", "in brackets"},
      {"0,a,b\n1,b,c\n2,c,a\n", "--columns 2,3"},
      {",0,1\n0,1,2\n1,2,0\n", "--columns 2,3"},
      {rows(1, 30, "{0},{2},x{1}\n"), "--columns 2,3"},
      {"4 5\n1 2\n1 3\n2 3\n3 4\n4 1\n", "--skip 1, or --skip 0"},
      {"# counts\n31 0777\n" + rows(0, 30, "{}\t{}\n"), "--skip 2,"},
      {"31 30\n" + rows(1, 30, "{} {}\n"), "--skip 1,"},
      {"3 3 3\n1 2 1\n2 3 1\n3 1 1\n", "--skip 1,"},
      {"20 38\n" + rows(1, 20, "{0} page{0}\n") + rows(1, 19, "{} {}\n") + rows(1, 19, "{1} {0}\n"),
       "--skip 21,"},
      {"left right\n1 2\n", "may be a header or an edge"},
      {"Yearly report\nMade today\n1 2\n", "may be a header or an edge"},
      {"Yearly report\n1\t2\n2\t1\n", "g.txt:1:"},
      {"b a\nsource target\na b\n", "stands above the header"},
      {"ann bob\n#cats bob\n", "--marked-rows"},
      {"a,b,\"one\ntwo,x\n", "opens a quote"},
      {"\"a,b\nc,d\n\"e,f\n", "opens a quote"},
      {"a,b\n\"c,d\n" + rows(1, 200'000, "{},{}\n"), "g.txt:2:"},
      {std::string("1 2\n3 \0\n", 8), "NUL byte"},
      {"1 2\n" + std::string(kLongestLine, 'x') + " y\n", "g.txt:2:"},
      {"1 2\n" + std::string(5 * kLongestLine, 'x'), "longer than the limit of 1.0 MiB"},
  });
}

TEST_F(Tables, TinyGraphsDoNotLookLikeCountsOrRowNumbersByChance) {
  expect_graphs({{"3 4\n1 2\n2 3\n", "3>4 1>2 2>3"},
                 {"3 2\n1 2\n2 3\n", "3>2 1>2 2>3"},
                 {"1 4 0.5\n2 4 1\n3 4 2\n", "1>4 2>4 3>4"},
                 {"1 2 3\n2 3 1\n3 1 2\n", "1>2 2>3 3>1"},
                 {"node1 node2\nnode3 node4\n", "node1>node2 node3>node4"},
                 {"p q 1 2\nq p 3 4\n", "p=q"}});
}

TEST_F(Tables, AHeaderSettlesTheSeparatorWhateverTheLabelsHold) {
  EXPECT_EQ(edges_of("source,target\n1 2 a,b\n1 2 a,c\n"), drawn("1~2~a>b 1~2~a>c"));
  EXPECT_EQ(edges_of("from\tto\n1 2 a\tb\n1 2 a\tc\n"), drawn("1~2~a>b 1~2~a>c"));
  EXPECT_EQ(edges_of("from;to\na [1];b\na [1];c\n"), drawn("a~[1]>b a~[1]>c"));
  EXPECT_EQ(edges_of("from,to\n\"a\nb\nc d\n\",e\n"), (Edges{{"a\nb\nc d\n", "e"}}));
}

TEST_F(Tables, EachFlagSettlesItsDoubt) {
  options.skip = 0;
  expect_graphs({{"3 4\n1 2\n2 3\n3 1\n1 3\n", "3>4 1>2 2>3 1=3"}, {"left right\n1 2\n", "left>right 1>2"}});
  options.skip = 1;
  expect_graphs({{"3 4\n1 2\n2 3\n3 1\n1 3\n", "1>2 2>3 1=3"}});
  options = {.format = "edges"};
  expect_graphs({{"1\t2,3\n2\t1\n", "1>2,3 2>1"}});
  options = {.columns = {"2", "3"}};
  expect_graphs({{"0,a,b\n1,b,c\n", "a>b b>c"}, {",0,1\n0,a,b\n", "0>1 a>b"}});
  options = {.columns = {"WHO", "whom"}};
  expect_graphs({{"Calls\nwhom;at;who\nb;9;a\n", "a>b"}, {"#at\twho\twhom\nx\ta\tb\n", "a>b"}});
  expect_refusals({{"who,what\na,b\n", "is no header with the columns"}});
  options = {.marked_rows_are_data = true};
  expect_graphs({{"# note\nann bob\n#cats bob\n", "ann>bob #cats>bob"}});
  options = {.marked_rows_are_data = false};
  expect_graphs({{"ann bob\n#cats bob\n", "ann>bob"}});
  options = {.reverse = true};
  expect_graphs({{"a b\n", "b>a"}});
  options = {.undirected = true};
  expect_graphs({{"a b\nb b\n", "a=b b>b"}});
}

TEST_F(Tables, LabelsThatStartLikeCommentsAreNotLost) {
  expect_graphs({{"ann #cats\n#cats bob\n", "ann>#cats #cats>bob"},
                 {"ann %bob\n%bob ann\n", "ann=%bob"},
                 {"#a,#b\n#b,#c\n", "#a>#b #b>#c"},
                 {"# note\n#cats\tann\nann\tbob\n#dogs\tbob\n", "#cats>ann ann>bob #dogs>bob"},
                 {"tag;Source;Target\n#a;1;2\n#b;2;3\n", "1>2 2>3"},
                 {"1 2\n#2 3\n", "1>2"}});
}

TEST_F(Tables, ADeclaredDirectionIsObeyed) {
  expect_graphs({{"# Undirected graph: a.txt\n1\t2\n", "1=2"},
                 {"#----\n# Undirected graph\n1 2\n", "1=2"},
                 {"%note\n% sym unweighted\n1 2\n", "1=2"},
                 {"# Directed graph (each unordered pair of nodes is saved once)\n1\t2\n", "1>2"},
                 {"Source,Target,Type\n1,2,Undirected\n2,3,Directed\nc,d,\"undirected\"\n", "1=2 2>3 c=d"}});
  EXPECT_EQ(input_of("Source,Target,Type\n1,2,Undirected\n2,3,Directed\n").files[0].direction,
            Direction::kMixed);
}

TEST(Records, SeededTextsAreCutWhereTakingThemOneByOneEnds) {
  const std::vector<std::string> pieces = {"abcdefg",  ",",  "\n", "\r\n", ",\"a\n,\"\"\",",
                                           "\n\"\"\n", "\"", " ",  "# "};
  const LineRules rules{.separator = ','};
  std::mt19937 random(9);
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (unsigned length = random() % 60; length > 0; --length)
      text += pieces[random() % (round % 2 == 0 ? 6 : pieces.size())];
    text.resize(text.size() - random() % (text.size() / 4 + 1));
    text += 'x';
    std::size_t whole = 0;
    for (std::string_view rest = text; rules.take(rest), !rest.empty();) whole = text.size() - rest.size();
    ASSERT_EQ(rules.whole(text), whole) << text;
  }
}

TEST_F(Tables, QuotedFieldsSpanLinesWhereverTheChunksAreCut) {
  set_thread_count(7);
  const std::string text = "from,to,text\n" + rows(0, 60'000, "{},{},\"x\n7,8,\"\"y\r\n\"\n");
  EXPECT_EQ(input_of(text).graph.edges.size(), 60'000);
  EXPECT_THAT(refusal_of(text + "bad\n"), HasSubstr("g.txt:180002:"));
}

TEST_F(Tables, TheFirstBadLineIsNamedWhereverTheChunksAreCut) {
  set_thread_count(7);
  // Rows of five bytes put the cuts at every position in a row, between CR and LF too.
  std::string text;
  for (int row = 0; row < 300'000; ++row) text += "1 2\r\n";
  EXPECT_THAT(refusal_of(text + "bad\r\n" + text + "worse\r\n"), HasSubstr("g.txt:300001: \"bad\""));
}

// A blank before the line's end sends a row down the general path.
TEST_F(Tables, TheFastPathAndTheGeneralOneAgreeOnSeededRows) {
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

TEST_F(Tables, CommentsMayFillTheFirstChunks) {
  std::string text;
  while (text.size() < 3'000'000) text += "# A long licence.\n";
  EXPECT_EQ(edges_of(text + "a b,c d\n"), (Edges{{"a b", "c d"}}));
}

TEST_F(Tables, SeededFilesOfManyChunksReadBackWithTheSameNumbersAndOrder) {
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
