#pragma once

#include "cli/process.h"

namespace pr_gpu::cli {

Status rank(int argc, const char* const* argv);
Status convert(int argc, const char* const* argv);
Status plan(int argc, const char* const* argv);
Status compare(int argc, const char* const* argv);

}  // namespace pr_gpu::cli
