#include "gpu.h"
#include "platform.h"

namespace pr_gpu::bench {

Platform gpu_platform(int /*card*/) { throw gpu::Unfit("this build lacks CUDA or cuSPARSE"); }

}  // namespace pr_gpu::bench
