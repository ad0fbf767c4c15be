// Fixtures and small graphs that the tests share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "pr_gpu/graph.h"

namespace pr_gpu::test {

// For SetUp(). Without a GPU the test is skipped, or fails if PR_GPU_REQUIRE_GPU is set.
void require_gpu();

// Likewise, without MPI or with PR_GPU_REQUIRE_MPI.
void require_mpi();

// The start of a command that runs a program as that many processes, without mpirun's own remarks.
std::string mpirun(int processes);

EdgeList edge_list(NodeId nodes, const std::vector<Edge>& edges);

// "AB BC": nodes are letters from A.
EdgeList lettered(const std::string& edges);

// "rmat:1e5".
EdgeList generated(const std::string& recipe);

double l1_between(const Buffer<double>& a, const Buffer<double>& b);

class OnEachDevice : public testing::TestWithParam<Device> {
 protected:
  void SetUp() override;

  struct Result {
    Solution solution;
    Buffer<double> ranks;
    GraphSize size;
  };
  static Result solve(EdgeList edges, const SolveOptions& options, Device device = GetParam());
};

inline auto all_devices() { return testing::Values(Device::kReference, Device::kCpu, Device::kGpu); }
std::string device_name(const testing::TestParamInfo<Device>& info);

// Each test has a folder of its own, which holds the README's example as textbook.txt.
class InFolder : public testing::Test {
 protected:
  InFolder();
  ~InFolder() override;

  struct Outcome {
    int status;
    std::string out;
    std::string err;
  };

  // Runs a bash command there, with the programs on its path.
  Outcome run(const std::string& command) const;
  // Expects that status, no results, and one line of error that holds `words`.
  void expect_failure(const std::string& command, int status, const std::string& words) const;

  std::string write(const std::string& name, const std::string& bytes) const;
  std::string read(const std::string& name) const;
  std::vector<std::string> files() const;

 private:
  std::filesystem::path root_;
};

std::map<std::string, double> parse_tsv(const std::string& text);

}  // namespace pr_gpu::test
