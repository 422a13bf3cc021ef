// HIP's module API: the driver API's, with the runtime API's type of error.
#pragma once

#include "../../cuda.h"
#include "names.h"

typedef CUmodule hipModule_t;

#define HIP_LAUNCH_PARAM_BUFFER_POINTER CU_LAUNCH_PARAM_BUFFER_POINTER
#define HIP_LAUNCH_PARAM_BUFFER_SIZE CU_LAUNCH_PARAM_BUFFER_SIZE
#define HIP_LAUNCH_PARAM_END CU_LAUNCH_PARAM_END

#define hipModuleLoad(...) ((hipError_t)cuModuleLoad(__VA_ARGS__))
#define hipModuleLoadData(...) ((hipError_t)cuModuleLoadData(__VA_ARGS__))
#define hipModuleUnload(...) ((hipError_t)cuModuleUnload(__VA_ARGS__))
#define hipModuleGetFunction(...) ((hipError_t)cuModuleGetFunction(__VA_ARGS__))
#define hipModuleGetGlobal(pointer, ...) \
  ((hipError_t)cuModuleGetGlobal((CUdeviceptr*)(pointer), __VA_ARGS__))
#define hipModuleLaunchKernel(...) ((hipError_t)cuLaunchKernel(__VA_ARGS__))
