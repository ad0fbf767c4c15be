# What `cmake --install` and CPack give: the program, the library with its headers, the manual page and completions.
include(CMakePackageConfigHelpers)

# It is shared, so that its users need not find what it links.
add_library(shared_library SHARED $<TARGET_OBJECTS:pagerank>)
target_link_libraries(shared_library PRIVATE pagerank)
target_link_options(shared_library PRIVATE LINKER:--exclude-libs,ALL)
target_include_directories(shared_library INTERFACE $<INSTALL_INTERFACE:include>)
target_compile_features(shared_library INTERFACE cxx_std_20)
set_target_properties(shared_library PROPERTIES
  OUTPUT_NAME pr_gpu EXPORT_NAME pr_gpu LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

add_executable(pr_gpu_manual src/cli/manual.cpp)
target_compile_definitions(pr_gpu_manual PRIVATE PR_GPU_VERSION="${PROJECT_VERSION}")
target_link_libraries(pr_gpu_manual PRIVATE commands)
# It must run without a shared CUDA runtime on the loader's path.
set_target_properties(pr_gpu_manual PROPERTIES BUILD_RPATH "${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES}")
add_custom_command(OUTPUT pr_gpu.1 pr_gpu.bash _pr_gpu DEPENDS pr_gpu_manual
  COMMAND pr_gpu_manual man > pr_gpu.1
  COMMAND pr_gpu_manual bash > pr_gpu.bash
  COMMAND pr_gpu_manual zsh > _pr_gpu)
add_custom_target(manual ALL DEPENDS pr_gpu.1)

install(TARGETS pr_gpu RUNTIME DESTINATION bin)
install(TARGETS shared_library EXPORT pr_gpu LIBRARY DESTINATION lib)
install(DIRECTORY include/pr_gpu DESTINATION include)
install(EXPORT pr_gpu NAMESPACE pr_gpu:: FILE pr_gpuConfig.cmake DESTINATION lib/cmake/pr_gpu)
write_basic_package_version_file(pr_gpuConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/pr_gpuConfigVersion.cmake DESTINATION lib/cmake/pr_gpu)
install(FILES ${PROJECT_BINARY_DIR}/pr_gpu.1 DESTINATION share/man/man1)
install(FILES ${PROJECT_BINARY_DIR}/pr_gpu.bash DESTINATION share/bash-completion/completions RENAME pr_gpu)
install(FILES ${PROJECT_BINARY_DIR}/_pr_gpu DESTINATION share/zsh/vendor-completions)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/pr_gpu)
install(DIRECTORY docs DESTINATION share/doc/pr_gpu)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "PageRank on an NVIDIA GPU or on all CPU cores, with a proven error bound")
set(CPACK_PACKAGE_DESCRIPTION "It ranks graph files as they are published, in fp64, with the same bytes on every run.")
set(CPACK_PACKAGE_CONTACT "The pr_gpu project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_PACKAGE_NAME pr-gpu)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
# The modules' libraries are needed only by those who use them, so dependencies are not taken from the files.
execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE glibc)
string(REGEX MATCH "[0-9.]+" glibc "${glibc}")
string(REGEX MATCH "^[0-9]+" compiler "${CMAKE_CXX_COMPILER_VERSION}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= ${glibc}), libstdc++6 (>= ${compiler}), libgomp1, libatomic1")
list(APPEND library_packages liburiparser1)
list(JOIN library_packages ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)  # for the shared library, and for sites
set(CPACK_DEBIAN_PACKAGE_SUGGESTS openmpi-bin)
include(CPack)
