# The wheel: the package's compiled module, and the program beside the interpreter.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS NOMINSIZE
  binding/inputs.cpp binding/module.cpp binding/objects.cpp binding/solver.cpp)
target_compile_options(nanobind-static PRIVATE -w)
target_compile_definitions(_core PRIVATE PR_GPU_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE pagerank OpenMP::OpenMP_CXX)
# The process may hold another CUDA runtime than the one that is linked in.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)

install(TARGETS _core LIBRARY DESTINATION pr_gpu COMPONENT wheel EXCLUDE_FROM_ALL)
install(TARGETS pr_gpu RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel EXCLUDE_FROM_ALL)
get_property(modules GLOBAL PROPERTY modules)
foreach(folder pr_gpu ${SKBUILD_DATA_DIR}/lib/pr_gpu)
  install(TARGETS ${modules} LIBRARY DESTINATION ${folder} COMPONENT wheel EXCLUDE_FROM_ALL)
endforeach()
