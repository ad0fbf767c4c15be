// The command line as a process, where something is wrong: one sentence, the right status and nothing lost.
#include "support.h"

namespace pr_gpu::test {
namespace {

using testing::ElementsAre;
using Failure = InFolder;

TEST_F(Failure, WrongUsageNamesTheOption) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"--beta 1.5", "--beta must be from 0 to 1"},
      {"--beta -0.1", "--beta must be from 0 to 1"},
      {"--beta nan", "--beta must be from 0 to 1"},
      {"--beta 0,85", "--beta must be a number"},
      {"--tol nan", "--tol must be a finite number"},
      {"--tol -1", "--tol must be a finite number"},
      {"--tol 1e-9x", "--tol must be a number"},
      {"--max-iter 0", "--max-iter must be a whole number"},
      {"--iterations 2.5", "--iterations must be a whole number"},
      {"--iterations 2 --max-iter 5", "leave out --max-iter"},
      {"--top -1", "--top must be a whole number"},
      {"--threads 1e9", "from 1 to 1024"},
      {"--device tpu", "auto, gpu, cpu or reference"},
      {"--method magic", "auto or power"},
      {"--format xml", "tsv, csv, json, parquet or hadoop"},
      {"-o r.xlsx", "cannot write .xlsx"},
      {"--stats --quiet", "--stats needs a value"},
      {"--bta 0.5", "bta"},
      {"--beta", "beta"},
  };
  for (const auto& [options, words] : cases) expect_failure("pr_gpu textbook.txt " + options, 2, words);
  EXPECT_THAT(files(), ElementsAre("textbook.txt"));
}

TEST_F(Failure, BadInputLeavesAnOldOutputAsItWas) {
  write("r.tsv", "old");
  write("bad.txt", "a b\nc\n");
  expect_failure("pr_gpu -o r.tsv --stats s --trace t bad.txt", 1, "bad.txt:2: \"c\"");
  expect_failure("pr_gpu -o r.tsv absent.txt", 1, "cannot open absent.txt: No such file");
  expect_failure("pr_gpu -o r.tsv .", 1, "--member");
  expect_failure("pr_gpu -o r.tsv", 1, "standard input has no edges");
  expect_failure("pr_gpu -o r.tsv <&-", 1, "cannot read standard input");
  expect_failure(R"(printf 'caf\351 b\n' | pr_gpu -o r.tsv --format json)", 1, "not UTF-8");
  EXPECT_EQ(read("r.tsv"), "old");
  EXPECT_THAT(files(), ElementsAre("bad.txt", "r.tsv", "textbook.txt"));
}

TEST_F(Failure, NoOutputOverwritesAnInputOrAnotherOutput) {
  const std::string graph = read("textbook.txt");
  for (const std::string rest : {"-o ./textbook.txt textbook.txt", "--stats textbook.txt <textbook.txt",
                                 "-o r --trace ./r textbook.txt"}) {
    expect_failure("pr_gpu " + rest, 2, "would be overwritten");
  }
  EXPECT_EQ(read("textbook.txt"), graph);
}

TEST_F(Failure, AFullDiskIsAnErrorAndLeavesNoPartOfAFile) {
  expect_failure("pr_gpu textbook.txt >/dev/full", 1, "cannot write standard output: No space left");
  expect_failure("pr_gpu -o r --stats /dev/full textbook.txt", 1, "No space left");
  expect_failure("pr_gpu -o absent/r textbook.txt", 1, "cannot write absent/r");
  expect_failure("pr_gpu_bench --write - star:1e4 | (ulimit -f 8; pr_gpu -o r)", 1,
                 "cannot write r: File too large");
  EXPECT_THAT(files(), ElementsAre("textbook.txt"));
}

TEST_F(Failure, AKilledRunLeavesNoFile) {
  EXPECT_EQ(run("timeout 0.5 pr_gpu --iterations 1e15 -o r --stats s textbook.txt").status, 124);
  EXPECT_THAT(files(), ElementsAre("textbook.txt"));
}

TEST_F(Failure, TooLittleMemoryOrScratchSpaceIsOneSentence) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer cannot start under a limit on address space";
#endif
  expect_failure("yes '1 2' | (ulimit -v 400000 -f 200000; pr_gpu --device cpu --threads 2 --scratch . -o r)",
                 1, "cannot write a scratch file");
  expect_failure("yes $'a\\t0.5' | pr_gpu --memory 64M --start - -o r textbook.txt", 1, "not enough memory");
  EXPECT_THAT(files(), ElementsAre("textbook.txt"));
}

TEST_F(Failure, AGpuThatIsNotThereIsAnErrorBeforeAllIsRead) {
  expect_failure("yes '1 2' | pr_gpu --device gpu --gpu 99", 1, "cannot use the GPU");
}

}  // namespace
}  // namespace pr_gpu::test
