// The calls that Clang's host code makes, and that no program spells out.
#pragma once

#include <cuda_runtime_api.h>

#include "image/launch_abi.h"

extern "C" {

__SMELT_API void** __cudaRegisterFatBinary(const smelt::image::ModuleRecord* record);
__SMELT_API void __cudaRegisterFatBinaryEnd(void** module);
__SMELT_API void __cudaUnregisterFatBinary(void** module);
__SMELT_API int __cudaRegisterFunction(void** module, const void* stub, const char* name,
                                       const char*, int, void*, void*, void*, void*, int*);
__SMELT_API void __cudaRegisterVar(void** module, const void* shadow, const char* name, const char*,
                                   int isExtern, size_t, int, int);
/// Host code reaches the variable through `*address`, and device code through the variable `name`.
__SMELT_API void __cudaRegisterManagedVar(void** module, void** address, const void* initial,
                                          const char* name, size_t bytes, unsigned alignment);
__SMELT_API cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes,
                                                   cudaStream_t* stream);
}
