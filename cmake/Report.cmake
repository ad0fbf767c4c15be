# Builds the report's page, and the D3 modules that draw it, into the library. Without those, all else is built and
# `pr_gpu report` says what is missing.
set(PR_GPU_D3_DIR /usr/share CACHE PATH "The folder whose nodejs/ and doc/ hold Debian's D3 modules")

function(embed_report_page)
  # Each comes after those that it needs.
  set(modules collection dispatch quadtree timer force selection)
  set(page ${PROJECT_SOURCE_DIR}/src/explain/page)
  set(html ${page}/page.html)
  set(style ${page}/page.css)
  set(scripts data layout graph chart panels main)
  list(TRANSFORM scripts REPLACE ".+" "${page}/\\0.js")
  list(TRANSFORM modules REPLACE ".+" "${PR_GPU_D3_DIR}/nodejs/d3-\\0/dist/d3-\\0.min.js" OUTPUT_VARIABLE libraries)
  list(TRANSFORM modules REPLACE ".+" "${PR_GPU_D3_DIR}/doc/node-d3-\\0/copyright" OUTPUT_VARIABLE licences)

  foreach(file IN LISTS libraries licences)
    if(NOT EXISTS ${file})
      message(STATUS "No `pr_gpu report`: ${file} is missing; install node-d3-force and node-d3-selection")
      set(libraries)
      set(licences)
      break()
    endif()
  endforeach()

  # The members of PageFiles, in order.
  set(members "")
  foreach(kind html style libraries scripts licences)
    string(APPEND members "{\n")
    foreach(file IN LISTS ${kind})
      file(READ ${file} text)
      string(APPEND members "R\"embedded(${text})embedded\",\n")
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    endforeach()
    string(APPEND members "},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/page_files.inc CONTENT "@members@" @ONLY)
endfunction()

embed_report_page()
target_sources(pagerank PRIVATE src/explain/page_files.cpp)
set_source_files_properties(src/explain/page_files.cpp PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/generated)
