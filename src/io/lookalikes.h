// Files that would parse as an edge list, and give the wrong graph.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "io/dialect.h"

namespace pr_gpu {

// By the file's first bytes: compressed, binary, or another format that declares itself. Throws Error.
void refuse_other_formats(std::string_view start, const std::string& name);

// By its first rows: an adjacency list, or edges drawn with arrows. Throws BadLine.
void refuse_other_shapes(std::span<const std::string_view> sample, const Dialect& dialect);

}  // namespace pr_gpu
