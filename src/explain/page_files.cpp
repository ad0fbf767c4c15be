#include "explain/page_files.h"

#include "pr_gpu/error.h"

namespace pr_gpu {

PageFiles page_files() {
  PageFiles files{
#include "page_files.inc"
  };
  if (files.libraries.empty()) {
    throw Error(
        "this build has no D3 to draw a report with; install node-d3-force and node-d3-selection and build "
        "again, or use pr_gpu explain");
  }
  return files;
}

}  // namespace pr_gpu
