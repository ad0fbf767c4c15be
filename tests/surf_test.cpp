// The simulated surfers.
#include "pr_gpu/surf.h"

#include <cmath>

#include "support.h"

namespace pr_gpu::test {
namespace {

// The graph of chapter 5 of Mining of Massive Datasets, less C's link to A.
constexpr const char* kSurfedDeadEnd = "AB AC AD BA BD DB DC";

EdgeList surfed_textbook() { return lettered(std::string(kSurfedDeadEnd) + " CA"); }

class Surfing : public OnEachDevice {
 protected:
  static Estimate surf_here(EdgeList edges, SurfOptions options) {
    options.device = {GetParam()};
    Estimate estimate = surf(std::move(edges), options);
    EXPECT_EQ(estimate.placement.device, GetParam());
    return estimate;
  }

  // The standard error of each rank is about 0.001.
  static void expect_estimate(EdgeList edges, const Surfer& surfer, const Buffer<double>& ranks) {
    const Estimate estimate = surf_here(std::move(edges), {.steps = 300'000, .beta = 0.8, .surfer = surfer});
    EXPECT_THAT(estimate.ranks, testing::Pointwise(testing::DoubleNear(0.006), ranks));
    EXPECT_NEAR(estimate.l1, l1_between(estimate.ranks, ranks), 1e-10);
    EXPECT_GE(estimate.solution.error_bound, l1_between(estimate.ranks, ranks));
  }
};

INSTANTIATE_TEST_SUITE_P(, Surfing, all_devices(), device_name);

TEST_P(Surfing, TheEstimateIsNearTheKnownRanksOfEachModel) {
  expect_estimate(surfed_textbook(), {}, {9. / 28, 19. / 84, 19. / 84, 19. / 84});
  const Buffer<double> of_b_and_d = {54. / 210, 59. / 210, 38. / 210, 59. / 210};
  expect_estimate(surfed_textbook(), {.seeds = Query{{1, 0.5}, {3, 0.5}}}, of_b_and_d);
  expect_estimate(surfed_textbook(), {.teleport = std::vector{0., 0.5, 0., 0.5}}, of_b_and_d);

  const auto from_dead_end = [](const Surfer& surfer, const Buffer<double>& ranks) {
    expect_estimate(lettered(kSurfedDeadEnd), surfer, ranks);
  };
  from_dead_end({}, {15. / 72, 19. / 72, 19. / 72, 19. / 72});
  from_dead_end({.dangling = Dangling::kSelf}, {15. / 148, 19. / 148, 95. / 148, 19. / 148});
  from_dead_end({.dangling = Dangling::kLeak}, {15. / 148, 19. / 148, 19. / 148, 19. / 148});
  from_dead_end({.dangling = Dangling::kSpread, .spread = std::vector{1., 0., 0., 0.}},
                {9. / 28, 19. / 84, 19. / 84, 19. / 84});
  const Query only_a = {{0, 1}};
  expect_estimate(lettered("AB"), {.seeds = only_a}, {5. / 9, 4. / 9});
  expect_estimate(lettered("AB"), {.dangling = Dangling::kSpread, .seeds = only_a}, {3. / 7, 4. / 7});

  // A has 13/27, and the others share 4/5 of that by 1 to 3.
  EdgeList weighted = lettered("AB AC AC BA CA");
  weighted.weights = {{1, 1, 2, 7, 0.1}};
  expect_estimate(std::move(weighted), {}, {65. / 135, 22. / 135, 48. / 135});
}

TEST_P(Surfing, ASeedGivesTheSameCountsOnEveryDevice) {
  for (const bool has_weights : {false, true}) {
    EdgeList edges = generated("rmat:2e3").copy();
    if (has_weights) edges.weights.emplace_back();
    for (std::size_t i = 0; has_weights && i < edges.size(); ++i) edges.weights[0].push_back(0.1 * (i % 7));
    SurfOptions options{.steps = 150'001, .seed = 5, .device = {Device::kReference}};
    const Estimate expected = surf(edges.copy(), options);
    const Estimate estimate = surf_here(edges.copy(), options);
    EXPECT_EQ(estimate.ranks, expected.ranks);
    EXPECT_EQ(estimate.solution.last.rank_sum, 1);
    ++options.seed;
    EXPECT_NE(surf_here(edges.copy(), options).ranks, expected.ranks);
  }
}

TEST(SurfError, FourTimesTheStepsHalveIt) {
  const EdgeList edges = generated("rmat:2e4");
  const auto error = [&](std::uint64_t steps) {
    return surf(edges.copy(), {.steps = steps, .seed = steps, .device = {Device::kCpu}}).l1;
  };
  for (const std::uint64_t steps : {100'000, 400'000, 1'600'000})
    EXPECT_NEAR(error(4 * steps) / error(steps), 0.5, 0.05) << steps;
}

// C is two links from where jumps go, so a surfer who started there could not be on it yet.
TEST(SurfError, EvenTheFirstStepHasNoBias) {
  double on_c = 0;
  constexpr int kSeeds = 1000;
  for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
    on_c += surf(lettered("AB BC CC"), {.steps = 1,
                                        .seed = seed,
                                        .beta = 0.5,
                                        .surfer = {.seeds = Query{{0, 1}}},
                                        .device = {Device::kReference}})
                .ranks[2];
  }
  EXPECT_NEAR(on_c / kSeeds, 0.25, 0.05);
}

using SurfCommand = InFolder;

TEST_F(SurfCommand, ItWritesRanksThatCompareFindsAtTheDistanceItPrints) {
  const Outcome one =
      run("pr_gpu surf textbook.txt --steps 3e5 --random-seed 1 --seed B --threads 1 | tee e.tsv");
  EXPECT_EQ(run("pr_gpu surf --steps 3e5 --random-seed 1 --seed B --threads 3 <textbook.txt").out, one.out);
  double l1 = 0;
  const auto estimate = parse_tsv(one.out);
  for (const auto& [label, rank] : parse_tsv(run("pr_gpu textbook.txt --seed B").out))
    l1 += std::abs(rank - estimate.at(label));
  EXPECT_LT(l1, 0.01);
  EXPECT_NEAR(std::stod(one.err.substr(one.err.find("distance") + 8)), l1, l1 / 100);

  EXPECT_EQ(run("pr_gpu surf textbook.txt --steps 3e5 --random-seed 1 --seed B -o e.json && "
                "pr_gpu compare e.json e.tsv")
                .status,
            0);
  EXPECT_THAT(read("e.json"), testing::HasSubstr("\"iterations\": 300000,\n  \"delta\": null"));
  EXPECT_EQ(parse_tsv(run("pr_gpu surf textbook.txt --steps 1e4 --top 2").out).size(), 2U);
}

TEST_F(SurfCommand, ItRefusesWhatItCannotSimulate) {
  expect_failure("pr_gpu surf textbook.txt --beta 1", 2, "at most 0.9999");
  expect_failure("pr_gpu surf textbook.txt --steps 0", 2, "from 1 to");
  expect_failure("pr_gpu surf textbook.txt --steps 1e13", 2, "from 1 to");
  expect_failure("pr_gpu surf textbook.txt --random-seed 9007199254740993", 2, "from 0 to");
  expect_failure("pr_gpu surf textbook.txt --format hadoop", 2, "no Hadoop records");
  expect_failure("pr_gpu surf textbook.txt -o textbook.txt", 2, "would be overwritten");
}

}  // namespace
}  // namespace pr_gpu::test
