// The driver API. It works on the same device, memory, streams and events as the runtime API.
#pragma once

#define __cuda_cuda_h__  // Programs test for this.
#ifndef CUDA_VERSION
#define CUDA_VERSION 12020
#endif
#define CUDAAPI
#define CUDA_CB

#include "smelt/driver/types.h"

#define __SMELT_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

// Driver API: devices and contexts

__SMELT_API CUresult cuInit(unsigned int flags);
__SMELT_API CUresult cuDriverGetVersion(int* version);
__SMELT_API CUresult cuGetErrorName(CUresult error, const char** name);
__SMELT_API CUresult cuGetErrorString(CUresult error, const char** description);
__SMELT_API CUresult cuDeviceGet(CUdevice* device, int ordinal);
__SMELT_API CUresult cuDeviceGetCount(int* count);
__SMELT_API CUresult cuDeviceGetName(char* name, int length, CUdevice device);
__SMELT_API CUresult cuDeviceGetPCIBusId(char* text, int length, CUdevice device);
__SMELT_API CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device);
__SMELT_API CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute,
                                          CUdevice device);
__SMELT_API CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device);
__SMELT_API CUresult cuDeviceCanAccessPeer(int* canAccess, CUdevice device, CUdevice peer);
__SMELT_API CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device);
__SMELT_API CUresult cuDevicePrimaryCtxRelease(CUdevice device);
__SMELT_API CUresult cuDevicePrimaryCtxReset(CUdevice device);
__SMELT_API CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned int flags);
__SMELT_API CUresult cuCtxCreate(CUcontext* context, unsigned int flags, CUdevice device);
__SMELT_API CUresult cuCtxCreate_v4(CUcontext* context, CUctxCreateParams* parameters,
                                    unsigned int flags, CUdevice device);
__SMELT_API CUresult cuCtxDestroy(CUcontext context);
__SMELT_API CUresult cuCtxPushCurrent(CUcontext context);
__SMELT_API CUresult cuCtxPopCurrent(CUcontext* context);
__SMELT_API CUresult cuCtxSetCurrent(CUcontext context);
__SMELT_API CUresult cuCtxGetCurrent(CUcontext* context);
__SMELT_API CUresult cuCtxGetDevice(CUdevice* device);
__SMELT_API CUresult cuCtxSynchronize(void);
__SMELT_API CUresult cuCtxGetLimit(size_t* value, CUlimit limit);
__SMELT_API CUresult cuCtxSetLimit(CUlimit limit, size_t value);
__SMELT_API CUresult cuCtxSetCacheConfig(CUfunc_cache config);
__SMELT_API CUresult cuCtxGetStreamPriorityRange(int* least, int* greatest);
__SMELT_API CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned int flags);

// Driver API: memory

__SMELT_API CUresult cuMemGetInfo(size_t* freeBytes, size_t* totalBytes);
__SMELT_API CUresult cuMemAlloc(CUdeviceptr* pointer, size_t bytes);
__SMELT_API CUresult cuMemAllocPitch(CUdeviceptr* pointer, size_t* pitch, size_t width,
                                     size_t height, unsigned int elementBytes);
__SMELT_API CUresult cuMemAllocManaged(CUdeviceptr* pointer, size_t bytes, unsigned int flags);
__SMELT_API CUresult cuMemAllocAsync(CUdeviceptr* pointer, size_t bytes, CUstream stream);
__SMELT_API CUresult cuMemFree(CUdeviceptr pointer);
__SMELT_API CUresult cuMemFreeAsync(CUdeviceptr pointer, CUstream stream);
__SMELT_API CUresult cuMemAllocHost(void** pointer, size_t bytes);
__SMELT_API CUresult cuMemHostAlloc(void** pointer, size_t bytes, unsigned int flags);
__SMELT_API CUresult cuMemFreeHost(void* pointer);
__SMELT_API CUresult cuMemHostGetDevicePointer(CUdeviceptr* devicePointer, void* hostPointer,
                                               unsigned int flags);
__SMELT_API CUresult cuMemHostRegister(void* pointer, size_t bytes, unsigned int flags);
__SMELT_API CUresult cuMemHostUnregister(void* pointer);
__SMELT_API CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes);
__SMELT_API CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes);
__SMELT_API CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes);
__SMELT_API CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes);
__SMELT_API CUresult cuMemcpy2D(const CUDA_MEMCPY2D* copy);
__SMELT_API CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream);
__SMELT_API CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes,
                                       CUstream stream);
__SMELT_API CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream stream);
__SMELT_API CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes,
                                       CUstream stream);
__SMELT_API CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream);
__SMELT_API CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count);
__SMELT_API CUresult cuMemsetD16(CUdeviceptr to, unsigned short value, size_t count);
__SMELT_API CUresult cuMemsetD32(CUdeviceptr to, unsigned int value, size_t count);
__SMELT_API CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count,
                                     CUstream stream);
__SMELT_API CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count,
                                      CUstream stream);
__SMELT_API CUresult cuMemsetD32Async(CUdeviceptr to, unsigned int value, size_t count,
                                      CUstream stream);

// Driver API: virtual memory

__SMELT_API CUresult cuMemGetAllocationGranularity(size_t* bytes,
                                                   const CUmemAllocationProp* properties,
                                                   CUmemAllocationGranularity_flags option);
__SMELT_API CUresult cuMemAddressReserve(CUdeviceptr* pointer, size_t bytes, size_t alignment,
                                         CUdeviceptr hint, unsigned long long flags);
__SMELT_API CUresult cuMemAddressFree(CUdeviceptr pointer, size_t bytes);
__SMELT_API CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t bytes,
                                 const CUmemAllocationProp* properties, unsigned long long flags);
__SMELT_API CUresult cuMemRelease(CUmemGenericAllocationHandle handle);
__SMELT_API CUresult cuMemMap(CUdeviceptr pointer, size_t bytes, size_t offset,
                              CUmemGenericAllocationHandle handle, unsigned long long flags);
__SMELT_API CUresult cuMemUnmap(CUdeviceptr pointer, size_t bytes);
__SMELT_API CUresult cuMemSetAccess(CUdeviceptr pointer, size_t bytes,
                                    const CUmemAccessDesc* descriptions, size_t count);
__SMELT_API CUresult cuMemGetAccess(unsigned long long* flags, const CUmemLocation* location,
                                    CUdeviceptr pointer);
__SMELT_API CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle* handle,
                                                 void* pointer);
__SMELT_API CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp* properties,
                                                            CUmemGenericAllocationHandle handle);

// Driver API: streams and events

__SMELT_API CUresult cuStreamCreate(CUstream* stream, unsigned int flags);
__SMELT_API CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned int flags, int priority);
__SMELT_API CUresult cuStreamDestroy(CUstream stream);
__SMELT_API CUresult cuStreamQuery(CUstream stream);
__SMELT_API CUresult cuStreamSynchronize(CUstream stream);
__SMELT_API CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned int flags);
__SMELT_API CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* userData);
__SMELT_API CUresult cuEventCreate(CUevent* event, unsigned int flags);
__SMELT_API CUresult cuEventDestroy(CUevent event);
__SMELT_API CUresult cuEventRecord(CUevent event, CUstream stream);
__SMELT_API CUresult cuEventQuery(CUevent event);
__SMELT_API CUresult cuEventSynchronize(CUevent event);
__SMELT_API CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end);

// Driver API: modules and launches

/// These take what NVRTC and `smeltcc -ptx`, `-cubin` or `-fatbin` write.
__SMELT_API CUresult cuModuleLoad(CUmodule* module, const char* path);
__SMELT_API CUresult cuModuleLoadData(CUmodule* module, const void* image);
__SMELT_API CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned int count,
                                        CUjit_option* options, void** values);
__SMELT_API CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image);
__SMELT_API CUresult cuModuleUnload(CUmodule module);
__SMELT_API CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name);
__SMELT_API CUresult cuModuleGetGlobal(CUdeviceptr* pointer, size_t* bytes, CUmodule module,
                                       const char* name);
__SMELT_API CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute,
                                        CUfunction function);
__SMELT_API CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute,
                                        int value);
__SMELT_API CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config);
__SMELT_API CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function,
                                                                 int blockSize, size_t sharedBytes);
__SMELT_API CUresult cuOccupancyMaxPotentialBlockSize(int* gridSize, int* blockSize,
                                                      CUfunction function,
                                                      CUoccupancyB2DSize sharedBytesFor,
                                                      size_t sharedBytes, int blockSizeLimit);
__SMELT_API CUresult cuLaunchKernel(CUfunction function, unsigned int gridX, unsigned int gridY,
                                    unsigned int gridZ, unsigned int blockX, unsigned int blockY,
                                    unsigned int blockZ, unsigned int sharedBytes, CUstream stream,
                                    void** arguments, void** extra);
__SMELT_API CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned int gridX,
                                               unsigned int gridY, unsigned int gridZ,
                                               unsigned int blockX, unsigned int blockY,
                                               unsigned int blockZ, unsigned int sharedBytes,
                                               CUstream stream, void** arguments);

// Driver API: linking

__SMELT_API CUresult cuLinkCreate(unsigned int count, CUjit_option* options, void** values,
                                  CUlinkState* link);
__SMELT_API CUresult cuLinkAddData(CUlinkState link, CUjitInputType type, void* data, size_t bytes,
                                   const char* name, unsigned int count, CUjit_option* options,
                                   void** values);
__SMELT_API CUresult cuLinkAddFile(CUlinkState link, CUjitInputType type, const char* path,
                                   unsigned int count, CUjit_option* options, void** values);
/// The module belongs to the link.
__SMELT_API CUresult cuLinkComplete(CUlinkState link, void** module, size_t* bytes);
__SMELT_API CUresult cuLinkDestroy(CUlinkState link);

// Driver API: the retired way to launch

__SMELT_API CUresult cuFuncSetBlockShape(CUfunction function, int x, int y, int z);
__SMELT_API CUresult cuFuncSetSharedSize(CUfunction function, unsigned int bytes);
__SMELT_API CUresult cuParamSetSize(CUfunction function, unsigned int bytes);
__SMELT_API CUresult cuParamSetv(CUfunction function, int offset, void* value, unsigned int bytes);
__SMELT_API CUresult cuParamSeti(CUfunction function, int offset, unsigned int value);
__SMELT_API CUresult cuParamSetf(CUfunction function, int offset, float value);
__SMELT_API CUresult cuLaunch(CUfunction function);
__SMELT_API CUresult cuLaunchGrid(CUfunction function, int width, int height);
__SMELT_API CUresult cuLaunchGridAsync(CUfunction function, int width, int height, CUstream stream);

// Declared, but not supported

__SMELT_API CUresult cuMemExportToShareableHandle(void* shareable,
                                                  CUmemGenericAllocationHandle handle,
                                                  CUmemAllocationHandleType type,
                                                  unsigned long long flags);
__SMELT_API CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle* handle,
                                                    void* shareable,
                                                    CUmemAllocationHandleType type);

#ifdef __cplusplus
}

/// CUDA 13's form.
extern "C++" inline CUresult cuCtxCreate(CUcontext* context, CUctxCreateParams* parameters,
                                         unsigned int flags, CUdevice device) {
  return cuCtxCreate_v4(context, parameters, flags, device);
}
#endif
