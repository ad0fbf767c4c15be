#pragma once

#include <vector>

#include "platform.h"

namespace pr_gpu::bench {

// Power steps on cuSPARSE's SpMV: one contender for each format, algorithm and type of the unit values.
std::vector<Contender> cusparse_contenders();

}  // namespace pr_gpu::bench
