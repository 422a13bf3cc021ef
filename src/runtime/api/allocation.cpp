// Allocating memory, and asking about it.
#include <algorithm>

#include "runtime/api/entry.h"
#include "runtime/core/pools.h"
#include "runtime/core/properties.h"

using namespace smelt::runtime;

namespace {

uint64_t product(uint64_t left, uint64_t right) {
  uint64_t result = 0;
  require(!__builtin_mul_overflow(left, right, &result), cudaErrorMemoryAllocation);
  return result;
}

void* allocateOnDevice(Context& context, uint64_t bytes) {
  context.captures().checkUnsafeCall();
  if (bytes == 0) return nullptr;
  try {
    return context.memory().allocateOnDevice(bytes);
  } catch (const Failure&) {
    context.finish();  // Queued copies may hold memory.
    context.part<Pools>().trimAll();
    return context.memory().allocateOnDevice(bytes);
  }
}

cudaPitchedPtr allocatePitched(Context& context, uint64_t width, uint64_t height, uint64_t depth) {
  require(width <= context.info().memoryBytes, cudaErrorMemoryAllocation);
  const uint64_t pitch = roundUp(width, Heap::alignment);
  void* pointer = allocateOnDevice(context, product(product(pitch, height), depth));
  return {pointer, pointer ? pitch : 0, width, height};
}

cudaError_t release(void* pointer, std::initializer_list<AllocationKind> kinds) {
  return releasing([&](Context& context) {
    if (!pointer) return;
    context.captures().checkUnsafeCall();
    context.finish();
    if (*kinds.begin() == AllocationKind::Device && context.part<Pools>().release(pointer)) {
      context.part<Pools>().trimToThresholds();
      return;
    }
    require(std::ranges::any_of(
        kinds, [&](AllocationKind kind) { return context.memory().release(pointer, kind); }));
  });
}

/// Null if kernels cannot reach the memory.
void* devicePointerOf(const Location& location, const DeviceInfo& info) {
  if (location.isUnified) return location.host;
  if (location.isInBuffer()) return reinterpret_cast<void*>(location.region.address());
  return location.kind && info.usesHostAddresses ? location.host : nullptr;
}

cudaMemoryType typeOf(const Location& location) {
  if (location.kind == AllocationKind::Managed) return cudaMemoryTypeManaged;
  return location.isOnDevice() ? cudaMemoryTypeDevice : cudaMemoryTypeHost;
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return withContext([&](Context& context) {
    output(pointer) = nullptr;
    *pointer = allocateOnDevice(context, bytes);
  });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return withContext([&](Context& context) {
    require(pointer != nullptr && pitch != nullptr);
    const cudaPitchedPtr rows = allocatePitched(context, width, height, 1);
    *pointer = rows.ptr;
    *pitch = rows.pitch;
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  return withContext([&](Context& context) {
    require(pointer != nullptr);
    *pointer = allocatePitched(context, extent.width, extent.height, extent.depth);
  });
}

cudaError_t cudaFree(void* pointer) {
  return release(pointer, {AllocationKind::Device, AllocationKind::Managed});
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return withContext([&](Context& context) {
    constexpr unsigned known =
        cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
    output(pointer) = nullptr;
    require((flags & ~known) == 0);
    context.captures().checkUnsafeCall();
    if (bytes > 0) *pointer = context.memory().allocatePinned(bytes, flags);
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault);
}

cudaError_t cudaFreeHost(void* pointer) { return release(pointer, {AllocationKind::Pinned}); }

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return withContext([&](Context& context) {
    constexpr unsigned known = cudaHostRegisterPortable | cudaHostRegisterMapped |
                               cudaHostRegisterIoMemory | cudaHostRegisterReadOnly;
    require((flags & ~known) == 0);
    context.captures().checkUnsafeCall();
    context.memory().registerHost(pointer, bytes, flags);
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return releasing([&](Context& context) {
    require(pointer != nullptr);
    context.captures().checkUnsafeCall();
    context.finish();
    if (context.memory().release(pointer, AllocationKind::Registered)) return;
    require(!context.memory().locate(pointer, Side::Host).kind);
    throw Failure(cudaErrorHostMemoryNotRegistered);
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  return withContext([&](Context& context) {
    const Location location = context.memory().locate(pointer, Side::Host);
    require(location.kind && typeOf(location) == cudaMemoryTypeHost);
    output(flags) = location.flags | cudaHostAllocMapped;
  });
}

cudaError_t cudaHostGetDevicePointer(void** devicePointer, void* hostPointer, unsigned flags) {
  return withContext([&](Context& context) {
    const Location location = context.memory().locate(hostPointer, Side::Host);
    require(flags == 0 && location.kind && !location.isOnDevice());
    output(devicePointer) = reinterpret_cast<void*>(
        context.memory().addressForKernels(reinterpret_cast<uint64_t>(hostPointer)));
  });
}

cudaError_t cudaMemGetInfo(size_t* freeBytes, size_t* totalBytes) {
  return withContext([&](Context& context) {
    if (freeBytes) *freeBytes = context.memory().freeBytes();
    if (totalBytes) *totalBytes = context.info().memoryBytes;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return withContext([&](Context& context) {
    const Location location = context.memory().locate(pointer, Side::Unknown);
    if (!location.kind) {
      output(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr,
                            location.host};
      return;
    }
    output(attributes) = {.type = typeOf(location),
                          .devicePointer = location.isOnDevice()
                                               ? const_cast<void*>(pointer)
                                               : devicePointerOf(location, context.info()),
                          .hostPointer = location.isOnDevice() ? nullptr : location.host};
  });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return withContext([&](Context& context) {
    output(pointer) = context.modules().variable(symbol).devicePointer;
  });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return withContext(
      [&](Context& context) { output(bytes) = context.modules().variable(symbol).bytes; });
}
