#pragma once

#include <vector>

#include "platform.h"

namespace pr_gpu::bench {

// Power steps on cuSPARSE's SpMV, one contender for each format, algorithm and type of the unit values. They
// need the edges in one array, as copy_edges() makes it.
std::vector<Contender> cusparse_contenders();

}  // namespace pr_gpu::bench
