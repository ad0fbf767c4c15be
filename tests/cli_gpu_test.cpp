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

TEST_F(GpuCommandLine, AGraphLargerThanTheCardStreamsThroughIt) {
  if (std::getenv("GPUSIM") == nullptr) GTEST_SKIP() << "only a simulated card's memory can be made small";
  // The star's vectors do not fit either, and its hub spans many parcels.
  for (const std::string recipe : {"crawl:1e6", "star:8e5"}) {
    ASSERT_EQ(run("pr_gpu_bench --write g.txt " + recipe).status, 0);
    const std::string command = "GPUSIM_MEMORY=4M pr_gpu --device gpu --iterations 3 g.txt ";
    const Outcome outcome = run("GPUSIM_SEED=1 " + command + "--validate -o a.tsv");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, testing::ContainsRegex("[1-9].* stay on the card, and the rest streams"));
    EXPECT_EQ(run("GPUSIM_SEED=2 " + command + "| cmp - a.tsv").status, 0);
  }
}

// The host has no room to pin them all either, so some come from the disk.
TEST_F(GpuCommandLine, BlocksStreamFromTheDiskToo) {
  if (std::getenv("GPUSIM") == nullptr) GTEST_SKIP() << "only a simulated card's memory can be made small";
  ASSERT_EQ(
      run("pr_gpu_bench --write g.txt crawl:6e6; pr_gpu --device cpu --iterations 2 -o a.tsv g.txt").status,
      0);
  EXPECT_EQ(run("GPUSIM_MEMORY=8M pr_gpu --device gpu --memory 64M --iterations 2 g.txt | pr_gpu compare "
                "--tol 1e-14 a.tsv -")
                .status,
            0);
}

}  // namespace
}  // namespace pr_gpu::test
