# Builds the module that resolves a site's links, if there is a uriparser.
find_library(uriparser_LIBRARY uriparser)
find_path(uriparser_INCLUDE_DIR uriparser/Uri.h)
if(uriparser_LIBRARY AND uriparser_INCLUDE_DIR)
  add_module(pr_gpu_url "src/io/site/url_module.cpp;src/support/text.cpp" header_libraries ${uriparser_LIBRARY})
  target_include_directories(pr_gpu_url SYSTEM PRIVATE ${uriparser_INCLUDE_DIR})
else()
  message(STATUS "Building without liburiparser-dev: pr_gpu will not read folders of HTML pages")
endif()
