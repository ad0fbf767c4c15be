# Builds the Parquet module beside the programs, if there is an Arrow: an installed one, or else the one in the
# pyarrow package that python3 finds.
if(PR_GPU_PARQUET)
  find_package(Parquet CONFIG QUIET)
  if(Parquet_FOUND)
    set(arrow_libraries Parquet::parquet_shared)
  else()
    execute_process(
      COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR}/.arrow:$ENV{PYTHONPATH} python3 -c
              "import importlib.util; print(importlib.util.find_spec('pyarrow').submodule_search_locations[0])"
      OUTPUT_VARIABLE pyarrow OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    if(pyarrow)
      file(GLOB arrow_libraries ${pyarrow}/libarrow.so.* ${pyarrow}/libparquet.so.*)
      string(REGEX MATCH "[0-9]+$" arrow_version "${arrow_libraries}")
      math(EXPR Parquet_VERSION "0${arrow_version} / 100")
    endif()
  endif()
endif()

if(arrow_libraries AND Parquet_VERSION VERSION_GREATER_EQUAL 21)
  add_module(pr_gpu_parquet src/io/parquet/module.cpp ${arrow_libraries})
  if(pyarrow)
    target_include_directories(pr_gpu_parquet SYSTEM PRIVATE ${pyarrow}/include)
  endif()
else()
  message(STATUS "Building without Arrow 21 or newer: pr_gpu will not read or write Parquet")
endif()
