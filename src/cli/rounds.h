// A power step over several processes, told by the summary and by the planner.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>

#include "pr_gpu/graph.h"

namespace pr_gpu::cli {

// "12 ms = combine 1.0 ms + …"
std::string describe_round(const Round& round);

nlohmann::ordered_json round_json(const Round& round);

}  // namespace pr_gpu::cli
