// Folders of HTML pages.
#include <fmt/format.h>
#include <gumbo.h>

#include <random>

#include "io/site/decoding.h"
#include "io/site/page.h"
#include "read_support.h"

namespace pr_gpu::test {
namespace {

class Links : public WithReader {
 protected:
  Links() { options.format = "html"; }

  void put(const std::string& path, const std::string& text = "") const {
    std::filesystem::create_directories((site / path).parent_path());
    write("site/" + path, text);
  }
  Input site_input() const { return read_graph(std::vector{site.string()}, options); }

  // The pages that docs/page.html links to if it holds that text.
  std::string targets_of(const std::string& text) const {
    put("docs/page.html", text);
    std::vector<std::string> targets;
    for (const auto& [source, target] : edges_in(site_input().graph)) {
      if (source == "docs/page.html") targets.push_back(target);
    }
    return fmt::to_string(fmt::join(targets, "+"));
  }
  // Each case is an href and its page. The pages are made first.
  void expect_targets(const Cases& cases) const {
    for (const auto& [href, page] : cases) {
      if (!page.empty()) put(page, "<html>");
    }
    for (const auto& [href, page] : cases) EXPECT_EQ(targets_of("<a href=\"" + href + "\">"), page) << href;
  }

  std::filesystem::path site = std::filesystem::path(write("textbook.txt", "")).parent_path() / "site";
};

TEST_F(Links, HrefsLeadWhereABrowserAndAServerWouldTakeThem) {
  expect_targets({
      {"a.html", "docs/a.html"},
      {"./x/../a.html?v=2#part", "docs/a.html"},
      {"a.html#x?y/z", "docs/a.html"},
      {"a", "docs/a.html"},
      {"A.HTM", "docs/A.HTM"},
      {"../index.html", "index.html"},
      {"..", "index.html"},
      {"/", "index.html"},
      {"%2e%2e/index.html", "index.html"},
      {"/docs//a.html", "docs/a.html"},
      {"/../index.html", "index.html"},
      {"sub", "docs/sub/index.htm"},
      {"sub/", "docs/sub/index.htm"},
      {"..\\docs\\a.html", "docs/a.html"},
      {" \n a.ht\tml ", "docs/a.html"},
      {"two words.html", "docs/two words.html"},
      {"two%20words.html", "docs/two words.html"},
      {"a+b.html", "docs/a+b.html"},
      {"100%.html", "docs/100%.html"},
      {"100%25.html", "docs/100%.html"},
      {"c%23.html", "docs/c#.html"},
      {"[x]|{y}.html", "docs/[x]|{y}.html"},
      {"1:2.html", "docs/1:2.html"},
      {"é.html", "docs/é.html"},
      {"%c3%A9.html", "docs/é.html"},
      {"&eacute;.html", "docs/é.html"},
      {"&#xE9;&#46;html", "docs/é.html"},
      {"\xE9.html", "docs/\xE9.html"},
      {"r&amp;d.html", "docs/r&d.html"},
      {"r&d.html", "docs/r&d.html"},
      {"../_modules/m.html", "_modules/m.html"},
      {"../../site/index.html", "index.html"},
      {"page.html", "docs/page.html"},
      {"?sort=up", "docs/page.html"},
      {"#top", ""},
      {"page.html#top", ""},
      {"../../index.html", ""},
      {"a.html/", ""},
      {"a.html%00", ""},
      {"sub%2Findex.htm", ""},
      {"//example.org/index.html", ""},
      {"https://[::1]/index.html", ""},
      {"http://a:b:c/", ""},
      {"mailto:a.html", ""},
  });
}

TEST_F(Links, AMirrorKeepsQueriesInItsNamesAndPagesWithoutAnExtension) {
  expect_targets({
      {"show.php?id=1&copy=2", "docs/show.php?id=1&copy=2"},
      {"show.php?id=2", "docs/show.php?id=2.html"},
      {"show.php%3Fid=2.html", "docs/show.php?id=2.html"},
      {"show.php?id=3", "docs/show.php"},
      {"go?to=a/b", "docs/go?to=a%2Fb"},
      {"/?p=7", "index.html?p=7"},
      {"about", "docs/about"},
  });
}

TEST_F(Links, TheBaseUrlBringsAbsoluteLinksInside) {
  for (const char* const url : {"https://example.org/v1/", "http://EXAMPLE.org:80/v1", "//example.org/v1/",
                                "https://example.org/v1/index.html"}) {
    options.base_url = url;
    expect_targets({{"https://example.org/v1/docs/a.html", "docs/a.html"},
                    {"http://Example.ORG/v1", "index.html"},
                    {"//example.org:443/v10/", ""},
                    {"https://example.org:8080/v1/", ""},
                    {"/v1/docs/a.html", "docs/a.html"},
                    {"/docs/a.html", ""},
                    {"../../v1/", "index.html"}});
  }
  options.base_url = "/v1/";
  expect_targets({{"/v1/docs/a.html", "docs/a.html"}, {"/docs/a.html", ""}});
  options.base_url = "https://example.org";
  expect_targets({{"https://example.org", "index.html"}, {"../../../docs/a.html", "docs/a.html"}});
}

TEST_F(Links, MarkupDecidesWhatIsALink) {
  for (const char* const page : {"a.html", "docs/a.html", "docs/é.html", "docs/表.html"}) put(page);
  std::string deep;
  for (int level = 0; level < 200'000; ++level) deep += "<div><b>";
  const Cases cases = {
      {"<A CLASS='x>y' HREF = a.html>", "docs/a.html"},
      {"<map><area href=a.html></map>", "docs/a.html"},
      {"<frameset><frame src=a.html>", "docs/a.html"},
      {"<meta http-equiv=Refresh content=\"0; URL='a.html'\">", "docs/a.html"},
      {"<meta http-equiv=refresh content=30>", ""},
      {"<link href=a.html><img src=a.html><a name=a.html><a data-href=a.html>", ""},
      {"<!-- <a href=a.html> --><script>'<a href=a.html>'</script><template><a href=a.html></template>", ""},
      {"<script src='x.js'/><svg><title/></svg><a href=a.html>", "docs/a.html"},
      {"<a href=a.html><base target=x><base href=..><base href=/docs/>", "a.html"},
      {"<base href=/a.html><a href=#x>", "a.html"},
      {"<base href=https://example.org/><a href=/a.html>", ""},
      {"<a rel='external NoFollow' href=a.html><a rel=nofollower href=/a.html>", "a.html"},
      {"<meta name=ROBOTS content='index,nofollow'><a href=a.html>", ""},
      {"<meta charset=ISO-8859-1><a href=\xE9.html>", "docs/é.html"},
      {"<?xml version='1.0' encoding='latin1'?><a href='\xE9.html'/>", "docs/é.html"},
      {"<meta http-equiv=content-type content='text/html; charset=Shift_JIS'><a href=\x95\\.html>",
       "docs/表.html"},
      {"\xEF\xBB\xBF<meta charset=latin1><a href=é.html>", "docs/é.html"},
      {"<meta charset=unheard-of><a href=é.html>", "docs/é.html"},
      {std::string("\xFF\xFE<\0a\0 \0h\0r\0e\0f\0=\0\xE9\0>\0", 22), "docs/é.html"},
      {deep + "<a href=a.html>", "docs/a.html"},
      {"<a href='a.html", ""},
  };
  for (const auto& [text, page] : cases) EXPECT_EQ(targets_of(text), page) << text.substr(0, 100);
  options.takes_nofollow = true;
  EXPECT_EQ(targets_of("<meta name=robots content=none><a rel=nofollow href=a.html>"), "docs/a.html");
}

void add_hrefs(const GumboNode& node, std::set<std::string>& hrefs) {
  if (node.type != GUMBO_NODE_ELEMENT) return;
  const GumboElement& element = node.v.element;
  const GumboAttribute* const href = gumbo_get_attribute(&element.attributes, "href");
  if (element.tag == GUMBO_TAG_A && href != nullptr) hrefs.insert(href->value);
  for (void* const child : std::span(element.children.data, element.children.length))
    add_hrefs(*static_cast<GumboNode*>(child), hrefs);
}

TEST(LinkTags, SeededTagSoupHasTheLinksThatAFullHtmlParserFinds) {
  std::vector<std::string> pieces = {" ", "\n", "", "<a href=", "<A HREF='", "<a x href=\"", "<a/href ="};
  std::istringstream words(
      "> > > '> \"> ' \" = < </ <! <? <!-- --> --!> - ! <p <b> </p <script> </script> </SCRIPT <script_ "
      "<style> </style> <title> </title> <textarea> </textarea> <xmp> </xmp> <![CDATA[ ]]> &amp; &amp &lt= "
      "&notit; &#65 &#x; & x y href=z");
  for (std::string word; words >> word;) pieces.push_back(word);
  std::mt19937 random(1);
  AttributeDecoder decoder;
  std::size_t links = 0;
  for (int round = 0; round < 10'000; ++round) {
    std::string page = "<body>";
    for (unsigned length = random() % 24; length > 0; --length) page += pieces[random() % pieces.size()];
    std::set<std::string> expected;
    GumboOutput* const parsed = gumbo_parse(page.c_str());
    add_hrefs(*parsed->root, expected);
    gumbo_destroy_output(&kGumboDefaultOptions, parsed);
    std::set<std::string> found;
    for (const PageLinks::Link& link : links_in(page).links) found.emplace(decoder.decoded(link.href, ""));
    ASSERT_EQ(found, expected) << page;
    links += found.size();
  }
  EXPECT_GT(links, 1000U);
}

TEST_F(Links, SymbolicLinksGiveAPageMoreAddressesAndNoMoreNodes) {
  put("v2/a.html", "<a href=../again/again/home.html><a href=/shared/s.html><a href=/up/beside.html>");
  put("index.html", "<a href=latest/a.html><a href=gone.html><a href=knot>");
  put("../elsewhere/s.html");
  put("../beside.html");
  put(".git/hidden.html");
  ASSERT_EQ(run("cd site; ln -s v2 latest; ln -s . again; ln -s index.html home.html; ln -s .. up;"
                "ln -s ../elsewhere shared; ln -s nothing gone.html; ln -s knot knot; mkfifo pipe.html")
                .status,
            0);
  EXPECT_EQ(edges_in(site_input().graph), drawn("index.html=v2/a.html v2/a.html>shared/s.html"));
}

TEST_F(Links, TheListKeepsLonePagesAndTheSummaryCountsTheOtherLinks) {
  put("index.html",
      "<a href=a.html><a href=a.html#x><a href=no.html><a href=no/><a href=https://example.org/>"
      "<a href=b.pdf><a href=lone.html rel=nofollow><a href=mailto:x><a href=javascript:go()>");
  put("a.html", "<a href=/>");
  put("lone.html");
  put("b.pdf");
  const Outcome outcome = run("pr_gpu links site");
  EXPECT_THAT(outcome.out, testing::EndsWith("\na.html\tindex.html\nindex.html\ta.html\nlone.html\n"));
  EXPECT_THAT(outcome.err,
              HasSubstr("3 pages, 2 broken links (such as \"no.html\" in \"index.html\"), 1 outside "
                        "link, 1 link to other files, 1 nofollow link dropped"));
  EXPECT_THAT(outcome.err, HasSubstr("3 nodes, 2 edges (1 repeat merged)"));
}

TEST_F(Links, ASeededSiteGivesTheSameBytesOnAnyThreadsAndRanksLikeItsList) {
  const auto page = [](unsigned i) {
    return fmt::format("{}d \"{}\"/é,\t{}.html", i % 2 ? "#" : "", i % 7, i);
  };
  std::mt19937 random(2);
  Edges expected;
  for (unsigned i = 0; i < 300; ++i) {
    std::string text;
    for (int link = 0; link < 4; ++link) {
      const std::string target = page(random() % 300);
      expected.emplace(page(i), target);
      text += "<a href='../";
      for (const char c : target) text += c == '#' ? "%23" : c == '\t' ? "%09" : std::string(1, c);
      text += "'>";
    }
    put(page(i), text);
  }
  const Outcome one = run("pr_gpu links --threads 1 site | tee site.adj");
  const Outcome many = run("pr_gpu links --threads 5 site/");
  EXPECT_EQ(one.out, many.out);
  options = {};
  EXPECT_EQ(edges_of(one.out), expected);
  EXPECT_EQ(run("pr_gpu site >a && pr_gpu site.adj >b && cmp a b").status, 0);
}

TEST_F(Links, AFolderOfPartsStaysOneBesideItsPagesOfNotes) {
  options = {};
  put("index.html", "<a href=https://example.org/> <a href=#top>");
  put("logo.png");
  EXPECT_EQ(site_input().graph.labels.size(), 1U);
  put("notes.html");
  put("part-0", "a b\n");
  put("part-1", "b c\n");
  EXPECT_EQ(edges_in(site_input().graph), drawn("a>b b>c"));
  put("figure.jpg");
  expect_failure("pr_gpu site", 1, "may not be parts of one graph");
}

TEST_F(Links, LinkedPagesAreASiteUnlessWhatLiesBesideThemMayBeAGraph) {
  options = {};
  put("index.php", "<html><a href=notes.php>");
  put("notes.php", "<html><a href=/>");
  const auto both_ways = drawn("index.php>notes.php notes.php>index.php");
  EXPECT_EQ(edges_in(site_input().graph), both_ways);
  put("humans.txt", "a b\n");
  EXPECT_EQ(edges_in(site_input().graph), both_ways);
  ASSERT_EQ(run("cd site; mv index.php index.html; mv notes.php notes.html").status, 0);
  expect_failure("pr_gpu site", 1, "give --input-format html for the pages, or --member");
  EXPECT_EQ(parse_tsv(run("pr_gpu --member '*.txt' site").out).count("a"), 1U);
  put("style.css");
  EXPECT_EQ(parse_tsv(run("pr_gpu site").out).count("index.html"), 1U);
}

TEST_F(Links, ACheckpointIsOfThePagesNamesAndAddressToo) {
  put("a.html", "<a href=b.html>");
  put("b.html");
  ASSERT_EQ(run("pr_gpu site --checkpoint kept -o /dev/full").status, 1);
  expect_failure("pr_gpu site --checkpoint kept --base-url /v1/", 1, "another graph");
  expect_failure("mv site/b.html site/c.html; pr_gpu site --checkpoint kept", 1, "another graph");
  EXPECT_THAT(run("mv site/c.html site/b.html; pr_gpu site --checkpoint kept").err, HasSubstr("resumed"));
}

TEST_F(Links, WhatCannotBeReadAsASiteIsRefusedAndNoPageIsOverwritten) {
  put("index.html", "<a href=a.html>");
  put("a.html", "kept");
  put("empty/x.css");
  expect_failure("pr_gpu links site -o site/a.html", 2, "would be overwritten");
  expect_failure("pr_gpu site -o site/a.html", 2, "would be overwritten");
  EXPECT_EQ(read("site/a.html"), "kept");
  expect_failure("pr_gpu links", 2, "give one folder");
  expect_failure("pr_gpu links nowhere", 1, "No such file");
  expect_failure("pr_gpu links site/a.html", 2, "is not a folder");
  expect_failure("pr_gpu links site/empty", 1, "holds no HTML pages");
  expect_failure("pr_gpu links site --base-url example.org", 2, "such as https://");
  expect_failure("pr_gpu site/a.html --base-url /", 2, "for a folder of HTML pages");
  expect_failure("pr_gpu site site/.", 2, "two sites");
  expect_failure("pr_gpu site --weight 3", 2, "has no weights");
  expect_failure("truncate -s 9M site/a.html; pr_gpu site --memory 128M", 1, "limit of 8.0 MiB for a page");
}

}  // namespace
}  // namespace pr_gpu::test
