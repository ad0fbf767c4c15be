// The stop rules and the certificate.
#include "solve/driver.h"

#include <functional>

#include "pr_gpu/error.h"
#include "support.h"

namespace pr_gpu::test {
namespace {

// Reports what it is told to.
class Scripted final : public Backend {
 public:
  explicit Scripted(std::function<StepTotals(int)> script) : script_(std::move(script)) {}
  Totals reset(const Surfer& /*surfer*/) override { return {{0, 0, 1}}; }
  std::vector<Totals> advance(const StepRequest& /*request*/) override { return {Totals{script_(++step_)}}; }
  Buffer<double> ranks(std::size_t /*vector*/) const override { return {}; }

 private:
  std::function<StepTotals(int)> script_;
  int step_ = 0;
};

Solution solve(const std::string& edges, const SolveOptions& options) {
  return Graph(lettered(edges), {Device::kCpu}).solve(options);
}

TEST(Driver, AStepThatLosesOrInventsRankFailsTheRun) {
  for (const double sum : {1 - 1e-12, 1 + 1e-12, double{NAN}}) {
    Scripted backend([=](int step) { return StepTotals{0, 1.0 / step, step == 3 ? sum : 1}; });
    EXPECT_THROW(solve_ranks(backend, {}), CheckError) << sum;
  }
}

TEST(Driver, ADeltaThatStopsFallingIsTheRoundingFloor) {
  Scripted backend([](int step) { return StepTotals{0, std::max(std::pow(0.5, step), 3e-17), 1}; });
  const Solution solution = solve_ranks(backend, {.beta = 0.999, .tolerance = 1e-20});
  EXPECT_EQ(solution.stop, Stop::kRoundingFloor);
  EXPECT_FALSE(solution.converged);
  EXPECT_LT(solution.steps, 120);
}

TEST(Driver, TheDefaultLimitLetsTheSlowestGraphConverge) {
  // Δ falls by exactly β a step.
  for (const double beta : {0.1, 0.85, 0.99, 0.999}) {
    EXPECT_EQ(solve("AB BA CA", {.beta = beta}).stop, Stop::kConverged) << beta;
  }
}

TEST(Driver, ARunThatIsCutOffIsNotConverged) {
  const Solution solution = solve("AB BA CA", {.max_steps = 7});
  EXPECT_EQ(solution.stop, Stop::kStepLimit);
  EXPECT_EQ(solution.steps, 7);
  EXPECT_EQ(solution.edge_visits, 21);
}

TEST(Driver, APeriodicGraphOscillatesWithoutDamping) {
  const Solution solution = solve("AB BA CA", {.beta = 1});
  EXPECT_EQ(solution.stop, Stop::kOscillating);
  EXPECT_EQ(solution.steps, 10'000);
}

TEST(Driver, RankOnItsWayDownAPathIsNoOscillation) {
  std::vector<Edge> path;
  for (NodeId node = 0; node < 300; ++node) path.push_back({node, std::min(node + 1, 299U)});
  EXPECT_EQ(Graph(edge_list(300, path), {Device::kCpu}).solve({.beta = 1}).stop, Stop::kConverged);
}

}  // namespace
}  // namespace pr_gpu::test
