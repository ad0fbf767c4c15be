cmake_minimum_required(VERSION 3.22)
project(pr_gpu VERSION 0.4.0 LANGUAGES CXX)

option(PR_GPU_CUDA "Build the GPU backend if the CUDA toolkit is found" ON)
option(PR_GPU_PARQUET "Build the Parquet module if Arrow is found" ON)
option(PR_GPU_MPI "Build the MPI module if MPI is found" ON)
option(PR_GPU_PYTHON "Build the Python module; pip does" OFF)
option(PR_GPU_RELEASE "Carry code for all common cards, not just the one present" OFF)
option(PR_GPU_TESTS "Build the tests" OFF)
option(PR_GPU_FUZZ "Build the readers' fuzzer, which needs Clang" OFF)
option(PR_GPU_WERROR "Treat warnings as errors" OFF)
option(PR_GPU_SANITIZE "Build the host code with AddressSanitizer and UBSan" OFF)
option(CMAKE_UNITY_BUILD "Compile many sources at a time, which takes under half as long" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16 CACHE STRING "How many")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/Cuda.cmake)
include(cmake/Flags.cmake)
include(cmake/Dependencies.cmake)

add_library(pagerank STATIC
  src/backend/backend.cpp
  src/backend/ordering.cpp
  src/backend/slicing.cpp
  src/blocks/backend.cpp
  src/blocks/bands.cpp
  src/blocks/cost_model.cpp
  src/blocks/cutting.cpp
  src/blocks/forecast.cpp
  src/checkpoint/checkpoint.cpp
  src/checkpoint/durable.cpp
  src/checkpoint/state_file.cpp
  src/cluster/backend.cpp
  src/cluster/crew.cpp
  src/cluster/dealing.cpp
  src/cluster/division.cpp
  src/cluster/launch.cpp
  src/cluster/part.cpp
  src/cluster/round.cpp
  src/cluster/team.cpp
  src/cpu/backend.cpp
  src/cpu/corrector.cpp
  src/cpu/layout.cpp
  src/cpu/mapper.cpp
  src/cpu/node_order.cpp
  src/explain/arrivals.cpp
  src/explain/explainer.cpp
  src/explain/explanation_json.cpp
  src/explain/explanation_text.cpp
  src/explain/group_file.cpp
  src/explain/grouping.cpp
  src/explain/link_table.cpp
  src/explain/lotteries.cpp
  src/explain/report.cpp
  src/explain/report_page.cpp
  src/explain/surf.cpp
  src/explain/traps.cpp
  src/graph/arrange.cpp
  src/graph/arrays.cpp
  src/graph/batches.cpp
  src/graph/collector.cpp
  src/graph/csc.cpp
  src/graph/dictionary.cpp
  src/graph/edges.cpp
  src/graph/naming.cpp
  src/graph/numbering.cpp
  src/graph/orientation.cpp
  src/graph/row_merger.cpp
  src/graph/sorting.cpp
  src/graph/spill.cpp
  src/graph/store_builder.cpp
  src/graph/stored.cpp
  src/graph/stored_labels.cpp
  src/graph/stored_naming.cpp
  src/graph/value_set.cpp
  src/graph/weighting.cpp
  src/io/bytes/archive_reader.cpp
  src/io/bytes/compressor.cpp
  src/io/bytes/decoders.cpp
  src/io/bytes/input_file.cpp
  src/io/bytes/members.cpp
  src/io/bytes/output_file.cpp
  src/io/bytes/source.cpp
  src/io/bytes/unpack.cpp
  src/io/fields.cpp
  src/io/formats/adjacency.cpp
  src/io/formats/dimacs.cpp
  src/io/formats/entries.cpp
  src/io/formats/formats.cpp
  src/io/formats/gml.cpp
  src/io/formats/graphml.cpp
  src/io/formats/hadoop.cpp
  src/io/formats/json.cpp
  src/io/formats/konect.cpp
  src/io/formats/lists.cpp
  src/io/formats/matrix_market.cpp
  src/io/formats/metis.cpp
  src/io/formats/nodes.cpp
  src/io/formats/pajek.cpp
  src/io/formats/parquet.cpp
  src/io/formats/plain_lists.cpp
  src/io/formats/table.cpp
  src/io/formats/webgraph.cpp
  src/io/graph_writer.cpp
  src/io/label_match.cpp
  src/io/line_chunks.cpp
  src/io/lines.cpp
  src/io/marked_rows.cpp
  src/io/parquet/library.cpp
  src/io/preamble.cpp
  src/io/rank_reader.cpp
  src/io/rank_writer.cpp
  src/io/read.cpp
  src/io/reading.cpp
  src/io/sample.cpp
  src/io/saved_graph.cpp
  src/io/seed_rows.cpp
  src/io/seeds.cpp
  src/io/shaping.cpp
  src/io/site/address.cpp
  src/io/site/decoding.cpp
  src/io/site/page.cpp
  src/io/site/reader.cpp
  src/io/site/recognition.cpp
  src/io/site/site.cpp
  src/io/site/tags.cpp
  src/io/table/dialect.cpp
  src/io/table/edge_columns.cpp
  src/io/table/header.cpp
  src/io/table/late_checks.cpp
  src/io/table/lookalikes.cpp
  src/io/table/plain_rows.cpp
  src/io/table/weight_column.cpp
  src/io/warm_start.cpp
  src/io/weights.cpp
  src/reference/backend.cpp
  src/solve/accelerator.cpp
  src/solve/anderson.cpp
  src/solve/compare.cpp
  src/solve/driver.cpp
  src/solve/graph.cpp
  src/solve/order_proof.cpp
  src/solve/placing.cpp
  src/solve/ranking.cpp
  src/solve/surfer.cpp
  src/solve/validate.cpp
  src/support/disk_array.cpp
  src/support/file.cpp
  src/support/limits.cpp
  src/support/memory.cpp
  src/support/module.cpp
  src/support/parallel.cpp
  src/support/text.cpp)
target_include_directories(pagerank PUBLIC include src kernels)
target_link_libraries(pagerank PUBLIC header_libraries Threads::Threads PRIVATE linked_libraries OpenMP::OpenMP_CXX atomic)
include(cmake/Mpi.cmake)
include(cmake/Parquet.cmake)
include(cmake/Report.cmake)
include(cmake/Url.cmake)

# The files that kernels/tuning.cuh shapes; a sweep compiles them again.
set(tuned_kernels
  kernels/accumulate.cu kernels/backend.cu kernels/card.cu kernels/corrector.cu kernels/layout.cu
  kernels/mapper.cu kernels/step.cu)
if(have_cuda)
  target_sources(pagerank PRIVATE ${tuned_kernels}
    kernels/arrays.cu kernels/build.cu kernels/ferry.cu kernels/node_order.cu kernels/order.cu kernels/surf.cu
    kernels/totals.cu)
  keep_kernels_apart(pagerank)
else()
  target_sources(pagerank PRIVATE kernels/absent.cpp)
endif()

# What both programs need from a command line.
add_library(command_line STATIC src/cli/arguments.cpp src/cli/process.cpp)
target_link_libraries(command_line PUBLIC pagerank)

add_library(commands STATIC
  src/cli/commands.cpp
  src/cli/compare.cpp
  src/cli/convert.cpp
  src/cli/explain.cpp
  src/cli/links.cpp
  src/cli/plan.cpp
  src/cli/progress.cpp
  src/cli/rank.cpp
  src/cli/rank_options.cpp
  src/cli/read_options.cpp
  src/cli/report.cpp
  src/cli/rounds.cpp
  src/cli/settings.cpp
  src/cli/study.cpp
  src/cli/summary.cpp
  src/cli/surf.cpp
  src/cli/surfer_input.cpp)
target_compile_definitions(commands PRIVATE PR_GPU_VERSION="${PROJECT_VERSION}")
target_link_libraries(commands PUBLIC command_line)

add_executable(pr_gpu src/cli/main.cpp)
target_link_libraries(pr_gpu PRIVATE commands)

include(cmake/Package.cmake)
if(PR_GPU_PYTHON)
  add_subdirectory(python)
endif()
add_subdirectory(bench)
if(PR_GPU_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PR_GPU_FUZZ)
  add_executable(read_fuzzer tests/fuzz/read_fuzzer.cpp)
  target_link_libraries(read_fuzzer PRIVATE pagerank)
  target_link_options(read_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
