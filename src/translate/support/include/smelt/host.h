// What nvcc gives every source file unasked, as far as host code can use it.
#pragma once
#pragma GCC system_header

#define __SMELT_TRANSLATED__

#include <smelt/device/host_math.h>
#include <smelt/device/min_max.h>
#include <smelt/launch.h>

// Initialisers that only the device runs may still name these. Nothing defines them.
extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
const int warpSize = 32;
