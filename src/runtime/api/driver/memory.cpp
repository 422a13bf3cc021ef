// The driver API's memory, which is the runtime API's with integers for pointers.
#include "runtime/api/driver/contexts.h"

using namespace smelt::runtime;
using namespace smelt::runtime::driver;

namespace {

char* at(CUdeviceptr address) { return reinterpret_cast<char*>(address); }

/// `get` is given a place for the pointer.
CUresult asAddress(CUdeviceptr* address, const auto& get) {
  return enterDriver([&] {
    require(address != nullptr);
    void* pointer = nullptr;
    const cudaError_t status = get(&pointer);
    if (status == cudaSuccess) *address = reinterpret_cast<CUdeviceptr>(pointer);
    return status;
  });
}

/// For memory that belongs to the context.
CUresult allocate(CUdeviceptr* address, size_t bytes, const auto& get) {
  if (bytes == 0) return CUDA_ERROR_INVALID_VALUE;
  const CUresult status = asAddress(address, get);
  if (status == CUDA_SUCCESS) own(at(*address), [kept = *address] { cuMemFree(kept); });
  return status;
}

/// Without a stream, it waits as cudaMemcpy2D does.
CUresult copyRows(const CUDA_MEMCPY2D* copy, std::optional<CUstream> stream) {
  return enterDriver([&] {
    const CUDA_MEMCPY2D& c = input(copy);
    require(c.srcMemoryType != CU_MEMORYTYPE_ARRAY && c.dstMemoryType != CU_MEMORYTYPE_ARRAY);
    const bool fromHost = c.srcMemoryType == CU_MEMORYTYPE_HOST;
    const bool toHost = c.dstMemoryType == CU_MEMORYTYPE_HOST;
    const size_t fromPitch = c.srcPitch != 0 ? c.srcPitch : c.WidthInBytes;
    const size_t toPitch = c.dstPitch != 0 ? c.dstPitch : c.WidthInBytes;
    const char* from = (fromHost ? static_cast<const char*>(c.srcHost) : at(c.srcDevice)) +
                       c.srcY * fromPitch + c.srcXInBytes;
    char* to = (toHost ? static_cast<char*>(c.dstHost) : at(c.dstDevice)) + c.dstY * toPitch +
               c.dstXInBytes;
    const bool infers =
        c.srcMemoryType == CU_MEMORYTYPE_UNIFIED || c.dstMemoryType == CU_MEMORYTYPE_UNIFIED;
    const auto kind = infers ? cudaMemcpyDefault
                             : static_cast<cudaMemcpyKind>((fromHost ? 0 : 2) + (toHost ? 0 : 1));
    return stream ? cudaMemcpy2DAsync(to, toPitch, from, fromPitch, c.WidthInBytes, c.Height, kind,
                                      *stream)
                  : cudaMemcpy2D(to, toPitch, from, fromPitch, c.WidthInBytes, c.Height, kind);
  });
}

/// Fills with bytes: at once if they are all alike, and otherwise one column of them at a time.
template <class Value>
CUresult fill(CUdeviceptr to, Value value, size_t count, CUstream stream) {
  constexpr size_t bytes = sizeof value;
  if (to % bytes != 0 || count > SIZE_MAX / bytes) return CUDA_ERROR_INVALID_VALUE;
  if (value == static_cast<Value>(0x01010101U * (value & 0xff)))
    return forward(cudaMemsetAsync, at(to), value, count * bytes, stream);
  CUresult status = CUDA_SUCCESS;
  for (size_t i = 0; i < bytes && status == CUDA_SUCCESS; ++i)
    status = forward(cudaMemset2DAsync, at(to + i), bytes, value >> 8 * i, 1, count, stream);
  return status;
}

/// As cudaMemset, which waits only for memory that the host can see.
template <class Value>
CUresult fillNow(CUdeviceptr to, Value value, size_t count) {
  if (count == 0) return CUDA_SUCCESS;
  const CUresult status = fill(to, value, count, nullptr);
  return status != CUDA_SUCCESS ? status : forward(cudaMemset, at(to), value, 1);
}

}  // namespace

CUresult cuMemGetInfo(size_t* freeBytes, size_t* totalBytes) {
  return forward(cudaMemGetInfo, freeBytes, totalBytes);
}

CUresult cuMemAlloc(CUdeviceptr* pointer, size_t bytes) {
  return allocate(pointer, bytes, [&](void** place) { return cudaMalloc(place, bytes); });
}

CUresult cuMemAllocPitch(CUdeviceptr* pointer, size_t* pitch, size_t width, size_t height,
                         unsigned int elementBytes) {
  return allocate(pointer, std::min(width, height),
                  [&](void** place) { return cudaMallocPitch(place, pitch, width, height); });
}

CUresult cuMemAllocManaged(CUdeviceptr* pointer, size_t bytes, unsigned int flags) {
  return allocate(pointer, bytes,
                  [&](void** place) { return cudaMallocManaged(place, bytes, flags); });
}

CUresult cuMemAllocAsync(CUdeviceptr* pointer, size_t bytes, CUstream stream) {
  return asAddress(pointer, [&](void** place) { return cudaMallocAsync(place, bytes, stream); });
}

CUresult cuMemFree(CUdeviceptr pointer) {
  disown(at(pointer));
  return forward(cudaFree, at(pointer));
}

CUresult cuMemFreeAsync(CUdeviceptr pointer, CUstream stream) {
  disown(at(pointer));
  return forward(cudaFreeAsync, at(pointer), stream);
}

CUresult cuMemAllocHost(void** pointer, size_t bytes) { return cuMemHostAlloc(pointer, bytes, 0); }
CUresult cuMemHostAlloc(void** pointer, size_t bytes, unsigned int flags) {
  return forward(cudaHostAlloc, pointer, bytes, flags);
}
CUresult cuMemFreeHost(void* pointer) { return forward(cudaFreeHost, pointer); }

CUresult cuMemHostGetDevicePointer(CUdeviceptr* devicePointer, void* hostPointer,
                                   unsigned int flags) {
  return asAddress(devicePointer, [&](void** place) {
    return cudaHostGetDevicePointer(place, hostPointer, flags);
  });
}

CUresult cuMemHostRegister(void* pointer, size_t bytes, unsigned int flags) {
  return forward(cudaHostRegister, pointer, bytes, flags);
}
CUresult cuMemHostUnregister(void* pointer) { return forward(cudaHostUnregister, pointer); }

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return forward(cudaMemcpy, at(to), at(from), bytes, cudaMemcpyDefault);
}
CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
  return forward(cudaMemcpy, at(to), from, bytes, cudaMemcpyHostToDevice);
}
CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
  return forward(cudaMemcpy, to, at(from), bytes, cudaMemcpyDeviceToHost);
}
CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return forward(cudaMemcpy, at(to), at(from), bytes, cudaMemcpyDeviceToDevice);
}
CUresult cuMemcpy2D(const CUDA_MEMCPY2D* copy) { return copyRows(copy, std::nullopt); }

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return forward(cudaMemcpyAsync, at(to), at(from), bytes, cudaMemcpyDefault, stream);
}
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
  return forward(cudaMemcpyAsync, at(to), from, bytes, cudaMemcpyHostToDevice, stream);
}
CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return forward(cudaMemcpyAsync, to, at(from), bytes, cudaMemcpyDeviceToHost, stream);
}
CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return forward(cudaMemcpyAsync, at(to), at(from), bytes, cudaMemcpyDeviceToDevice, stream);
}
CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream) {
  return copyRows(copy, stream);
}

CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count) {
  return fillNow(to, value, count);
}
CUresult cuMemsetD16(CUdeviceptr to, unsigned short value, size_t count) {
  return fillNow(to, value, count);
}
CUresult cuMemsetD32(CUdeviceptr to, unsigned int value, size_t count) {
  return fillNow(to, value, count);
}
CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
  return fill(to, value, count, stream);
}
CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream stream) {
  return fill(to, value, count, stream);
}
CUresult cuMemsetD32Async(CUdeviceptr to, unsigned int value, size_t count, CUstream stream) {
  return fill(to, value, count, stream);
}
