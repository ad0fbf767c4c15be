// What a launcher such as mpirun or srun tells a process, before MPI is loaded.
#pragma once

#include <optional>

namespace pr_gpu::cluster {

struct Launch {
  int index;
  int size;
};

// Nothing for a process that runs alone, or with PR_GPU_ALONE set.
std::optional<Launch> find_launch();

// Open MPI gives its processes a terminal for their standard output, wherever its own leads.
bool has_false_terminal();

bool has_mpi();

}  // namespace pr_gpu::cluster
