#pragma once

#include <filesystem>
#include <functional>

#include "pr_gpu/ranks.h"

namespace pr_gpu {

// After a kill or a power cut the file is the old one or the new one, whole. The draft has a fixed name, so
// that the next try replaces it.
void write_durably(const std::filesystem::path& path, const std::function<void(const TextSink&)>& write);

}  // namespace pr_gpu
