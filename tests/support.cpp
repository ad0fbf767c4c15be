#include "support.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "cluster/launch.h"
#include "generate.h"
#include "gpu.h"

namespace pr_gpu::test {

namespace fs = std::filesystem;

void require_gpu() {
  try {
    gpu::open_card(0);
  } catch (const gpu::Unfit& unfit) {
    ASSERT_EQ(std::getenv("PR_GPU_REQUIRE_GPU"), nullptr) << unfit.reason();
    GTEST_SKIP() << unfit.reason();
  }
}

void require_mpi() {
  if (cluster::has_mpi()) return;
  ASSERT_EQ(std::getenv("PR_GPU_REQUIRE_MPI"), nullptr) << "this build has no MPI";
  GTEST_SKIP() << "this build has no MPI";
}

// Open MPI leaks, and probes for networks at length unless it is told which to use.
std::string mpirun(int processes) {
  return fmt::format(
      "env ASAN_OPTIONS=detect_leaks=0:$ASAN_OPTIONS TMPDIR=\"$PWD/..\" timeout 120 mpirun --quiet "
      "--allow-run-as-root --oversubscribe "
      "--bind-to none --mca pml ob1 --mca btl self,vader --mca odls_base_sigkill_timeout 0 -n {} ",
      processes);
}

EdgeList edge_list(NodeId nodes, const std::vector<Edge>& edges) {
  return {nodes, Buffer<Edge>(edges.begin(), edges.end())};
}

EdgeList lettered(const std::string& edges) {
  std::vector<Edge> list;
  NodeId nodes = 0;
  std::istringstream words(edges);
  for (std::string word; words >> word;) {
    list.push_back({static_cast<NodeId>(word[0] - 'A'), static_cast<NodeId>(word[1] - 'A')});
    nodes = std::max({nodes, list.back().source + 1, list.back().target + 1});
  }
  return edge_list(nodes, list);
}

EdgeList generated(const std::string& recipe) { return bench::generate(recipe, 1).value_or(EdgeList()); }

double l1_between(const Buffer<double>& a, const Buffer<double>& b) {
  if (a.size() != b.size()) return INFINITY;
  long double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += std::abs(a[i] - b[i]);
  return static_cast<double>(sum);
}

void OnEachDevice::SetUp() {
  if (GetParam() == Device::kGpu) require_gpu();
}

OnEachDevice::Result OnEachDevice::solve(EdgeList edges, const SolveOptions& options, Device device) {
  Graph graph(std::move(edges), {device});
  EXPECT_EQ(graph.placement().device, device);
  const Solution solution = graph.solve(options);
  return {solution, graph.ranks(), graph.size()};
}

std::string device_name(const testing::TestParamInfo<Device>& info) {
  return std::string(name_of(info.param));
}

InFolder::InFolder() {
  std::string pattern = fs::temp_directory_path() / "pr_gpu_test_XXXXXX";
  root_ = mkdtemp(pattern.data());
  fs::create_directory(root_ / "work");
  fs::copy_file(DATA_DIR "/textbook.txt", root_ / "work/textbook.txt");
}

InFolder::~InFolder() { fs::remove_all(root_); }

InFolder::Outcome InFolder::run(const std::string& command) const {
  write("../command",
        "set -o pipefail; cd \"$(dirname \"$0\")/work\"; PATH='" PROGRAM_DIR "':$PATH\n" + command);
  const int status = std::system(
      fmt::format("bash '{0}/command' </dev/null >'{0}/out' 2>'{0}/err'", root_.string()).c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("../out"), read("../err")};
}

void InFolder::expect_failure(const std::string& command, int status, const std::string& words) const {
  SCOPED_TRACE(command);
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.status, status);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, testing::HasSubstr(words));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
}

std::string InFolder::write(const std::string& name, const std::string& bytes) const {
  const fs::path path = root_ / "work" / name;
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

std::string InFolder::read(const std::string& name) const {
  std::ostringstream bytes;
  bytes << std::ifstream(root_ / "work" / name, std::ios::binary).rdbuf();
  return bytes.str();
}

std::vector<std::string> InFolder::files() const {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(root_ / "work")) names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

std::map<std::string, double> parse_tsv(const std::string& text) {
  std::map<std::string, double> ranks;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    ranks[line.substr(0, line.find('\t'))] = std::stod(line.substr(line.find('\t') + 1));
  }
  return ranks;
}

}  // namespace pr_gpu::test
