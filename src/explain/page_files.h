// The texts that cmake/Report.cmake builds into the library.
#pragma once

#include <string_view>
#include <vector>

namespace pr_gpu {

struct PageFiles {
  std::string_view html;
  std::string_view style;
  std::vector<std::string_view> libraries;
  std::vector<std::string_view> scripts;
  std::vector<std::string_view> licences;
};

// Throws Error, with the packages to install, if the build found no D3.
PageFiles page_files();

}  // namespace pr_gpu
