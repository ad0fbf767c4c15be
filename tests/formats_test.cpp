// Each format that is not a table.
#include <fmt/format.h>

#include <random>

#include "read_support.h"

namespace pr_gpu::test {
namespace {

using Formats = WithReader;

TEST_F(Formats, AdjacencyListsInTheirUsualSpellingsGiveOneGraph) {
  options.format = "adjacency";
  for (const std::string pattern : {
           "A B C\nB C\nC\nD\n",
           "A\tB\tC\nB\tC\nC\t\nD\n",
           "A\tB,C\nB\tC\nD\t\n",
           "A\tB C\nB\tC\nD\n",
           "A B,C\nB C\nD\n",
           "A B, C\nB C\nD\n",
           "A,B,C\nB,C,\nD,,\n",
           "A;B;C\nB;C\nD\n",
           "A,\"B,C\"\nB,C\nD,\n",
           "A: B C\nB: C\nD:\n",
           "A:B,C\nB:C\nD:\n",
           "A : B, C\nB : C\nD :\n",
           "A: [B, C]\nB: [C]\nD: []\n",
           "A\t['B', 'C']\nB\t['C']\nD\t[]\n",
           "\"A\": [\"B\", \"C\"],\n\"B\": [\"C\"],\n\"D\": []\n",
           "A -> B, C\nB -> C\nD\n",
           "page,link1,link2\nA,B,C\nB,C,\nD,,\n",
           "A B C -1\nB C -1\nD -1\n",
           "# links\nnode\tneighbors\nA\tB,C\n\n#A\tD\nB\tC\nD\n",
       }) {
    std::string numbered = pattern;
    for (char& c : numbered) c = c >= 'A' && c <= 'D' ? static_cast<char>(c - 'A' + '1') : c;
    expect_graphs({{pattern, "A>B A>C B>C D"}, {numbered, "1>2 1>3 2>3 4"}});
  }
}

TEST_F(Formats, ListedLabelsKeepTheirCommasAndSpaces) {
  options.format = "adjacency";
  expect_graphs(
      {{"Tyre,_Lebanon Sidon Acre\nSidon Tyre,_Lebanon\n", "Tyre,_Lebanon=Sidon Tyre,_Lebanon>Acre"},
       {"New York\tLos Angeles,Boston\nBoston\tNew York\n", "New~York>Los~Angeles New~York=Boston"},
       {"http://a http://b:80 http://c\n", "http://a>http://b:80 http://a>http://c"},
       {"1 -1 2\n2 1\n", "1>-1 1=2"},
       {"a #b\n#b a c\n", "a=#b #b>c"}});
}

TEST_F(Formats, RanksAndDegreesBeforeAListAreNotTargets) {
  options.format = "adjacency";
  expect_refusals({{"A\t0.25\tB,C\nB\t0.25\tA\n", "--columns 1,3"},
                   {"1 2 2 3\n2 1 3\n3 0\n4 1 1\n", "--input-format degrees"}});
  options.columns = {"1", "3"};
  expect_graphs({{"A\t0.25\tB,C\nB\t0.25\tA\nD\t0.25\n", "A=B A>C D"}, {"1 1 2,3\n2 1 1\n", "1=2 1>3"}});
  options = {.format = "degrees"};
  expect_graphs({{"1 2 2 3\n2 1 3\n4 0\n", "1>2 1>3 2>3 4"},
                 {"A\t2\tB, C\nB\t1\tC\nD\t0\n", "A>B A>C B>C D"},
                 {"A,2,B,C\nB,1,C\n", "A>B A>C B>C"}});
  expect_refusals({{"1 2 2 3\n2 2 3\n", "g.txt:2: \"2 2 3\" gives the degree 2 but lists 1 target"}});
}

// A blank before the source sends a row down the general path.
TEST_F(Formats, TheFastPathAndTheGeneralOneAgreeOnSeededLists) {
  const std::vector<std::string> pieces = {"0", "1", "2", "07", "4294967296", " ", " ", "\t",
                                           ",", ":", "[", "]",  "-1",         "|", "e"};
  const Cases starts = {{"adjacency", "1 5 6\n"},
                        {"adjacency", "1: [5]\n"},
                        {"adjacency", "1 5 -1\n"},
                        {"degrees", "1 1 5\n"},
                        {"hadoop", "1\t1|5\n"}};
  std::mt19937 random(7);
  for (int round = 0; round < 1000; ++round) {
    const auto& [format, first] = starts[round % starts.size()];
    options.format = format;
    std::string start;
    for (int row = 0; row < 1000; ++row) start += first;
    std::string row = first;
    for (unsigned edits = 1 + random() % 2; edits > 0; --edits)
      row.insert(random() % row.size(), pieces[random() % pieces.size()]);
    const bool read = refusal_of(start + " " + row) == "it was read";
    ASSERT_EQ(refusal_of(start + row) == "it was read", read) << row;
    if (read) {
      ASSERT_EQ(edges_of(start + row), edges_of(start + " " + row)) << row;
    }
  }
}

TEST_F(Formats, AListMayBeLongerThanManyChunks) {
  set_thread_count(3);
  options.format = "adjacency";
  std::string hub = "0";
  for (int node = 1; node <= 400'000; ++node) hub += fmt::format(" {}", node);
  for (const std::string end : {"\n", "\r"})
    EXPECT_EQ(input_of("1 0" + end + hub + end + "2 1" + end).graph.edges.size(), 400'002);
}

TEST_F(Formats, EachFormatIsKnownByItsContent) {
  expect_graphs({
      {"a: b c\nb: a\n", "a=b a>c"},
      {"a\t0.5|b,c\nb\t1.0E-1|\n#d\t0.4|a\n", "a>b a>c #d>a"},
      {"{\"a\": [\"b\", \"\\u00e9\"],\n \"b\": [7], \"c\": [], \"d\": null}\n", "a>b a>\xC3\xA9 b>7 c d"},
      {"%%MatrixMarket matrix coordinate real general\n% note\n4 4 2\n1 2 0\n\n 2  3 -.5\n", "1>2 2>3 4"},
      {"%MatrixMarket matrix coordinate pattern symmetric \n2 2 2\n2 1\n2 2\n", "1=2 2>2"},
      {"%%MatrixMarket matrix coordinate pattern general\n1 1 0\n", "1"},
      {"% sym unweighted\n% 1 3 3\n1 2\n", "1=2 3"},
      {"% asym posweighted\n1 2 5\n2 3\n", "1>2 2>3"},
      {"% bip unweighted\n% 2 2 2\n1 1 \n1 2\n", "left:1=right:1 left:1=right:2 left:2"},
      {"c roads\nc\np sp 3 1\nc arcs\na 1 2 70\n", "1>2 3"},
      {"p edge 2 1\ne 1 2\n", "1=2"},
      {"p tw 2 1\n1 2\n", "1=2"},
      {"*Network n\n*Vertices 5\n1 \"a b\" 0.1 0.2\n2 \"x\"\n3 x\n*Arcs\n1 2 3\n*Edges\n2 3\n*Arcslist\n4 1 "
       "2\n*Partition p\n*Vertices 5\n1\n",
       "a~b>x~(2) x~(2)=x~(3) 4>a~b 4>x~(2) 5"},
      {"*vertices 2\n*matrix\n0 1\n0 0\n", "1>2"},
      {"Creator \"me\"\ngraph\n[\n directed 1\n edge [ source 0 target 1 ]\n node [ id 0 label \"1\" "
       "graphics [ id 9 ] ]\n"
       " # note\n node [ id 1 label \"&#233; &amp; [\" ]\n node [ id 2 ]\n]\n",
       "1>\xC3\xA9~&~[ 2"},
      {"graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] ]\n", "1=2"},
      {"<?xml version=\"1.0\"?>\n<graphml><graph edgedefault=\"undirected\">\n<node id=\"a b\"><data><node "
       "id=\"no\"/></data></node><node id=\"d\"/>\n"
       "<edge source=\"a b\" target=\"&amp;\"/><edge source=\"&amp;\" target=\"c\" "
       "directed=\"true\"/></graph></graphml>\n",
       "a~b=& &>c d"},
  });
}

TEST_F(Formats, MetisIsKnownByItsName) {
  name = "g.graph";
  expect_graphs({{"% note\n4 2\n2 4\n1\n\n1\n", "1=2 1=4 3"},
                 {"3 2 011 2\n5 5 2 9 3 9\n5 5 1 9\n5 5 1 9\n", "1=2 1=3"},
                 {"3 3\n2 3\n1 3\n1 2\n", "1=2 1=3 2=3"},
                 {"1 2\n2 3\n", "1>2 2>3"}});
  expect_refusals({{"3 2\n2 3\n1\n", "declares 4 neighbours but has 3"}, {"2 1\n3\n1\n", "g.graph:2:"}});
}

TEST_F(Formats, WhatBreaksItsOwnDeclarationsIsRefused) {
  const std::string banner = "%%MatrixMarket matrix coordinate pattern general\n";
  options.memory = 1 << 30;
  expect_refusals({
      {banner + "3 3 2\n1 2\n", "declares 2 edges but has 1"},
      {banner + "3 3 1\n1 2\n2 3\n", "declares 1 edge but has 2"},
      {banner + "3 3 2\n1 2\n0 1\n", "g.txt:4:"},
      {banner + "3 3 1\n1 4\n", "from 1 to 3"},
      {banner + "2 3 0\n", "not square"},
      {banner + "5000000000 5000000000 0\n", "limit of 4,294,967,294 nodes"},
      {banner + "4000000000 4000000000 0\n", "of memory"},
      {banner, "ends before"},
      {"%%MatrixMarket matrix array real general\n1 1\n0\n", "coordinate"},
      {"% sym unweighted\n% 2 3 3\n1 2\n", "declares 2 edges but has 1"},
      {"p sp 3 2\na 1 2 1\n", "declares 2 edges but has 1"},
      {"*Vertices 2\n*Arcs\n1 3\n", "g.txt:3:"},
      {"*Vertices 2\n*Matrix\n0 1\n", "declares 4 cells but has 2"},
      {"*Vertices 4000000000\n", "of memory"},
      {"a\t0.5|b\nb\t0.5|a\n" + std::string(200'000, '\n') + "c\tb\n", "g.txt:200003:"},
      {"{\"a\": [\"b\"", "not valid JSON"},
      {"{'a': ['b']}", "not valid JSON"},
      {"{\"nodes\": [{\"id\": 1}]}", "has an object under \"nodes\""},
      {"[[1, 2]]", "has a list at its top"},
      {"{\"" + std::string(5 << 20, 'x'), "longer than the limit"},
      {"graph [\nnode [ id 1 ]\n", "is not closed"},
      {"graph [ node [ id 1 ] edge [ source 1 target 2 ] ]", "no node's id"},
      {"graph [ " + fmt::to_string(fmt::join(std::vector<std::string>(2000, "a ["), " ")), "nested deeper"},
      {"<graphml><graph>\n<node id=\"a\"/>", "g.txt:2: the XML is broken"},
      {"<graphml>" + fmt::to_string(fmt::join(std::vector<std::string>(2000, "<a>"), "")), "nested deeper"},
      {"<?xml version=\"1.0\"?><gexf/>", "not GraphML"},
  });
}

TEST_F(Formats, ANodeListAddsNodesAndNames) {
  for (const auto& [list, picture] :
       Cases{{"1\n2\n3\n", "1>2 3"},
             {"1\tcom.a\t7\n2\tcom.b\t7\n3\tcom.a\t1\n", "com.a~(1)>com.b com.a~(3)"},
             {"1 New York\n2 Washington, D.C.\n", "New~York>Washington,~D.C."},
             {"Label,Id,Size\n\"a, b\",1,5\nc,2,5\n", "a,~b>c"},
             {"My nodes\nid,label\n1,a\n2,\"b\"\n", "a>b"},
             {"index,name\n1,a\n2,b\n", "a>b"},
             {"com.a\t1\ncom.b\t2\n", "com.a>com.b"},
             {"id,size\n1,5\n3,5\n", "1>2 3"},
             {"New York\nWashington, D.C.\n#cats\n", "1>2 New~York Washington,~D.C. #cats"}}) {
    options.node_files = {write("nodes.txt", list)};
    EXPECT_EQ(edges_of("1 2\n"), drawn(picture)) << list;
  }
  options.node_files = {write("nodes.txt", "1,a\n2,b\nTotal,2\n")};
  expect_refusals({{"1 2\n", "nodes.txt:3:"}});
  options.node_files = {write("nodes.txt", "1\ta\n2\tb\n")};
  EXPECT_EQ(input_of("1 2\n").files[0].first_target, "b");
  expect_refusals({{"a b\n", "if the edges use names"}});
  options.node_files.push_back(write("more.txt", "1\tc\n"));
  expect_refusals({{"1 2\n", "named both"}});
}

TEST_F(Formats, LdbcFilesAreKnownByTheirNames) {
  write("g.properties", "graph.g.directed = false\n");
  EXPECT_EQ(edges_in(read_graph(std::vector{write("g.v", "1\n2\n3\n"), write("g.e", "1 2 0.5\n")}).graph),
            drawn("1=2 3"));
  name = "g.e";
  EXPECT_EQ(edges_of("1 2\n"), drawn("1=2 3"));
}

// Coded by hand from the paper. γ(x) is x + 1 in binary, after a zero for each digit but the first; ζ₃ is 100
// for 0, 1 and then x + 1 in three digits up to 6, and 01 and then x − 7 in five digits up to 14.
TEST_F(Formats, WebGraphBlocksIntervalsAndGapsAreDecoded) {
  std::string bits =
      "00101 1 010 011 010 0100011"  // 0: 4 links; no reference; 1 interval from +1, of 2 + 1; a gap of +5
      "00101 01 011 010 1 1 1010"  // 1: 4 links; from node 0, 2 blocks: copy 1, skip 1; no interval; a gap of
                                   // −1
      "1 1 1 1 1";                 // 2 to 6: none
  std::erase(bits, ' ');
  std::string bytes((bits.size() + 7) / 8, '\0');
  for (std::size_t at = 0; at < bits.size(); ++at)
    bytes[at / 8] |= static_cast<char>((bits[at] - '0') << (7 - at % 8));
  name = "g.graph";
  expect_refusals({{bytes + '\0', "needs its .properties"}});
  const std::string properties =
      "graphclass=it.unimi.dsi.webgraph.BVGraph\nnodes=7\nwindowsize=7\nminintervallength=2\nzetak=3\n";
  write("g.properties", properties + "arcs=8\n");
  EXPECT_EQ(edges_of(bytes), drawn("0=1 0>2 0>3 0>5 1>1 1>3 1>5 4 6"));
  expect_refusals({{bytes.substr(0, 4), "truncated"}});
  write("g.properties", properties + "arcs=9\n");
  expect_refusals({{bytes, "declares 9 edges but has 8"}});
  write("g.properties", properties + "arcs=8\ncompressionflags=RESIDUALS_GAMMA\n");
  expect_refusals({{bytes, "other class, version, byte order or codes"}});
}

}  // namespace
}  // namespace pr_gpu::test
