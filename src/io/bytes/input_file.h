#pragma once

#include <string>

#include "io/bytes/source.h"

namespace pr_gpu {

// A file or a pipe, as it is. The path "-" is standard input.
Source open_file(const std::string& path);

}  // namespace pr_gpu
