// Compressed files, archives, folders and Parquet, through the command line.
#include "io/parquet/library.h"
#include "read_support.h"

namespace pr_gpu::test {
namespace {

class Packing : public InFolder {
 protected:
  void SetUp() override {
    ASSERT_EQ(run("pr_gpu_bench --write g.txt crawl:6e4 && mkdir d && split -d -n l/5 g.txt d/part-").status,
              0);
    expected = run("pr_gpu g.txt").out;
  }

  void expect_same(const std::string& command) const {
    const Outcome outcome = run(command);
    EXPECT_TRUE(outcome.status == 0 && outcome.out == expected) << command << "\n" << outcome.err;
  }

  std::string expected;
};

TEST_F(Packing, EveryPackingGivesTheSameBytesFromAFileAndAPipe) {
  for (const std::string pack :
       {"gzip -c g.txt", "xz -1 -c g.txt", "zstd -c g.txt", "bzip2 -c g.txt", "gzip -c d/*", "zstd -c d/*",
        "xz -1 -c d/*", "bzip2 -c d/*", "zip -q - g.txt", "tar -c g.txt", "tar -cz --sort=name d",
        "iconv -t UTF-16 g.txt | gzip"}) {
    expect_same(pack + " >packed && pr_gpu packed");
    expect_same("cat packed | pr_gpu --threads 3");
  }
}

TEST_F(Packing, PartsAreOneGraphAndCompanionsAreLeftOut) {
  expect_same(
      "gzip d/*1 d/*2 && zstd -q --rm d/*3 && touch d/_SUCCESS d/part-9 && echo x | tee d/README.txt "
      ">d/.part-00.crc && pr_gpu --threads 3 d");
  expect_same("pr_gpu --threads 1 d/part-*");
  expect_same("tar -c --sort=name d | pr_gpu");
  expect_failure("echo 'a b c' >d/other.txt; pr_gpu d", 1, "--member");
  expect_failure("zip -qr - d | pr_gpu", 1, "--member");
  expect_same("pr_gpu --member 'part-*' d");
  expect_failure("pr_gpu --member 'part-*' -o d/part-00 d", 2, "would be overwritten");
  expect_failure("echo x >>d/part-04; echo y >>d/part-00; pr_gpu --threads 3 d/part-*", 1, "d/part-00:");
}

TEST_F(Packing, PartsThatLackTheFirstOnesDeclarationsAreRefused) {
  write("e1", "1 3 1\n");
  for (const auto& [first, flag] : {std::pair("# Undirected graph\n1 2\n", "--undirected"),
                                    {"id to from\n0 1 2\n", "--columns"},
                                    {"1\t0.5|2\n", "--input-format"}}) {
    write("e0", first);
    expect_failure("pr_gpu e0 e1", 1, flag);
  }
}

TEST_F(Packing, ATruncatedOrDamagedFileIsNotASmallerGraph) {
  for (const std::string pack : {"gzip -c g.txt", "xz -1 -c g.txt", "zstd -c g.txt", "bzip2 -c g.txt",
                                 "zip -q - g.txt", "tar -cz g.txt"}) {
    ASSERT_EQ(run(pack + " >packed").status, 0);
    std::string bytes = read("packed");
    write("half", bytes.substr(0, bytes.size() / 2));
    expect_failure("pr_gpu half", 1, "truncated or damaged");
    if (pack.starts_with("zip")) continue;
    write("most", bytes.substr(0, bytes.size() - 2));
    expect_failure("pr_gpu most", 1, "truncated or damaged");
    bytes[bytes.size() - 3] ^= 1;
    write("wrong", bytes);
    if (!pack.starts_with("bzip2")) expect_failure("pr_gpu wrong", 1, "truncated or damaged");
  }
  expect_failure("echo 1 2 | tee a1 >a2; tar -c a1 a2 >both; head -c 1024 both | pr_gpu", 1,
                 "truncated or damaged");
  expect_failure("cp g.txt z; for i in $(seq 9); do gzip -1 z; mv z.gz z; done; pr_gpu z", 1,
                 "limit of 8 layers");
}

TEST_F(Packing, OutputIsCompressedByItsName) {
  for (const std::string command : {"gz && gzip", "zst && zstd", "xz && xz", "bz2 && bzip2"}) {
    expect_same("rm -f r.*; pr_gpu g.txt -o r.tsv." + command + " -dc r.*");
    EXPECT_EQ(run("pr_gpu g.txt | pr_gpu compare --tol 0 - r.*").status, 0);
  }
  EXPECT_EQ(run("pr_gpu textbook.txt -o r.csv.gz && gzip -dc r.csv.gz | head -n 1").out, "label,rank\n");
  EXPECT_EQ(read("r.csv.gz").substr(4, 4), std::string(4, '\0')) << "it has a time stamp";
  expect_failure("ln -s /dev/full full.gz; pr_gpu g.txt -o full.gz", 1, "No space left");
}

TEST_F(Packing, ParquetHoldsEdgesAndRanks) {
  if (!has_parquet()) {
    expect_failure("pr_gpu g.txt -o r.parquet", 1, "no Parquet");
    GTEST_SKIP() << "built without Arrow";
  }
  const std::string python =
      "PYTHONPATH=" DATA_DIR
      "/../.arrow:$PYTHONPATH python3 -c 'import pyarrow as a, pyarrow.csv as c, pyarrow.parquet as p\n";
  if (run(python + "'").status != 0) GTEST_SKIP() << "no pyarrow to check against";
  expect_same(
      python +
      R"(t = c.read_csv("g.txt", c.ReadOptions(column_names=["a", "b"]), c.ParseOptions(delimiter="\t"))
p.write_table(a.table({"w": t[0], "Dst": t[1].cast("string").dictionary_encode(), "Src": t[0]}), "g.parquet", row_group_size=9999)' && pr_gpu g.parquet)");
  expect_same("cat g.parquet | pr_gpu --columns w,2");
  expect_failure("head -c 9999 g.parquet | pr_gpu", 1, "as Parquet");
  expect_failure("pr_gpu --columns x,y g.parquet", 1, "has the columns");
  expect_same(
      "pr_gpu g.txt -o r.parquet && pr_gpu g.txt -o r.tsv && pr_gpu compare --tol 0 r.parquet r.tsv >&2 && " +
      python +
      R"(t = p.read_table("r.parquet").to_pydict()
assert list(zip(t["label"], t["rank"])) == [(l.split()[0], float(l.split()[1])) for l in open("r.tsv")]' && cat r.tsv)");
}

}  // namespace
}  // namespace pr_gpu::test
