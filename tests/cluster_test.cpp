// Several processes under mpirun, against the reference.
#include <dlfcn.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <random>

#include "cluster/division.h"
#include "graph/store_builder.h"
#include "solve/placing.h"
#include "support.h"

namespace pr_gpu::test {
namespace {

using testing::HasSubstr;

class UnderMpi : public InFolder {
 protected:
  void SetUp() override { require_mpi(); }

  void generate(const std::string& recipe) const {
    ASSERT_EQ(run("pr_gpu_bench --write g.txt " + recipe).status, 0);
  }
  nlohmann::json json_in(const std::string& name) const { return nlohmann::json::parse(read(name)); }

  // Some nodes have many links in, and weights span all that fp64 holds.
  void write_weighted() const {
    constexpr std::array kWeights = {"1", "2.5", "70", "1e-3", "1e300", "1e-300"};
    std::mt19937 random(3);
    std::string text;
    for (int edge = 0; edge < 12'000; ++edge) {
      const unsigned source = random() % 2000;
      const unsigned target = edge % 3 == 0 ? 700 * (random() % 3) : (source + random() % 300) % 2300;
      text += fmt::format("{} {} {}\n", source, target, kWeights[random() % (source % 50 == 0 ? 6 : 4)]);
    }
    write("g.txt", text);
  }
};

class SpreadOut : public UnderMpi, public testing::WithParamInterface<Device> {
 protected:
  void SetUp() override {
    require_mpi();
    if (GetParam() == Device::kGpu && !IsSkipped()) require_gpu();
  }

  // The program compares with the reference, and its output is compared with that of a plain run.
  Outcome expect_right(int processes, const std::string& options) const {
    SCOPED_TRACE(fmt::format("{} processes, {}", processes, options));
    Outcome outcome =
        run(fmt::format("GPUSIM_DEVICES=2 {} pr_gpu --device {} --validate --stats s.json {} > a.tsv",
                        mpirun(processes), name_of(GetParam()), options));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("passed against the reference"));
    EXPECT_EQ(json_in("s.json").value("processes", 1), processes);
    EXPECT_EQ(json_in("s.json")["device"], name_of(GetParam()));
    const Outcome plain =
        run(fmt::format("pr_gpu -q --device cpu {} | pr_gpu compare --tol 2e-11 a.tsv -", options));
    EXPECT_EQ(plain.status, 0) << plain.out << plain.err;
    return outcome;
  }
};

TEST_P(SpreadOut, TheBaseGraphHasItsKnownRanksInOneToSixProcesses) {
  for (const int processes : {1, 2, 3, 4, 6}) {
    expect_right(processes, "--beta 0.8 textbook.txt");
    const std::map<std::string, double> ranks = parse_tsv(read("a.tsv"));
    ASSERT_EQ(ranks.size(), 4U);
    for (const auto& [label, rank] : ranks) EXPECT_NEAR(rank, label == "A" ? 9. / 28 : 19. / 84, 1e-12);
  }
}

TEST_P(SpreadOut, ACrawlIsAcceleratedAndGivesTheSameBytesTwice) {
  generate("crawl:4e4");
  ASSERT_EQ(run("pr_gpu convert g.txt g.prg").status, 0);
  for (const int processes : {2, 3, 4}) {
    expect_right(processes, "g.prg");
    EXPECT_EQ(json_in("s.json")["method"], "anderson");
    EXPECT_LT(json_in("s.json")["iterations"], 70);
    EXPECT_LT(json_in("s.json")["most_edges"], 1.25 * json_in("s.json")["edges"].get<double>() / processes);
  }
  // Text is sent, and a saved graph is opened.
  EXPECT_EQ(run(fmt::format("GPUSIM_SEED=7 {} pr_gpu --device {} --threads 3 g.txt | cmp - a.tsv", mpirun(4),
                            name_of(GetParam())))
                .status,
            0);
}

TEST_P(SpreadOut, GraphsWithoutLocalityOrACoreMatchTheReference) {
  for (const std::string recipe : {"rmat:5e4", "dead-ends:3e4", "star:2e4"}) {
    generate(recipe);
    expect_right(3, "g.txt");
  }
}

TEST_P(SpreadOut, WeightsSeedsAndEveryKindOfDeadEndMatchTheReference) {
  write_weighted();
  write("seeds.txt", "5 1\n9 3\n");
  expect_right(3, "--weight 3 g.txt");
  expect_right(2, "--weight 3 --personalize seeds.txt g.txt");
  expect_right(4, "--seed 1999 --dangling uniform --iterations 5 g.txt");
  expect_right(2, "--dangling self g.txt");
  expect_right(3, "--dangling leak --reverse g.txt");
}

TEST_P(SpreadOut, PartsInBlocksMatchTheReference) {
  write_weighted();
  EXPECT_THAT(expect_right(2, "--blocks 3 --iterations 4 --weight 3 --seed 5 g.txt").err,
              HasSubstr("blocks  "));
  expect_right(3, "--blocks 1 --iterations 4 g.txt");
  expect_right(6, "--blocks 2 textbook.txt");
}

INSTANTIATE_TEST_SUITE_P(Devices, SpreadOut, testing::Values(Device::kCpu, Device::kGpu), device_name);

TEST_F(UnderMpi, PartsThatDoNotFitAreStreamed) {
  generate("crawl:8e6");
  const Outcome outcome = run(mpirun(2) + "pr_gpu --memory 64M --iterations 3 -o a.tsv g.txt");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("blocks  "));
  EXPECT_EQ(run("pr_gpu --iterations 3 g.txt | pr_gpu compare --tol 1e-14 a.tsv -").status, 0);
}

TEST_F(UnderMpi, EveryKindOfOutputIsThatOfOneProcess) {
  // All nodes but the hub tie, in every process.
  generate("star:300");
  write("queries.txt", "q 7\nr 250\n");
  ASSERT_EQ(run("pr_gpu --iterations 1 -o start.tsv g.txt").status, 0);
  for (const std::string options : {"--top 5", "--top 1 --stop order", "--seed 8 --seed 299 --exclude-seeds",
                                    "--queries queries.txt --top 2", "--beta 0.5,0.9 --top 2 --format csv",
                                    "--start start.tsv --iterations 1 --scale n", "--format hadoop"}) {
    const std::string shorten = R"( | sed -E 's/([.][0-9]{8})[0-9]*/\1/')";
    const Outcome spread = run(mpirun(3) + "pr_gpu g.txt " + options + shorten);
    EXPECT_EQ(spread.status, 0) << spread.err;
    EXPECT_EQ(spread.out, run("pr_gpu g.txt " + options + shorten).out) << options;
  }
  EXPECT_EQ(parse_tsv(run(mpirun(2) + "pr_gpu < g.txt").out).size(), 301U);
}

TEST_F(UnderMpi, OnlyNeededRanksAndCombinedSumsCrossAsPlanned) {
  const auto expect_bytes = [&](int processes, int bytes) {
    ASSERT_EQ(run(mpirun(processes) + "pr_gpu --threads 1 --stats s.json -o a.tsv g.txt").status, 0);
    ASSERT_EQ(
        run(fmt::format("pr_gpu plan --threads 1 --machines {} --format json g.txt > p.json", processes))
            .status,
        0);
    const nlohmann::json round = json_in("s.json")["round"];
    EXPECT_EQ(round["measured"]["bytes"]["exchange"], bytes);
    EXPECT_EQ(round["measured"]["bytes"], round["predicted"]["bytes"]);
    EXPECT_EQ(round["predicted"], json_in("p.json")["cluster"]["round"]["cpu"]);
  };
  // A ring is cut in three places.
  ASSERT_EQ(run("for i in {0..299}; do echo $i $(((i + 1) % 300)); done > g.txt").status, 0);
  expect_bytes(3, 3 * 8);
  // The hub gets one sum from each other process, which holds its share of the edges.
  generate("star:4000");
  expect_bytes(4, 3 * 8);
  EXPECT_LE(json_in("s.json")["most_edges"], 1001);
}

TEST_F(UnderMpi, AnErrorInAnyProcessEndsAllWithOneMessage) {
  expect_failure(mpirun(3) + "pr_gpu absent.txt", 1, "cannot open absent.txt");
  expect_failure(mpirun(3) + "pr_gpu --beta 2 textbook.txt", 2, "--beta must be");
  expect_failure(mpirun(3) + "pr_gpu --seed Z textbook.txt", 1, "Z");
  expect_failure(mpirun(3) + "pr_gpu -q -o /dev/full textbook.txt", 1, "No space left");
  expect_failure(mpirun(2) + "pr_gpu --device reference textbook.txt", 2, "one process");
  expect_failure(mpirun(2) + "sh -c 'exec pr_gpu --top 1$OMPI_COMM_WORLD_RANK textbook.txt'", 2,
                 "different arguments");
  expect_failure(
      mpirun(3) + "sh -c '[ $OMPI_COMM_WORLD_RANK = 0 ] || export TMPDIR=/absent; exec pr_gpu textbook.txt'",
      1, "process 1 on");

  // Only the last process reads the end of the labels.
  generate("grid:2e5");
  ASSERT_EQ(run("pr_gpu convert g.txt g.prg && printf x | dd of=g.prg bs=1 conv=notrunc seek=$(($(stat -c %s "
                "g.prg) - 100))")
                .status,
            0);
  expect_failure(mpirun(3) + "pr_gpu -o a.tsv g.prg", 1, "process 2 on");
  EXPECT_THAT(files(), testing::ElementsAre("g.prg", "g.txt", "textbook.txt"));
  EXPECT_EQ(run(mpirun(2) + "pr_gpu --max-iter 2 textbook.txt").status, 3);
}

TEST_F(UnderMpi, ProcessesMayBeToldToRunAlone) {
  const Outcome outcome = run("PR_GPU_ALONE=1 " + mpirun(2) + "pr_gpu -q --top 1 textbook.txt | cut -f 1");
  EXPECT_EQ(outcome.out, "A\nA\n");
  // Other commands always do.
  EXPECT_EQ(run(mpirun(2) + "sh -c '[ $OMPI_COMM_WORLD_RANK = 1 ] || { pr_gpu --version && pr_gpu convert "
                            "textbook.txt g.prg; }'")
                .status,
            0);
}

using WithoutMpi = InFolder;

TEST_F(WithoutMpi, APlainRunWorksAndSeveralProcessesStop) {
  ASSERT_EQ(run("cp \"$(which pr_gpu)\" bare").status, 0);
  EXPECT_THAT(run("./bare --version").out, HasSubstr("no MPI"));
  EXPECT_EQ(run("./bare textbook.txt").status, 0);
  for (const std::string launcher : {"OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_RANK=", "PMI_SIZE=2 PMI_RANK=",
                                     "SLURM_STEP_NUM_TASKS=2 SLURM_PROCID="}) {
    expect_failure(launcher + "0 ./bare textbook.txt", 1, "this build has no MPI");
    EXPECT_EQ(run(launcher + "1 ./bare textbook.txt 2>&1").out, "");
  }
  // Neither the script of a Slurm job nor its interactive shell is a launch.
  EXPECT_EQ(run("SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=0 SLURM_PTY_PORT=1 ./bare textbook.txt").status, 0);
  EXPECT_EQ(run("SLURM_NTASKS=2 SLURM_PROCID=0 ./bare textbook.txt").status, 0);
  EXPECT_THAT(run("LD_DEBUG=files pr_gpu textbook.txt").err,
              testing::AllOf(HasSubstr("libc.so"), testing::Not(HasSubstr("libmpi"))));
}

// The base graph, whose edge from C to A leaves through the border and comes back.
TEST(GpuBorder, ACudaAwareMpiGetsTheCardsOwnBuffers) {
  require_gpu();
  const auto copy =
      reinterpret_cast<int (*)(void*, const void*, std::size_t, int)>(dlsym(RTLD_DEFAULT, "cudaMemcpy"));
  if (IsSkipped() || copy == nullptr) GTEST_SKIP() << "it needs a GPU, and a shared CUDA runtime";
  constexpr NodeId kOutside = Border::kAlignment;
  StoredGraph part = build_stored(edge_list(
      kOutside + 1, {{0, 1}, {0, 2}, {0, 3}, {1, 0}, {1, 3}, {2, kOutside}, {kOutside, 0}, {3, 1}, {3, 2}}));
  part.part_border = {4, kOutside, 1, 1, 4};
  Placement placement = choose_device({Device::kGpu}, 0);
  const std::unique_ptr<Backend> backend = build_backend(part, {}, placement);
  backend->reset({});
  constexpr int kDeviceToDevice = 3;
  backend->trade({true, [&](const void* sums, void* values) {
                    EXPECT_EQ(copy(values, sums, sizeof(double), kDeviceToDevice), 0);
                    // MPI returns only once the values are there.
                    EXPECT_EQ(reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "cudaDeviceSynchronize"))(), 0);
                  }});
  backend->advance({0.8, 1, -1});
  EXPECT_LT(l1_between(backend->ranks(0), {7. / 20, 13. / 60, 13. / 60, 13. / 60}), 1e-15);
}

TEST(Division, EveryEdgeIsHeldOnceAndTheWorkIsEven) {
  for (const std::string recipe : {"rmat:1e5", "star:6e5", "crawl:1e5"}) {
    const StoredGraph graph = build_stored(generated(recipe));
    for (const int processes : {2, 7, 64}) {
      const cluster::Division division = cluster::divide(graph, processes);
      std::vector<int> holders(graph.edges());
      for (int process = 0; process < processes; ++process) {
        const std::vector<Stripe> stripes = stripes_of(graph, division, process);
        for (const Stripe& stripe : stripes) {
          for (EdgeIndex edge = stripe.first_edge; edge < stripe.end_edge; ++edge) ++holders[edge];
        }
        EXPECT_LT(edges_in(stripes) + 4.0 * division.band_size(process),
                  1.5 * (graph.edges() + 4.0 * graph.nodes) / processes)
            << recipe << processes;
      }
      EXPECT_EQ(std::ranges::count(holders, 1), std::ssize(holders)) << recipe << processes;
    }
  }
}

}  // namespace
}  // namespace pr_gpu::test
