# The libraries are headers or are linked statically, so the program starts fast and needs none of them at run time,
# and a copy in .deps/ (see scripts/gpu-check) serves a machine that cannot install them.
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
use_header(archive.h libarchive-dev)
use_header(expat.h libexpat1-dev)
use_header(gumbo.h libgumbo-dev)
use_header(zlib.h zlib1g-dev)

add_library(linked_libraries INTERFACE)
target_link_libraries(linked_libraries INTERFACE ${CMAKE_DL_LIBS})

# Programs get the static library, where the system has one. That may not be position-independent, so a shared object
# gets the shared one, or where only .deps/ has the library, none.
function(use_library name package)
  find_library(${name}_LIBRARY NAMES lib${name}.a ${name} HINTS ${PROJECT_SOURCE_DIR}/.deps/lib)
  if(NOT ${name}_LIBRARY)
    message(FATAL_ERROR "lib${name} is missing: install ${package}, or use scripts/run, which does")
  endif()
  find_library(${name}_SHARED ${name})
  if(NOT ${name}_SHARED)
    set(${name}_SHARED "")
  endif()
  target_link_libraries(linked_libraries INTERFACE
    "$<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>,${${name}_LIBRARY},${${name}_SHARED}>")
  set(library_packages ${library_packages} ${package} PARENT_SCOPE)
endfunction()

use_library(archive libarchive-dev)
use_library(expat libexpat1-dev)
use_library(gumbo libgumbo-dev)
use_library(z zlib1g-dev)
if(archive_LIBRARY MATCHES "\\.a$")
  use_library(bz2 libbz2-dev)
  use_library(lzma liblzma-dev)
  use_library(nettle nettle-dev)
  use_library(zstd libzstd-dev)
endif()

# A heavy library is linked by a module, which the programs load on need. Further arguments are linked.
function(add_module name sources)
  add_library(${name} MODULE ${sources})
  target_include_directories(${name} PRIVATE include src)
  target_link_libraries(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(pagerank ${name})
  set_property(GLOBAL APPEND PROPERTY modules ${name})
  install(TARGETS ${name} LIBRARY DESTINATION lib/pr_gpu)
endfunction()
