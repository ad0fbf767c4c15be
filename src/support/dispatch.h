#pragma once

// Compiles a function, with all that it calls, for plain x86-64 and for AVX2, and picks one when the program
// loads. Both give the same bits: sums keep their written order, and nothing is fused.
#if !defined(__clang__)
#define PR_GPU_FOR_EACH_CPU __attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
#else
#define PR_GPU_FOR_EACH_CPU
#endif
