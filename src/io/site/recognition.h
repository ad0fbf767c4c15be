// Telling a site from a folder of a graph's parts, which may have pages of notes beside them.
#pragma once

#include <string>

#include "pr_gpu/read.h"

namespace pr_gpu {

// By the options, or else by the files. Throws Error for a folder that can be read in both ways.
bool is_site(const std::string& path, const ReadOptions& options);

}  // namespace pr_gpu
