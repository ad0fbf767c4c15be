// A folder of HTML pages as a graph: a node for each page, named by its path, and an edge for each link.
#pragma once

#include <string>

#include "io/site/site.h"
#include "pr_gpu/read.h"

namespace pr_gpu {

class Reading;

// Whether the path is a folder that the options or its files show to be a site, and not the parts of a graph.
bool is_site(const std::string& path, const ReadOptions& options);

// On all threads.
void read_site(const Site& site, Reading& reading);

}  // namespace pr_gpu
