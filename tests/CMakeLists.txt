if(EXISTS ${PROJECT_SOURCE_DIR}/.deps/googletest)
  set(BUILD_GMOCK ON)
  set(INSTALL_GTEST OFF)
  add_subdirectory(${PROJECT_SOURCE_DIR}/.deps/googletest googletest EXCLUDE_FROM_ALL)
  foreach(library gtest gtest_main gmock)
    target_compile_options(${library} PRIVATE -w)
  endforeach()
else()
  find_package(GTest 1.11 CONFIG REQUIRED)
endif()

add_executable(pr_gpu_tests
  acceleration_test.cpp
  backend_test.cpp
  bench_test.cpp
  blocks_test.cpp
  checkpoint_test.cpp
  cli_failure_test.cpp
  cli_gpu_test.cpp
  cli_surfer_test.cpp
  cli_test.cpp
  cluster_test.cpp
  compare_test.cpp
  convert_test.cpp
  driver_test.cpp
  explain_test.cpp
  formats_test.cpp
  known_values_test.cpp
  links_test.cpp
  packing_test.cpp
  plan_test.cpp
  queries_test.cpp
  records_test.cpp
  resume_test.cpp
  saved_graph_test.cpp
  spill_test.cpp
  support.cpp
  surf_test.cpp
  surfer_test.cpp
  table_test.cpp
  weights_test.cpp)
target_link_libraries(pr_gpu_tests PRIVATE generators ${gumbo_LIBRARY} GTest::gmock GTest::gtest_main)
target_compile_definitions(pr_gpu_tests PRIVATE PROGRAM_DIR="${PROJECT_BINARY_DIR}" DATA_DIR="${PROJECT_SOURCE_DIR}/data"
  SAVED_DIR="${CMAKE_CURRENT_SOURCE_DIR}/saved")
# Compiling the tests takes longer than running them.
target_compile_options(pr_gpu_tests PRIVATE -O1)
add_dependencies(pr_gpu_tests pr_gpu pr_gpu_bench)

set(filter *)
if(PR_GPU_SANITIZE)
  target_compile_options(pr_gpu_tests PRIVATE -fno-sanitize=undefined)
  # These would take minutes, over code that shorter tests run too.
  set(filter -*KilledAtAnyMoment*:*SoDoSeveralProcesses:*LargeStar*/reference:*SlowGraphsTake*)
endif()
include(GoogleTest)
gtest_discover_tests(pr_gpu_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER ${filter} PROPERTIES TIMEOUT 600)

# Without Chromium or D3 it is skipped, or fails if PR_GPU_REQUIRE_BROWSER is set.
if(NOT PR_GPU_SANITIZE)
  add_test(NAME Report.WorksInABrowser COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/browser/report_test.py $<TARGET_FILE:pr_gpu>)
  set_tests_properties(Report.WorksInABrowser PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endif()
