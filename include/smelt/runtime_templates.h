// The C++ overloads of the runtime API, which take typed pointers, variables and kernels.
#pragma once

#include "../cuda_runtime_api.h"
#include "../driver_functions.h"

#ifdef __cplusplus
// Programs include the runtime header inside extern "C", where templates are not allowed.
extern "C++" {

// Allocation

template <class T>
static inline cudaError_t cudaMalloc(T** pointer, size_t bytes) {
  return ::cudaMalloc((void**)pointer, bytes);
}

template <class T>
static inline cudaError_t cudaMallocPitch(T** pointer, size_t* pitch, size_t width, size_t height) {
  return ::cudaMallocPitch((void**)pointer, pitch, width, height);
}

template <class T>
static inline cudaError_t cudaHostAlloc(T** pointer, size_t bytes, unsigned int flags) {
  return ::cudaHostAlloc((void**)pointer, bytes, flags);
}

template <class T>
static inline cudaError_t cudaMallocHost(T** pointer, size_t bytes, unsigned int flags = 0) {
  return ::cudaHostAlloc((void**)pointer, bytes, flags);
}

template <class T>
static inline cudaError_t cudaHostGetDevicePointer(T** devicePointer, void* hostPointer,
                                                   unsigned int flags) {
  return ::cudaHostGetDevicePointer((void**)devicePointer, hostPointer, flags);
}

template <class T>
static inline cudaError_t cudaMallocAsync(T** pointer, size_t bytes, cudaStream_t stream) {
  return ::cudaMallocAsync((void**)pointer, bytes, stream);
}

template <class T>
static inline cudaError_t cudaMallocAsync(T** pointer, size_t bytes, cudaMemPool_t pool,
                                          cudaStream_t stream) {
  return ::cudaMallocFromPoolAsync((void**)pointer, bytes, pool, stream);
}

template <class T>
static inline cudaError_t cudaMallocFromPoolAsync(T** pointer, size_t bytes, cudaMemPool_t pool,
                                                  cudaStream_t stream) {
  return ::cudaMallocFromPoolAsync((void**)pointer, bytes, pool, stream);
}

// Events

static inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned int flags) {
  return ::cudaEventCreateWithFlags(event, flags);
}

// Symbols

template <class T>
static inline const void* __smeltSymbol(const T& symbol) {
  return (const void*)&symbol;
}

/// Until CUDA 5 a string could name a variable.
template <size_t Capacity>
static inline const void* __smeltSymbol(const char (&text)[Capacity]) {
  return ::__smeltSymbolNamed(text, Capacity);
}

template <class T>
static inline cudaError_t cudaGetSymbolAddress(void** pointer, const T& symbol) {
  return ::cudaGetSymbolAddress(pointer, __smeltSymbol(symbol));
}

template <class T>
static inline cudaError_t cudaGetSymbolSize(size_t* bytes, const T& symbol) {
  return ::cudaGetSymbolSize(bytes, __smeltSymbol(symbol));
}

template <class T>
static inline cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, size_t bytes,
                                             size_t offset = 0,
                                             cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return ::cudaMemcpyToSymbol(__smeltSymbol(symbol), from, bytes, offset, kind);
}

template <class T>
static inline cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from, size_t bytes,
                                                  size_t offset = 0,
                                                  cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                                  cudaStream_t stream = 0) {
  return ::cudaMemcpyToSymbolAsync(__smeltSymbol(symbol), from, bytes, offset, kind, stream);
}

template <class T>
static inline cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, size_t bytes,
                                               size_t offset = 0,
                                               cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return ::cudaMemcpyFromSymbol(to, __smeltSymbol(symbol), bytes, offset, kind);
}

template <class T>
static inline cudaError_t cudaMemcpyFromSymbolAsync(void* to, const T& symbol, size_t bytes,
                                                    size_t offset = 0,
                                                    cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                                    cudaStream_t stream = 0) {
  return ::cudaMemcpyFromSymbolAsync(to, __smeltSymbol(symbol), bytes, offset, kind, stream);
}

// Kernels

template <class T>
static inline cudaError_t cudaLaunchKernel(T* kernel, dim3 grid, dim3 block, void** arguments,
                                           size_t sharedBytes = 0, cudaStream_t stream = 0) {
  return ::cudaLaunchKernel((const void*)kernel, grid, block, arguments, sharedBytes, stream);
}

template <class T>
static inline cudaError_t cudaLaunchCooperativeKernel(T* kernel, dim3 grid, dim3 block,
                                                      void** arguments, size_t sharedBytes = 0,
                                                      cudaStream_t stream = 0) {
  return ::cudaLaunchCooperativeKernel((const void*)kernel, grid, block, arguments, sharedBytes,
                                       stream);
}

#if __cplusplus >= 201103L
/// Its parameters have the kernel's types, so that calling it converts the arguments.
template <class... Parameters>
static inline cudaError_t __smeltLaunchEx(const cudaLaunchConfig_t* config, const void* kernel,
                                          Parameters... arguments) {
  void* pointers[] = {(void*)__builtin_addressof(arguments)..., nullptr};
  return ::cudaLaunchKernelExC(config, kernel, pointers);
}

template <class... Parameters, class... Arguments>
static inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config,
                                             void (*kernel)(Parameters...),
                                             Arguments&&... arguments) {
  cudaError_t (*const launch)(const cudaLaunchConfig_t*, const void*, Parameters...) =
      __smeltLaunchEx<Parameters...>;
  return launch(config, (const void*)kernel, static_cast<Arguments&&>(arguments)...);
}
#endif

template <class T>
static inline cudaError_t cudaGetKernel(cudaKernel_t* handle, T* kernel) {
  return ::cudaGetKernel(handle, (const void*)kernel);
}

template <class T>
static inline cudaError_t cudaFuncGetName(const char** name, T* kernel) {
  return ::cudaFuncGetName(name, (const void*)kernel);
}

template <class T>
static inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, T* kernel) {
  return ::cudaFuncGetAttributes(attributes, (const void*)kernel);
}

template <class T>
static inline cudaError_t cudaFuncSetAttribute(T* kernel, cudaFuncAttribute attribute, int value) {
  return ::cudaFuncSetAttribute((const void*)kernel, attribute, value);
}

template <class T>
static inline cudaError_t cudaFuncSetCacheConfig(T* kernel, cudaFuncCache config) {
  return ::cudaFuncSetCacheConfig((const void*)kernel, config);
}

template <class T>
static inline cudaError_t cudaFuncSetSharedMemConfig(T* kernel, cudaSharedMemConfig config) {
  return ::cudaFuncSetSharedMemConfig((const void*)kernel, config);
}

// Occupancy

template <class T>
static inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, T kernel,
                                                                        int blockSize,
                                                                        size_t sharedBytes) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, blockSize,
                                                         sharedBytes);
}

template <class T>
static inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, T kernel, int blockSize, size_t sharedBytes, unsigned int flags) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void*)kernel,
                                                                  blockSize, sharedBytes, flags);
}

template <class T>
static inline cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* sharedBytes, T* kernel,
                                                                    int blocks, int blockSize) {
  return ::cudaOccupancyAvailableDynamicSMemPerBlock(sharedBytes, (const void*)kernel, blocks,
                                                     blockSize);
}

template <class T>
static inline cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, T* kernel,
                                                         const cudaLaunchConfig_t* config) {
  return ::cudaOccupancyMaxActiveClusters(clusters, (const void*)kernel, config);
}

template <class T>
static inline cudaError_t cudaOccupancyMaxPotentialClusterSize(int* size, T* kernel,
                                                               const cudaLaunchConfig_t* config) {
  return ::cudaOccupancyMaxPotentialClusterSize(size, (const void*)kernel, config);
}

/// Finds the largest block size that keeps the most threads resident, and the grid that then fills
/// the device. `sharedBytesFor` gives the dynamic shared memory that a block size needs.
template <class SharedBytesFor, class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
    int* minGridSize, int* blockSize, T kernel, SharedBytesFor sharedBytesFor,
    int blockSizeLimit = 0, unsigned int flags = 0) {
  if (!minGridSize || !blockSize) return cudaErrorInvalidValue;
  int device = 0;
  int multiprocessors = 0;
  cudaFuncAttributes attributes;
  cudaError_t status = ::cudaFuncGetAttributes(&attributes, (const void*)kernel);
  if (status == cudaSuccess) status = ::cudaGetDevice(&device);
  if (status == cudaSuccess) {
    status = ::cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
  }
  if (status != cudaSuccess) return status;

  int size = attributes.maxThreadsPerBlock;
  if (blockSizeLimit > 0 && blockSizeLimit < size) size = blockSizeLimit;
  int bestBlocks = 0;
  int bestSize = 0;
  for (; size > 0; size = (size - 1) / 32 * 32) {
    int blocks = 0;
    status = ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        &blocks, (const void*)kernel, size, (size_t)sharedBytesFor(size), flags);
    if (status != cudaSuccess) return status;
    if (blocks * size > bestBlocks * bestSize) {
      bestBlocks = blocks;
      bestSize = size;
    }
  }
  *minGridSize = bestBlocks * multiprocessors;
  *blockSize = bestSize;
  return cudaSuccess;
}

template <class SharedBytesFor, class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(
    int* minGridSize, int* blockSize, T kernel, SharedBytesFor sharedBytesFor,
    int blockSizeLimit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
      minGridSize, blockSize, kernel, sharedBytesFor, blockSizeLimit, cudaOccupancyDefault);
}

struct __SmeltFixedSharedBytes {
  size_t bytes;
  size_t operator()(int) const { return bytes; }
};

template <class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int* minGridSize,
                                                                      int* blockSize, T kernel,
                                                                      size_t sharedBytes = 0,
                                                                      int blockSizeLimit = 0,
                                                                      unsigned int flags = 0) {
  __SmeltFixedSharedBytes fixed = {sharedBytes};
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(minGridSize, blockSize, kernel,
                                                                 fixed, blockSizeLimit, flags);
}

template <class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int* minGridSize, int* blockSize,
                                                             T kernel, size_t sharedBytes = 0,
                                                             int blockSizeLimit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeWithFlags(minGridSize, blockSize, kernel, sharedBytes,
                                                     blockSizeLimit, cudaOccupancyDefault);
}
}
#endif
