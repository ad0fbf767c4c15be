#include "support/module.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>

#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

std::filesystem::path module_path(const std::string& name) {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name + ".so");
}

}  // namespace

bool has_module(const std::string& name) { return std::filesystem::exists(module_path(name)); }

void* load_module(const std::string& name, const std::string& library) {
  void* const module = dlopen(module_path(name).c_str(), RTLD_NOW);
  void* const symbol = module == nullptr ? nullptr : dlsym(module, name.c_str());
  if (symbol != nullptr) return symbol;
  throw Error(fmt::format("cannot load the module for {0} ({1}); install pr_gpu and {0} again", library,
                          printable(dlerror())));
}

}  // namespace pr_gpu
