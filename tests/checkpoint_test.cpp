// --checkpoint, with the program as a process that is killed.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <random>

#include "support.h"
#include "support/stopwatch.h"

namespace pr_gpu::test {
namespace {

using testing::HasSubstr;

class Checkpoints : public InFolder {
 protected:
  // The same command must then end with the bytes of a run that was left alone.
  void expect_resumes_after_kills(const std::string& launcher, const std::string& options, int kills) const {
    const std::string command =
        launcher + "pr_gpu --checkpoint c --stats s.json --trace t.tsv -o a.tsv " + options;
    Stopwatch watch;
    ASSERT_EQ(run(command + " && mv a.tsv whole.tsv && mv t.tsv whole-trace.tsv").status, 0);
    const double seconds = watch.lap();
    EXPECT_FALSE(stats().contains("resumed_from_step"));

    std::mt19937 random(11);
    const auto some_moment = [&] {
      return fmt::format("sleep {:.3f}", std::uniform_real_distribution(0.0, seconds)(random));
    };
    const auto kill_after = [&](const std::string& wait) {
      run(fmt::format("setsid {} & {}; pkill -9 -s $! -x pr_gpu; pkill -9 -s $!; wait", command, wait));
    };
    for (int kill = 0; kill < kills; ++kill) {
      // The first is sure to find a state.
      kill_after(kill == 0 ? "until ls c/*state-? || ! kill -0 $!; do sleep 0.002; done" : some_moment());
      if (kill % 3 == 1) kill_after(some_moment());
      const Outcome outcome =
          run(command + " && cmp a.tsv whole.tsv && cmp t.tsv whole-trace.tsv && rmdir c");
      ASSERT_EQ(outcome.status, 0) << kill << outcome.out << outcome.err;
      EXPECT_THAT(files(), testing::Not(testing::Contains(testing::EndsWith(".part"))));
      EXPECT_TRUE(kill > 0 || stats().value("resumed_from_step", 0) > 0);
    }
  }

  // Its seeds come late, which leaves it the time to save a state, and then it cannot write its ranks.
  void leave_checkpoint(const std::string& options = "textbook.txt", const std::string& launcher = "") const {
    write("seeds.txt", "B\n");
    const Outcome outcome = run("(until [ -e c ]; do sleep 0.05; done; sleep 0.3; cat seeds.txt) | " +
                                launcher + "pr_gpu --checkpoint c --personalize - -o /dev/full " + options);
    ASSERT_THAT(outcome.err, HasSubstr("No space left"));
    ASSERT_NE(read("c/pr_gpu-checkpoint.state-0"), "");
  }

  nlohmann::json stats() const { return nlohmann::json::parse(read("s.json")); }

  const std::string again_ = "pr_gpu --checkpoint c --personalize seeds.txt --stats s.json ";
};

TEST_F(Checkpoints, ARunThatIsKilledAtAnyMomentResumesToTheSameBytes) {
  ASSERT_EQ(run("pr_gpu_bench --write g.txt crawl:2e5").status, 0);
  expect_resumes_after_kills("", "--beta 0.99 --method power g.txt", 10);
  expect_resumes_after_kills("", "--beta 0.999,0.9,0.99 g.txt", 6);
  expect_resumes_after_kills("", "--blocks 2 --iterations 600 g.txt", 4);
}

TEST_F(Checkpoints, SoDoSeveralProcesses) {
  require_mpi();
  if (IsSkipped()) return;
  ASSERT_EQ(run("pr_gpu_bench --write g.txt crawl:2e5").status, 0);
  expect_resumes_after_kills(mpirun(2), "--beta 0.99 --method power g.txt", 5);
}

TEST_F(Checkpoints, AnotherNumberOfProcessesCanGoOn) {
  require_mpi();
  if (IsSkipped()) return;
  leave_checkpoint("textbook.txt", mpirun(2));
  EXPECT_EQ(run(mpirun(3) + again_ + "--validate textbook.txt").status, 0);
  EXPECT_GT(stats()["resumed_from_step"], 0);
}

TEST_F(Checkpoints, AResumedRunSaysSoAndLeavesNothing) {
  leave_checkpoint();
  write("c/pr_gpu-checkpoint.txt", "the user's");
  // A copy is the same graph, and the summary has the name under which it was parsed.
  const Outcome outcome = run("cp textbook.txt copy.txt; " + again_ + "--validate copy.txt");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err,
              testing::AllOf(HasSubstr("textbook.txt: directed edge list"), HasSubstr("resumed from step")));
  EXPECT_GT(stats()["resumed_from_step"], 0);
  EXPECT_EQ(run("ls c").out, "pr_gpu-checkpoint.txt\n");
}

TEST_F(Checkpoints, ASavedGraphIsNotCopied) {
  ASSERT_EQ(
      run("pr_gpu convert textbook.txt g.prg && pr_gpu convert --reverse textbook.txt other.prg").status, 0);
  leave_checkpoint("g.prg");
  EXPECT_EQ(read("c/pr_gpu-checkpoint.prg"), "");
  expect_failure(again_ + "other.prg", 1, "is of another graph");
  EXPECT_EQ(run(again_ + "g.prg").status, 0);
  EXPECT_GT(stats()["resumed_from_step"], 0);
}

TEST_F(Checkpoints, StoredRanksAreKeptWithTheGraph) {
  ASSERT_EQ(run("pr_gpu --iterations 1 -o g.hadoop textbook.txt").status, 0);
  const std::string options = "--start-stored --iterations 3 g.hadoop";
  leave_checkpoint(options);
  const Outcome outcome = run("rm c/*state-0; " + again_ + options);
  EXPECT_EQ(stats()["resumed_from_step"], 0);
  EXPECT_EQ(outcome.out, run("pr_gpu --personalize seeds.txt " + options).out);
}

TEST_F(Checkpoints, OneOfAnotherGraphOrOtherSettingsIsRefusedAndKept) {
  leave_checkpoint();
  ASSERT_EQ(run("sed s/^C/D/ textbook.txt > other.txt; pr_gpu -o start.tsv textbook.txt").status, 0);
  expect_failure(again_ + "other.txt", 1, "is of another graph");
  for (const std::string option :
       {"--beta 0.5", "--tol 1e-3", "--max-iter 900", "--iterations 50", "--method power", "--dangling self",
        "--reverse ", "--start start.tsv", "--device reference"})
    expect_failure(again_ + option + " textbook.txt", 1,
                   "was made with another " + option.substr(0, option.find(' ')));
  expect_failure("pr_gpu --checkpoint c --seed A textbook.txt", 1, "was made with another --seed");
  EXPECT_EQ(run(again_ + "textbook.txt").status, 0);
  EXPECT_GT(stats()["resumed_from_step"], 0);
}

TEST_F(Checkpoints, ADamagedOrHalfWrittenOneIsNeverUsed) {
  leave_checkpoint();
  for (const std::string name :
       {"c/pr_gpu-checkpoint.state-0", "c/pr_gpu-checkpoint.json", "c/pr_gpu-checkpoint.prg"}) {
    const std::string whole = read(name);
    std::string changed = whole;
    ++changed[whole.size() - 2];
    for (const std::string& bytes : {std::string(), whole.substr(0, whole.size() / 2), changed}) {
      write(name, bytes);
      expect_failure(again_ + "textbook.txt", 1, "the checkpoint in c is damaged");
    }
    write(name, whole);
    write(name + ".part", changed);
  }
  EXPECT_EQ(run(again_ + "--validate textbook.txt && rmdir c").status, 0);
  expect_failure("mkdir c; echo '{\"version\": 2}' > c/pr_gpu-checkpoint.json; " + again_ + "textbook.txt", 1,
                 "is of version 2");
}

TEST_F(Checkpoints, WhatCannotBeResumedIsRefusedAtOnce) {
  expect_failure("cat textbook.txt | pr_gpu --checkpoint c", 2, "a pipe");
  expect_failure("pr_gpu --checkpoint c --queries textbook.txt --top 1 textbook.txt", 2, "--checkpoint");
  expect_failure("pr_gpu --checkpoint textbook.txt textbook.txt", 1, "cannot make textbook.txt");
  expect_failure("pr_gpu --checkpoint c/ -o c/pr_gpu-checkpoint.json textbook.txt", 2, "in the way of");
  expect_failure("cp textbook.txt c; pr_gpu --checkpoint c/inner c", 2, "in the way of");
  expect_failure("flock c/pr_gpu-checkpoint.lock pr_gpu --checkpoint c textbook.txt", 1,
                 "another run is using");
}

TEST_F(Checkpoints, VersionOneResumes) {
  const Outcome outcome =
      run("cp -r '" SAVED_DIR
          "/checkpoint-1' c; pr_gpu --checkpoint c --beta 0.8 --seed B --seed D --stats s.json c/graph.txt");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_GT(stats()["resumed_from_step"], 0);
  const std::map<std::string, double> ranks = parse_tsv(outcome.out);
  for (const auto& [label, rank] : {std::pair("A", 54), {"B", 59}, {"C", 38}, {"D", 59}})
    EXPECT_NEAR(ranks.at(label), rank / 210.0, 1e-12);
}

}  // namespace
}  // namespace pr_gpu::test
