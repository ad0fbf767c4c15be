// pr_gpu plan
#include <nlohmann/json.hpp>

#include "support.h"

namespace pr_gpu::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Planning : public InFolder {
 protected:
  json plan(const std::string& options) const {
    return json::parse(run("pr_gpu plan --format json " + options).out);
  }
};

TEST_F(Planning, TheBaseGraphHasTheTextbooksCosts) {
  json costs = plan("--blocks 2 --machines 4 textbook.txt")["textbook"];
  EXPECT_EQ(costs["storage"], json({{"dense", 128}, {"adjacency", 48}, {"blocks", 88}}));
  EXPECT_EQ(costs["task_vectors"], 32);
  EXPECT_EQ(costs["task_input"], 152);
  EXPECT_EQ(costs["reduce_input"], json({{"plain", 96}, {"combined", 84}}));
  EXPECT_EQ(costs["traffic"], json({{"plain", 248}, {"combined", 236}}));
  EXPECT_EQ(costs["block_work"], json({2, 2, 3, 1}));
  EXPECT_EQ(costs["speed_up"], 8. / 3);
  EXPECT_EQ(costs["network"]["at_most"], 84);
  EXPECT_EQ(plan("--blocks 2 --machines 2 textbook.txt")["textbook"]["speed_up"], 2);
  EXPECT_EQ(plan("--blocks 7 textbook.txt")["textbook"]["storage"]["blocks"], 96);
  EXPECT_THAT(run("pr_gpu plan --blocks 2 textbook.txt").out,
              HasSubstr("C = I + H = 248 B, with Combine 236 B"));
}

TEST_F(Planning, CountsAloneForetellARandomGraph) {
  run("pr_gpu_bench --write g.txt uniform:4e5");
  json counted = plan("--blocks 9 g.txt");
  json expected =
      plan("--blocks 9 --node-count " + counted["nodes"].dump() + " --edge-count " + counted["edges"].dump());
  for (const std::string figure : {"/textbook/storage/blocks", "/textbook/reduce_input/combined"}) {
    const json::json_pointer at(figure);
    EXPECT_NEAR(expected[at].get<double>() / counted[at].get<double>(), 1, 0.01) << figure;
  }
}

TEST_F(Planning, ItSaysWhatDoesNotFit) {
  json program = plan("--node-count 1e9 --edge-count 1e10 --memory 4G")["program"];
  EXPECT_EQ(program["blocks"], 8);
  EXPECT_EQ(program["vectors_on_disk"], true);
  EXPECT_THAT(run("pr_gpu plan --node-count 1e9 --edge-count 1e10 --memory 4G --blocks 2").out,
              HasSubstr("no: in 2×2 blocks, with the vectors on disk, it needs a memory limit of 10."));
  EXPECT_THAT(run("pr_gpu plan --node-count 1e9 --edge-count 1e14 --memory 1T").out,
              HasSubstr("needs more scratch space"));
  expect_failure("pr_gpu plan --node-count 5 --edge-count 26", 2, "cannot have 26 edges");
  expect_failure("pr_gpu plan --node-count 5", 2, "--edge-count");
  expect_failure("pr_gpu plan --node-count 5 textbook.txt", 2, "leave out --node-count");
}

TEST_F(Planning, ItsMemoryIsWithinAFifthOfARuns) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer takes memory of its own";
#endif
  run("pr_gpu_bench --write g.txt crawl:2e7");
  for (const std::string limit : {"--memory 2G", "--memory 128M"}) {
    json program = plan("--threads 2 g.txt " + limit)["program"];
    ASSERT_EQ(
        run("/usr/bin/time -f %M -o peak pr_gpu --threads 2 --tol 1e-4 --stats s -o r g.txt " + limit).status,
        0);
    EXPECT_EQ(json::parse(read("s")).value("blocks", 0), program["blocks"]);
    EXPECT_NEAR(program["memory"].get<double>() / 1024 / std::stod(read("peak")), 1, 0.2) << limit;
  }
}

}  // namespace
}  // namespace pr_gpu::test
