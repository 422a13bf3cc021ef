// HIP's host API and kernel language.
#pragma once

#include "hip_runtime_api.h"
#include "hip_vector_types.h"

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

#ifdef __CUDA__
#include "../smelt/hip/atomics.h"

#define hipLaunchKernelGGL(kernel, grid, block, sharedBytes, stream, ...) \
  do {                                                                    \
    kernel<<<(grid), (block), (sharedBytes), (stream)>>>(__VA_ARGS__);    \
  } while (0)

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

// HIP's ballot has 64 bits, whatever the width of a warp.
#define __ballot(...) static_cast<unsigned long long>(__ballot(__VA_ARGS__))

__SMELT_INLINE unsigned __lane_id() { return __smelt::__lane(); }
#endif
