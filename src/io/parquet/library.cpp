#include "io/parquet/library.h"

#include <dlfcn.h>

#include <filesystem>

#include "pr_gpu/error.h"
#include "support/text.h"

namespace pr_gpu {

bool has_parquet() { return PR_GPU_PARQUET != 0; }

const ParquetLibrary& parquet_library() {
  static const auto* const kLibrary = [] {
    if (!has_parquet())
      throw Error(
          "this build has no Parquet; install Arrow and build again, as docs/building.md says, or use CSV");
    const std::filesystem::path path =
        std::filesystem::read_symlink("/proc/self/exe").replace_filename("pr_gpu_parquet.so");
    void* const module = dlopen(path.c_str(), RTLD_NOW);
    void* const library = module == nullptr ? nullptr : dlsym(module, "pr_gpu_parquet");
    if (library == nullptr)
      throw Error("cannot load the Parquet module (" + printable(dlerror()) +
                  "); install pr_gpu and Arrow again");
    return static_cast<const ParquetLibrary*>(library);
  }();
  return *kLibrary;
}

}  // namespace pr_gpu
