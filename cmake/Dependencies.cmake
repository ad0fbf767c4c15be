# The libraries are used as headers only, so the program needs none of them at run time, and a copy in .deps/
# (see scripts/gpu-check) serves a machine that cannot install them.
find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(header_libraries INTERFACE)
target_compile_definitions(header_libraries INTERFACE FMT_HEADER_ONLY CXXOPTS_NO_REGEX)

function(use_header header package)
  find_path(${package}_INCLUDE_DIR ${header} HINTS ${PROJECT_SOURCE_DIR}/.deps/include)
  if(NOT ${package}_INCLUDE_DIR)
    message(FATAL_ERROR "${header} is missing: install ${package}, or use scripts/run, which does")
  endif()
  target_include_directories(header_libraries SYSTEM INTERFACE ${${package}_INCLUDE_DIR})
endfunction()

use_header(cxxopts.hpp libcxxopts-dev)
use_header(fmt/format.h libfmt-dev)
use_header(ips4o.hpp libips4o-dev)
use_header(nlohmann/json.hpp nlohmann-json3-dev)
use_header(xxhash.h libxxhash-dev)
