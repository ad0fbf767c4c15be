#include "io/parquet/library.h"

#include "pr_gpu/error.h"
#include "support/module.h"

namespace pr_gpu {

bool has_parquet() { return has_module("pr_gpu_parquet"); }

const ParquetLibrary& parquet_library() {
  static const auto* const kLibrary = [] {
    if (!has_parquet())
      throw Error(
          "this build has no Parquet; install Arrow and build again, as docs/building.md says, or use CSV");
    return static_cast<const ParquetLibrary*>(load_module("pr_gpu_parquet", "Arrow"));
  }();
  return *kLibrary;
}

}  // namespace pr_gpu
