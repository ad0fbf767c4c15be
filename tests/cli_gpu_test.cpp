// The command line as a process, on a GPU.
#include "support.h"

namespace pr_gpu::test {
namespace {

using testing::HasSubstr;

class GpuCommandLine : public InFolder {
  void SetUp() override { require_gpu(); }
};

// The seed changes the simulator's scheduling. A real card changes its own.
TEST_F(GpuCommandLine, TwoRunsGiveTheSameBytesAndAgreeWithTheCpu) {
  for (const std::string recipe : {"crawl:5e4", "rmat:3e5"}) {
    ASSERT_EQ(run("pr_gpu_bench --write g.txt " + recipe).status, 0);
    const Outcome first = run("GPUSIM_SEED=1 pr_gpu --device gpu --validate -o a.json g.txt");
    ASSERT_EQ(first.status, 0) << first.err;
    EXPECT_THAT(first.err, HasSubstr("device    gpu"));
    ASSERT_EQ(run("GPUSIM_SEED=2 pr_gpu --device gpu --threads 7 -o b.json g.txt").status, 0);
    EXPECT_TRUE(read("a.json") == read("b.json"));
    EXPECT_EQ(run("pr_gpu --device cpu g.txt | pr_gpu compare --tol 1.2e-11 a.json -").status, 0);
  }
}

TEST_F(GpuCommandLine, AGraphThatDoesNotFitIsRefusedOrGoesToTheCpu) {
  if (std::getenv("GPUSIM") == nullptr) GTEST_SKIP() << "only a simulated card's memory can be made small";
  run("yes '1 2' | head -n 30000000 >g.txt");
  expect_failure("GPUSIM_MEMORY=16M pr_gpu --device gpu g.txt", 1, "the graph needs about");
  const Outcome outcome = run("GPUSIM_MEMORY=16M pr_gpu g.txt");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, testing::ContainsRegex("device +cpu.*the graph needs about"));
}

}  // namespace
}  // namespace pr_gpu::test
