// Programs take Smelt for nvcc, but CCCL must know that the compiler is Clang.
#pragma once

#ifdef __CUDA__
#include <cuda.h>
#endif

#pragma push_macro("__NVCC__")
#undef __NVCC__
#include_next <cuda/std/__cccl/compiler.h>
#pragma pop_macro("__NVCC__")
