// The command line as a process, where all goes well.
#include <nlohmann/json.hpp>

#include "support.h"

namespace pr_gpu::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using CommandLine = InFolder;

TEST_F(CommandLine, RanksGoToStandardOutputAndTheSummaryToStandardError) {
  const Outcome outcome = run("pr_gpu --beta 0.8 --tol=1e-8 --method power textbook.txt");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, testing::MatchesRegex("A\t0.32142857[0-9]*\n(.\t0.22619047[0-9]*\n){3}"));
  for (const char* const words :
       {R"(first edge "A" -> "B")", "4 nodes, 8 edges (0 repeats merged)", "a GPU does not pay",
        "converged after 20 power steps", "error bound", "build"}) {
    EXPECT_THAT(outcome.err, HasSubstr(words));
  }
}

TEST_F(CommandLine, TiesAreInByteOrderWithTheShortestDigits) {
  const Outcome outcome = run("printf '9 10\\n10 b\\nb B\\nB 9\\n' | pr_gpu --quiet --beta 0.5");
  EXPECT_EQ(outcome.out, "10\t0.25\n9\t0.25\nB\t0.25\nb\t0.25\n");
  EXPECT_EQ(outcome.err, "");
}

TEST_F(CommandLine, TheSummaryCountsRepeatsAndMentionsFurtherColumns) {
  EXPECT_THAT(run("printf 'a b 1\\na b 2\\n' | pr_gpu").err,
              testing::AllOf(HasSubstr("1 edge (1 repeat merged)"), HasSubstr("further columns ignored")));
}

TEST_F(CommandLine, ThreadsPipesAndPartsChangeNoByte) {
  ASSERT_EQ(run("pr_gpu_bench --write g.txt crawl:4e5 && split -n l/3 g.txt part").status, 0);
  const std::string expected = run("pr_gpu --threads 1 --format json g.txt").out;
  ASSERT_GT(expected.size(), 100'000);
  for (const std::string rest :
       {"--threads 2 g.txt", "--threads 7 g.txt", "- <g.txt", "<(cat g.txt)", "partac partaa partab"}) {
    EXPECT_TRUE(run("pr_gpu --format json " + rest).out == expected) << rest;
  }
}

TEST_F(CommandLine, JsonHoldsTheRanksAndTheCertificate) {
  ASSERT_EQ(run("pr_gpu --beta 0.8 --iterations 2 --top 2 -o r.JSON textbook.txt").status, 0);
  const json result = json::parse(read("r.JSON"));
  EXPECT_EQ(result.size(), 6);
  EXPECT_EQ(result["rank"].size(), 2);
  EXPECT_NEAR(result["rank"]["A"], 0.31, 1e-12);
  EXPECT_EQ(result["converged"], false);
  EXPECT_EQ(result["iterations"], 2);
  EXPECT_NEAR(result["delta"], 0.08, 1e-12);
  EXPECT_NEAR(result["rank_sum"], 1, 1e-12);
  EXPECT_NEAR(result["error_bound"], 0.32, 1e-12);
  EXPECT_TRUE(json::parse(run("pr_gpu --beta 1 --format json textbook.txt").out).at("error_bound").is_null());
}

TEST_F(CommandLine, EachFormatKeepsAwkwardLabelsAsText) {
  write("g.csv", "=1+1,\"a\tb\"\n\"a\tb\",-5\n-5,\"q\"\"\\,\"\n\"q\"\"\\,\",=1+1\n");
  EXPECT_EQ(run("pr_gpu --beta 0.5 g.csv").out, "-5\t0.25\n=1+1\t0.25\na\\tb\t0.25\nq\"\\,\t0.25\n");
  EXPECT_EQ(run("pr_gpu --beta 0.5 --format csv g.csv").out,
            "label,rank\n-5,0.25\n'=1+1,0.25\n\"a\tb\",0.25\n\"q\"\"\\,\",0.25\n");
  EXPECT_EQ(json::parse(run("pr_gpu --beta 0.5 --format json g.csv").out)["rank"],
            json({{"-5", 0.25}, {"=1+1", 0.25}, {"a\tb", 0.25}, {"q\"\\,", 0.25}}));
}

TEST_F(CommandLine, StatsAndTraceDescribeTheRun) {
  ASSERT_EQ(run("grep -v 'C A' textbook.txt | pr_gpu --beta 0.8 --iterations 3 --stats s --trace t").status,
            0);
  json stats = json::parse(read("s"));
  for (const char* const phase : {"read", "build", "solve", "write"})
    EXPECT_GT(stats["seconds"].at(phase), 0);
  EXPECT_GT(stats.at("error_bound"), stats.at("delta"));
  for (const char* const key : {"seconds", "delta", "error_bound"}) stats.erase(key);
  EXPECT_EQ(stats, json::parse(R"({"nodes": 4, "edges": 7, "dead_ends": 1, "device": "cpu", "method": "power",
                                   "iterations": 3, "edge_visits": 21})"));
  EXPECT_THAT(read("t"), testing::MatchesRegex(
                             "step\tdead_end_mass\tdelta\trank_sum\n1\t0.26666666.*\n2\t.*\n3\t[^\n]*\n"));
}

TEST_F(CommandLine, ValidationPrintsItsDifferences) {
  const Outcome outcome = run("pr_gpu --validate textbook.txt");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("passed against the reference: L1 difference"));
}

TEST_F(CommandLine, ARunThatDoesNotConvergeWritesItsRanksAndSaysWhy) {
  write("cycle.txt", "a b\nb a\nc a\n");
  for (const auto& [options, why] :
       {std::pair{"--max-iter 3", "raise --max-iter"}, std::pair{"--beta 1", "oscillate"},
        std::pair{"--tol 1e-30", "fp64 rounding"}}) {
    const Outcome outcome = run(std::string("pr_gpu -q cycle.txt ") + options);
    EXPECT_EQ(outcome.status, 3);
    EXPECT_EQ(parse_tsv(outcome.out).size(), 3);
    EXPECT_THAT(outcome.err, HasSubstr(why));
  }
}

TEST_F(CommandLine, AClosedPipeEndsTheRunQuietly) {
  const Outcome outcome =
      run("pr_gpu_bench --write - star:1e5 | pr_gpu --iterations 1 --stats s | head -n 1");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, StartsWith("0\t"));
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(json::parse(read("s"))["edges"], 100'000);
}

TEST_F(CommandLine, AnOutputKeepsItsLinkAndPermissionsAndAStreamIsAppendedTo) {
  EXPECT_EQ(
      run("touch r; chmod 600 r; ln -s r link; pr_gpu -o link textbook.txt; stat -c %a r; readlink link").out,
      "600\nr\n");
  EXPECT_EQ(parse_tsv(read("r")).size(), 4);
  run("echo before >log; pr_gpu --top 1 -o /dev/stdout textbook.txt >>log");
  EXPECT_THAT(read("log"), StartsWith("before\nA\t"));
  EXPECT_THAT(files(), ElementsAre("link", "log", "r", "textbook.txt"));
}

TEST_F(CommandLine, ATerminalGetsATableProgressAndUsage) {
  run(R"(pr_gpu_bench --write g.txt star:100; printf '\033[2J\t0\n' >>g.txt)");
  const std::string table = run("script -qec 'pr_gpu -q g.txt' /dev/null").out;
  EXPECT_EQ(std::ranges::count(table, '\n'), 22);
  EXPECT_THAT(table, HasSubstr("The top 20 of 102 nodes. For all of them"));
  EXPECT_THAT(table, testing::AllOf(HasSubstr("\\x1b[2J"), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(run("script -qec '(cat g.txt; sleep 2) | pr_gpu' /dev/null").out, HasSubstr("s  reading"));
  EXPECT_THAT(run("script -qec pr_gpu /dev/null").out, HasSubstr("Usage: pr_gpu"));
}

TEST_F(CommandLine, HelpAndVersionAnswer) {
  EXPECT_THAT(run("pr_gpu --help").out, HasSubstr("--max-iter N"));
  EXPECT_THAT(run("pr_gpu compare -h").out, HasSubstr("Usage: pr_gpu compare"));
  EXPECT_THAT(run("pr_gpu --version").out, testing::MatchesRegex("pr_gpu [0-9.]+ .*CUDA.*"));
}

}  // namespace
}  // namespace pr_gpu::test
