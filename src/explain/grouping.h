// What the ways of grouping nodes share.
#pragma once

#include <string_view>

#include "pr_gpu/explain.h"

namespace pr_gpu {

// From the name of each node's group.
Groups named_groups(const Labels& names);

}  // namespace pr_gpu
