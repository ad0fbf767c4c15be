// pr_gpu compare
#include "support.h"

namespace pr_gpu::test {
namespace {

using testing::HasSubstr;
using Compare = InFolder;

TEST_F(Compare, ItMatchesByLabelAndFailsPastTheTolerance) {
  write("a", "x\t0.5\ny\t0.25\nz\t0.125\nw\t0.125\n");
  write("b", "z\t0.375\nv\t0.0625\nx\t0.5\ny\t0.0625\n");
  const Outcome outcome = run("pr_gpu compare --top 2 a b");
  EXPECT_EQ(outcome.status, 4);
  EXPECT_EQ(outcome.out,
            "shared    3 labels\n"
            "missing   1 label from a, such as \"v\"\n"
            "missing   1 label from b, such as \"w\"\n"
            "L1        0.625\n"
            "largest   0.25 at \"z\"\n"
            "overlap   1 of the top 2\n");
  EXPECT_EQ(run("pr_gpu compare --tol 0.625 a b").status, 0);
  EXPECT_EQ(run("pr_gpu compare --tol 0.624 a b").status, 4);
}

TEST_F(Compare, EveryFormatReadsBackExactlyWhateverTheLabels) {
  write("g.csv", "a,{b\n=1,{b\n'=1,{b\n\"#c\",\" d \"\n\"e\tf\",\"g\"\",\"\nlabel,rank\n-1,\xC3\xA9\n");
  ASSERT_EQ(run("for f in tsv csv json; do pr_gpu -o r.$f g.csv || exit; done").status, 0);
  for (const std::string pair : {"r.tsv r.csv", "r.csv r.json", "r.json - <r.tsv"}) {
    const Outcome outcome = run("pr_gpu compare --tol 0 " + pair);
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("shared    12 labels"));
  }
}

TEST_F(Compare, FilesThatWereSavedAgainStillMatch) {
  write("a", "x\t0.75\ny\t0.25\n");
  for (const std::string text :
       {"\xEF\xBB\xBFnode,score\r\ny,2.5E-1\r\nx,0.75\r\n,\r\n", "# ranks\nx 0.75\n\ny  0.25",
        "\"x\";\"0.75\"\n\"y\";\"0.25\"\n", R"({"delta": 1, "rank": {"y": 0.25, "x": 0.75}})"}) {
    write("b", text);
    EXPECT_EQ(run("pr_gpu compare a b").status, 0) << text;
  }
}

TEST_F(Compare, ABrokenFileIsAnErrorAndNeverAMatch) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"x\t0.5\ny\tnan\n", "b:2:"},
      {"x\t0.5\ny\n", "b:2:"},
      {"x\t0.5.1\n", "b:1:"},
      {"x\t0.5\nx\t0.5\n", "\"x\" twice"},
      {"", "has no ranks"},
      {R"({"rank": {"x": 0.5)", "not valid JSON"},
      {R"({"rank": {"x": null}})", "\"x\""},
      {R"({"rank": {"x": 0.5, "x": 0.5}})", "twice"},
  };
  for (const auto& [text, words] : cases) {
    write("b", text);
    expect_failure("pr_gpu compare b b", 1, words);
  }
  expect_failure("pr_gpu compare b", 2, "two rank files");
}

}  // namespace
}  // namespace pr_gpu::test
