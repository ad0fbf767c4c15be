// The options of the wider model, as a user gives them.
#include <nlohmann/json.hpp>

#include "support.h"

namespace pr_gpu::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::MatchesRegex;
using WiderModel = InFolder;

TEST_F(WiderModel, SeedsSetWhereJumpsGo) {
  const Outcome outcome = run("pr_gpu --beta 0.8 --seed B --seed D --validate textbook.txt");
  EXPECT_NEAR(parse_tsv(outcome.out)["C"], 38.0 / 210, 1e-12);
  EXPECT_THAT(outcome.err, HasSubstr("jumps to 2 seeds"));
  EXPECT_EQ(run("printf -- '-a,b\\tc\\n' | pr_gpu --beta 0 --seed=-a,b").out, "-a,b\t1\nc\t0\n");
}

TEST_F(WiderModel, ASeedFileMayBeTypedOrSavedInTheUsualWays) {
  write("g.txt", "New York\tApollo 11\nApollo 11\tb, c\nb, c\t=d\n=d\t#e\n");
  for (const std::string seeds : {
           "New York\t3\nApollo 11\n",
           "New York 1.5\nApollo 11 0.5",
           "\xEF\xBB\xBFlabel,weight\r\nNew York,3\r\nApollo 11,\r\n,\r\n",
           "# trusted\n\n\"New York\";\"6\"\r\"Apollo 11\";2\r=d;0\r",
           " New York, 2\nApollo 11\nNew York \n",
           "New York: 3e300\nApollo 11: 1e300\n",
       }) {
    write("seeds", seeds);
    EXPECT_EQ(run("pr_gpu --beta 0 --top 2 --personalize seeds g.txt").out,
              "New York\t0.75\nApollo 11\t0.25\n")
        << seeds;
  }
  write("seeds", "b, c\n'=d,2\n#e\n");
  EXPECT_EQ(run("gzip <seeds | pr_gpu --beta 0 --top 3 --personalize - g.txt").out,
            "=d\t0.5\n#e\t0.25\nb, c\t0.25\n");
}

TEST_F(WiderModel, WrongSeedsAreNamed) {
  write("g.txt", "Apollo\tApollo 11\n");
  expect_failure("pr_gpu --seed Zeus g.txt", 1, "\"Zeus\" is not a node");
  for (const auto& [seeds, words] : std::map<std::string, std::string>{
           {"Zeus\nApollo\n", "seeds:1: \"Zeus\" is not a node"},
           {"Apollo\nApollo\t1,500\n", "seeds:2:"},
           {"Apollo 11\n", "put a tab"},
           {"Apollo\t-1\n", "negative"},
           {"Apollo\tnan\n", "not finite"},
           {"Apollo\t0\n", "no seed"},
           {"", "no seed"},
       }) {
    write("seeds", seeds);
    expect_failure("pr_gpu --personalize seeds g.txt", 1, words);
  }
}

TEST_F(WiderModel, DeadEndRankGoesWhereItIsSent) {
  write("g.txt", "a b\n");
  const std::string steps = "pr_gpu --beta 0.5 --iterations 2 --seed a g.txt --dangling ";
  EXPECT_EQ(run(steps + "teleport").out, "a\t0.75\nb\t0.25\n");
  EXPECT_EQ(run(steps + "uniform").out, "a\t0.625\nb\t0.375\n");
  EXPECT_EQ(run(steps + "self").out, "a\t0.5\nb\t0.5\n");
  EXPECT_EQ(run(steps + "leak").out, "a\t0.5\nb\t0.25\n");
  EXPECT_THAT(run(steps + "leak").err, HasSubstr("0.25 of the rank was lost"));
}

TEST_F(WiderModel, DroppedLoopsLeaveTheirNodes) {
  const Outcome outcome = run("printf 'a a\\nb b\\n' | pr_gpu --self-loops drop");
  EXPECT_EQ(outcome.out, "a\t0.5\nb\t0.5\n");
  EXPECT_THAT(outcome.err, HasSubstr("0 edges (0 repeats merged, 2 loops dropped), 2 dead ends"));
}

TEST_F(WiderModel, ScaledRanksAverageOneAndTheirBoundScalesToo) {
  const json plain = json::parse(run("pr_gpu --format json textbook.txt").out);
  const json scaled = json::parse(run("pr_gpu --format json --scale n textbook.txt").out);
  EXPECT_EQ(scaled["rank"]["A"], 4 * plain["rank"]["A"].get<double>());
  EXPECT_EQ(scaled["error_bound"], 4 * plain["error_bound"].get<double>());
  EXPECT_EQ(scaled["delta"], plain["delta"]);
  EXPECT_NEAR(scaled["rank_sum"], 4, 1e-12);
}

TEST_F(WiderModel, AnyEarlierResultIsAStart) {
  write("g.txt", "from,to\n=a,\"b\tc\"\n\"b\tc\",=a\nd,=a\n");
  for (const std::string name : {"r.tsv", "r.csv", "r.json.gz"}) {
    ASSERT_EQ(run("pr_gpu --scale n g.txt -o " + name).status, 0);
    EXPECT_THAT(run("pr_gpu g.txt --start " + name + " -o " + name).err, HasSubstr("after 1 power step;"));
  }
  write("old.tsv", "A\t0.5\nB\t0.25\nZ\t0.25\n");
  const Outcome outcome = run("pr_gpu --beta 0.8 --start old.tsv textbook.txt");
  EXPECT_NEAR(parse_tsv(outcome.out)["A"], 9.0 / 28, 1e-12);
  EXPECT_THAT(outcome.err, HasSubstr("2 new nodes and 1 vanished node"));
  expect_failure("pr_gpu --start old.tsv g.txt", 1, "no rank to any node");
}

TEST_F(WiderModel, ASweepWritesEachResultUnderItsBeta) {
  const std::string sweep = "pr_gpu --beta 0,0.8 --top 1 --validate textbook.txt --format ";
  EXPECT_THAT(run(sweep + "tsv").out, MatchesRegex("0\tA\t0.25\n0.8\tA\t0.32142857142[0-9]*\n"));
  EXPECT_THAT(run(sweep + "csv").out, MatchesRegex("beta,label,rank\n0,A,0.25\n0.8,A,0.32[0-9]*\n"));
  const json result = json::parse(run(sweep + "json --stats s.json").out);
  EXPECT_NEAR(result["0.8"]["rank"]["A"], 9.0 / 28, 1e-12);
  EXPECT_EQ(json::parse(read("s.json"))["iterations"], result["0.8"]["iterations"].get<int>() + 1);
  EXPECT_EQ(run("pr_gpu --beta 0.5 --beta 1 --iterations 1 --top 1 textbook.txt").out,
            "0.5\tA\t0.3125\n1\tA\t0.375\n");
  EXPECT_THAT(run("pr_gpu --beta 0.8,0.80000000000001 textbook.txt").err, HasSubstr("after 1 power step;"));
}

TEST_F(WiderModel, AProvedOrderIsASuccess) {
  const Outcome outcome = run("pr_gpu --stop order --top 1 --validate textbook.txt");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, testing::StartsWith("A\t"));
  EXPECT_THAT(outcome.err, HasSubstr("order proved after"));
}

TEST_F(WiderModel, CombinationsThatMakeNoSenseAreRefusedByName) {
  write("seeds", "A\n");
  for (const auto& [options, words] : std::map<std::string, std::string>{
           {"--stop order", "--top"},
           {"--stop order --top 1 --beta 0.5,1", "--beta 1"},
           {"--stop order --top 1 --iterations 3", "--iterations"},
           {"--seed A --personalize seeds", "cannot go with --personalize"},
           {"--personalize seeds -o seeds", "overwritten"},
           {"--personalize - --start -", "standard input"},
           {"--beta 0.5,0.5", "twice"},
           {"--beta 0,1", "decimal point, such as 0.1"},
           {"--beta 0.5,0.6 -o r.parquet", "Parquet"},
       }) {
    expect_failure("pr_gpu textbook.txt " + options, 2, words);
  }
}

}  // namespace
}  // namespace pr_gpu::test
