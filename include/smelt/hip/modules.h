// HIP's calls that are the driver API's, with the runtime API's type of error.
#pragma once

#include "../../cuda.h"
#include "names.h"

typedef CUmodule hipModule_t;
typedef CUjit_option hipJitOption;

#define HIP_LAUNCH_PARAM_BUFFER_POINTER CU_LAUNCH_PARAM_BUFFER_POINTER
#define HIP_LAUNCH_PARAM_BUFFER_SIZE CU_LAUNCH_PARAM_BUFFER_SIZE
#define HIP_LAUNCH_PARAM_END CU_LAUNCH_PARAM_END

#define hipModuleLoad(...) ((hipError_t)cuModuleLoad(__VA_ARGS__))
#define hipModuleLoadData(...) ((hipError_t)cuModuleLoadData(__VA_ARGS__))
#define hipModuleLoadDataEx(...) ((hipError_t)cuModuleLoadDataEx(__VA_ARGS__))
#define hipModuleUnload(...) ((hipError_t)cuModuleUnload(__VA_ARGS__))
#define hipModuleGetFunction(...) ((hipError_t)cuModuleGetFunction(__VA_ARGS__))
#define hipModuleGetGlobal(pointer, ...) \
  ((hipError_t)cuModuleGetGlobal((CUdeviceptr*)(pointer), __VA_ARGS__))
#define hipModuleLaunchKernel(...) ((hipError_t)cuLaunchKernel(__VA_ARGS__))

// Unlike the driver API's, these need no context.
#define __SMELT_HIP_DRIVER(call) ((hipError_t)(cudaFree(0), call))
#define hipDeviceGetName(...) __SMELT_HIP_DRIVER(cuDeviceGetName(__VA_ARGS__))
#define hipDeviceTotalMem(...) __SMELT_HIP_DRIVER(cuDeviceTotalMem(__VA_ARGS__))
#define hipDeviceComputeCapability(...) __SMELT_HIP_DRIVER(cuDeviceComputeCapability(__VA_ARGS__))
#define hipMemsetD16(to, ...) __SMELT_HIP_DRIVER(cuMemsetD16((CUdeviceptr)(to), __VA_ARGS__))
#define hipMemsetD16Async(to, ...) \
  __SMELT_HIP_DRIVER(cuMemsetD16Async((CUdeviceptr)(to), __VA_ARGS__))
#define hipMemsetD32(to, ...) __SMELT_HIP_DRIVER(cuMemsetD32((CUdeviceptr)(to), __VA_ARGS__))
#define hipMemsetD32Async(to, ...) \
  __SMELT_HIP_DRIVER(cuMemsetD32Async((CUdeviceptr)(to), __VA_ARGS__))
