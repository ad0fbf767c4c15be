// A folder of HTML pages as a graph: a node for each page, named by its path, and an edge for each link.
#pragma once

#include "io/site/site.h"

namespace pr_gpu {

class Reading;

// On all threads.
void read_site(const Site& site, Reading& reading);

}  // namespace pr_gpu
