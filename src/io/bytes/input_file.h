#pragma once

#include <atomic>
#include <string>

#include "io/bytes/source.h"

namespace pr_gpu {

// A file or a pipe, as it is. The path "-" is standard input.
// The bytes that are read are added to any `tally`.
Source open_file(const std::string& path, std::atomic<std::uint64_t>* tally = nullptr);

}  // namespace pr_gpu
