# There is no -march and no fast-math: the binary runs on any x86-64, and compensated sums must stay as written.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-ffp-contract=off;-fno-trapping-math;-fno-semantic-interposition;-mprfchw>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")

if(PR_GPU_WERROR)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
    "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings;-Xcompiler=-Werror>")
endif()

if(PR_GPU_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=address,undefined;-fno-sanitize-recover=all;-D_GLIBCXX_ASSERTIONS;-DPR_GPU_SANITIZE>")
  # These guard against bad pointers, most of which AddressSanitizer reports too, and are slow to compile.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fno-sanitize=null,object-size,pointer-overflow,vptr>")
  add_link_options(-fsanitize=address,undefined)
endif()
