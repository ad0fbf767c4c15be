// All that pr_gpu asks of MPI. It is a module, so a plain run neither loads MPI nor needs it installed.
#pragma once

#include <cstddef>

namespace pr_gpu::cluster {

// Each function is a collective over all processes. If one fails, MPI ends them all.
struct MpiLibrary {
  struct World {
    int index;
    int size;
    bool takes_device_memory;
  };

  // In items, for each process.
  struct Shares {
    const int* counts;
    const int* starts;
  };

  World (*start)();
  void (*finish)();
  // It leaves the processor to others while it waits.
  int (*least)(int value);
  void (*broadcast)(void* bytes, int count, int from);
  void (*gather_all)(const void* mine, void* all, int bytes);
  void (*exchange)(const void* out, Shares sent, void* in, Shares received, int item_bytes);
};

}  // namespace pr_gpu::cluster
