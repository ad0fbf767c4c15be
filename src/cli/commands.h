#pragma once

#include "cli/process.h"
#include "cluster/team.h"

namespace pr_gpu::cli {

// `team` is null for a process that runs alone.
Status rank(int argc, const char* const* argv, cluster::Team* team);
Status convert(int argc, const char* const* argv);
Status plan(int argc, const char* const* argv);
Status compare(int argc, const char* const* argv);

}  // namespace pr_gpu::cli
