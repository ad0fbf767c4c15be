// The rounds of a MapReduce job, on its own records.
#include "support.h"

namespace pr_gpu::test {
namespace {

using Rounds = InFolder;

constexpr const char* kRound =
    " pr_gpu --start-stored --iterations 1 --dangling leak --repeats count --format hadoop ";

TEST_F(Rounds, ARoundTakesTheStoredRanksAsTheyAre) {
  write("r", "a\t3|b,c,b\nb\t1|\n");
  EXPECT_THAT(run(kRound + std::string("--beta 1 r")).err, testing::HasSubstr("0.25 of the rank was lost"));
  EXPECT_EQ(run(kRound + std::string("--beta 1 r")).out, "a\t0|b,b,c\nb\t2|\nc\t1|\n");
  EXPECT_EQ(
      run("printf 'a b\\na b\\n' | pr_gpu convert --format hadoop --initial-rank 1 --repeats count").out,
      "a\t1|b,b\nb\t1|\n");
}

TEST_F(Rounds, TenChainedRoundsEqualTenIterations) {
  ASSERT_EQ(run("pr_gpu_bench --write g.txt rmat:3000").status, 0);
  for (const std::string scale : {"1", "n"}) {
    std::string chain = "pr_gpu convert --repeats count --format hadoop g.txt " +
                        std::string(scale == "n" ? "--initial-rank 1 |" : "|");
    for (int round = 0; round < 9; ++round) chain += kRound + ("--scale " + scale + " |");
    const std::string options = " pr_gpu --dangling leak --repeats count --scale " + scale;
    ASSERT_EQ(run(chain + options + " --start-stored --iterations 1 -o chained.tsv").status, 0);
    EXPECT_EQ(run(options + " --iterations 10 g.txt | pr_gpu compare - chained.tsv --tol " +
                  (scale == "n" ? "1e-12" : "1e-15"))
                  .status,
              0);
  }
}

TEST_F(Rounds, WhatMakesNoSenseIsRefusedByName) {
  expect_failure("pr_gpu --start-stored textbook.txt", 1, "is not a record");
  expect_failure("pr_gpu --start-stored --input-format edges textbook.txt", 2, "Hadoop records");
  expect_failure("printf 'a\\t0.5|b\\nb\\t-0.5|a\\n' | pr_gpu --start-stored", 1, ":2:");
  expect_failure("printf 'a\\t0.5|b\\na\\t0.25|a\\n' | pr_gpu --start-stored", 1, "two ranks");
  expect_failure("pr_gpu --format hadoop --top 1 textbook.txt", 2, "--top");
  expect_failure("pr_gpu --format hadoop --weight 3 textbook.txt", 2, "--weight");
  expect_failure("pr_gpu convert --initial-rank 1 textbook.txt", 2, "--format hadoop");
  expect_failure("pr_gpu convert --weight 3 --format hadoop textbook.txt", 2, "--weight");
}

}  // namespace
}  // namespace pr_gpu::test
