// pr_gpu_bench. Nothing here depends on how fast anything is.
#include <nlohmann/json.hpp>

#include "support.h"

namespace pr_gpu::test {
namespace {

using Bench = InFolder;

TEST_F(Bench, ItsRatesFollowFromItsTimesAndTheFloor) {
  const Outcome outcome = run("pr_gpu_bench --device cpu --runs 2 --format json star:1000 textbook.txt");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto report = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(report["graphs"][1]["edges"], 8);
  const auto& star = report["graphs"][0]["contenders"][0];
  const double seconds = star["pass_seconds"];
  EXPECT_NEAR(star["edges_per_second"].get<double>() * seconds, 1000, 1e-6);
  EXPECT_NEAR(star["bytes_per_second"].get<double>() * seconds, 4 * 1000 + 32 * 1001, 1e-6);
}

TEST_F(Bench, ASeedGivesOneGraphOnAnyThreads) {
  const std::string graph = run("pr_gpu_bench --threads 1 --write - crawl:2e5").out;
  EXPECT_TRUE(run("pr_gpu_bench --threads 7 --write - crawl:2e5").out == graph);
  EXPECT_FALSE(run("pr_gpu_bench --seed 2 --write - crawl:2e5").out == graph);
}

TEST_F(Bench, ACrawlCopiesItsSite) {
  EXPECT_THAT(run("pr_gpu_bench --site textbook.txt --write - crawl:800 | pr_gpu").err,
              testing::HasSubstr("400 nodes, 800 edges"));
}

}  // namespace
}  // namespace pr_gpu::test
