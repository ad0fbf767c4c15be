#include <mpi.h>
#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include <algorithm>
#include <chrono>
#include <thread>

#include "cluster/mpi_library.h"

namespace pr_gpu::cluster {
namespace {

MpiLibrary::World start() {
  int level = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &level);
  MpiLibrary::World world{};
  MPI_Comm_rank(MPI_COMM_WORLD, &world.index);
  MPI_Comm_size(MPI_COMM_WORLD, &world.size);
#if MPIX_CUDA_AWARE_SUPPORT || defined(MPIX_GPU_SUPPORT_CUDA)
  world.takes_device_memory = MPIX_Query_cuda_support() != 0;
#endif
  return world;
}

void finish() { MPI_Finalize(); }

// MPI's own wait spins, which would take the cores from a process that reads or writes alone. A nap is a
// small part of the wait so far.
int least(int value) {
  using Clock = std::chrono::steady_clock;
  constexpr Clock::duration kLongestNap = std::chrono::milliseconds(1);
  MPI_Request request{};
  MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD, &request);
  const Clock::time_point begin = Clock::now();
  for (int is_done = 0; MPI_Test(&request, &is_done, MPI_STATUS_IGNORE), is_done == 0;) {
    const Clock::duration waited = Clock::now() - begin;
    waited < 2 * kLongestNap ? std::this_thread::yield()
                             : std::this_thread::sleep_for(std::min(waited / 256, kLongestNap));
  }
  return value;
}

void broadcast(void* bytes, int count, int from) { MPI_Bcast(bytes, count, MPI_BYTE, from, MPI_COMM_WORLD); }

void gather_all(const void* mine, void* all, int bytes) {
  MPI_Allgather(mine, bytes, MPI_BYTE, all, bytes, MPI_BYTE, MPI_COMM_WORLD);
}

void exchange(const void* out, MpiLibrary::Shares sent, void* in, MpiLibrary::Shares received,
              int item_bytes) {
  MPI_Datatype item{};
  MPI_Type_contiguous(item_bytes, MPI_BYTE, &item);
  MPI_Type_commit(&item);
  MPI_Alltoallv(out, sent.counts, sent.starts, item, in, received.counts, received.starts, item,
                MPI_COMM_WORLD);
  MPI_Type_free(&item);
}

}  // namespace

extern "C" const MpiLibrary pr_gpu_mpi = {start, finish, least, broadcast, gather_all, exchange};

}  // namespace pr_gpu::cluster
