#pragma once

namespace pr_gpu {

// The number of threads for library calls made from this thread. It changes no result.
void set_thread_count(int threads);
int thread_count();

}  // namespace pr_gpu
