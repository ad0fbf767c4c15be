// The first rows of a text file, from which its form is judged.
#pragma once

#include <string_view>
#include <vector>

#include "io/bytes/source.h"

namespace pr_gpu {

// They last until the source is next read.
struct Sample {
  std::vector<std::string_view> rows;    // up to a thousand that are neither blank nor marked with # or %
  std::vector<std::string_view> marked;  // those among them that are marked, and may be data all the same

  Sample(Source& source, const LineRules& rules);
};

}  // namespace pr_gpu
