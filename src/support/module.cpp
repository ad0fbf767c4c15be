#include "support/module.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <filesystem>

#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

// Beside the program or library that holds this code, as in a build, or else where it is installed.
std::filesystem::path module_path(const std::string& name) {
  Dl_info unused{};
  link_map* holder = nullptr;
  dladdr1(reinterpret_cast<void*>(&module_path), &unused, reinterpret_cast<void**>(&holder), RTLD_DL_LINKMAP);
  const std::filesystem::path folder =
      std::filesystem::canonical(*holder->l_name != '\0' ? holder->l_name : "/proc/self/exe").parent_path();
  const std::filesystem::path beside = folder / (name + ".so");
  return std::filesystem::exists(beside) ? beside : folder / "../lib/pr_gpu" / beside.filename();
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
