#include "cluster/launch.h"

#include <array>
#include <cstdlib>

#include "support/module.h"
#include "support/text.h"

namespace pr_gpu::cluster {
namespace {

struct LaunchVariables {
  const char* index;
  const char* size;
  const char* unless = "";
};

// Open MPI's, those of MPICH and its kin, and srun's. A launcher inside a Slurm job overrules Slurm, and
// what is typed into the shell of srun --pty runs alone.
constexpr std::array kLaunchers = {LaunchVariables{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                   LaunchVariables{"PMI_RANK", "PMI_SIZE"},
                                   LaunchVariables{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_PTY_PORT"}};

std::optional<int> number_in_variable(const char* name) {
  const char* const text = std::getenv(name);
  return text == nullptr ? std::nullopt : parse_number<int>(text);
}

}  // namespace

std::optional<Launch> find_launch() {
  if (std::getenv("PR_GPU_ALONE") != nullptr) return std::nullopt;
  for (const LaunchVariables& launcher : kLaunchers) {
    const std::optional<int> index = number_in_variable(launcher.index);
    const std::optional<int> size = number_in_variable(launcher.size);
    if (index && size && std::getenv(launcher.unless) == nullptr)
      return *size > 1 ? std::optional(Launch{*index, *size}) : std::nullopt;
  }
  return std::nullopt;
}

bool has_false_terminal() { return number_in_variable(kLaunchers[0].size).has_value(); }

bool has_mpi() { return has_module("pr_gpu_mpi"); }

}  // namespace pr_gpu::cluster
