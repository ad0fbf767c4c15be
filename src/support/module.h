// A library that is large or may be absent is linked by a module, which is loaded on need.
#pragma once

#include <string>

namespace pr_gpu {

bool has_module(const std::string& name);

// The symbol `name` in NAME.so. Throws Error, which speaks of `library`, if that cannot be loaded.
void* load_module(const std::string& name, const std::string& library);

}  // namespace pr_gpu
