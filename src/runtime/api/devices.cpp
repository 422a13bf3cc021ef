// Devices, their properties and their settings.
#include <smelt/devices.h>

#include <cstdio>

#include "runtime/api/entry.h"
#include "runtime/core/device_choice.h"
#include "runtime/core/pools.h"
#include "runtime/core/properties.h"

using namespace smelt::runtime;

namespace {

const DeviceInfo& infoOf(int device) {
  const DeviceInfo& info = chosenAdapter().info;
  requireDevice(device);
  return info;
}

std::atomic<size_t>& storedLimit(Preferences& preferences, cudaLimit limit) {
  switch (limit) {
    case cudaLimitStackSize:
      return preferences.stackBytes;
    case cudaLimitMallocHeapSize:
      return preferences.mallocHeapBytes;
    case cudaLimitDevRuntimeSyncDepth:
      return preferences.syncDepth;
    case cudaLimitDevRuntimePendingLaunchCount:
      return preferences.pendingLaunches;
    case cudaLimitMaxL2FetchGranularity:
      return preferences.fetchGranularity;
    case cudaLimitPersistingL2CacheSize:
      return preferences.persistingCacheBytes;
    default:
      throw Failure(cudaErrorInvalidValue);
  }
}

std::vector<SmeltDevice> listDevices() {
  const Adapter* chosen = nullptr;
  enter([&] { chosen = &chosenAdapter(); });
  std::vector<SmeltDevice> devices;
  for (const Backend& backend : backends()) {
    enter([&] {
      for (const auto& adapter : adaptersOf(backend)) {
        const DeviceInfo& info = adapter->info;
        devices.push_back({.backend = backend.name,
                           .name = info.name.c_str(),
                           .problem = info.problem.empty() ? nullptr : info.problem.c_str(),
                           .memoryBytes = info.memoryBytes,
                           .isSoftware = info.isSoftware,
                           .isDefault = adapter.get() == chosen});
      }
    });
  }
  return devices;
}

}  // namespace

const SmeltDevice* smeltGetDevice(int index) {
  static const std::vector<SmeltDevice> devices = listDevices();
  return static_cast<size_t>(index) < devices.size() ? &devices[index] : nullptr;
}

cudaError_t cudaGetDeviceCount(int* count) {
  return enter([&] {
    output(count) = 0;
    chosenAdapter();
    *count = 1;
  });
}

cudaError_t cudaGetDevice(int* device) {
  return enter([&] {
    chosenAdapter();
    output(device) = 0;
  });
}

cudaError_t cudaSetDevice(int device) {
  return enter([&] {
    infoOf(device);
    if (!existingContext()) currentContext();
  });
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
  if (flags > cudaInitDeviceFlagsAreValid) return lastError() = cudaErrorInvalidValue;
  const cudaError_t status = cudaSetDevice(device);
  return status == cudaSuccess && flags != 0 ? cudaSetDeviceFlags(deviceFlags) : status;
}

cudaError_t cudaSetValidDevices(int* devices, int count) {
  return enter([&] {
    require(count == 0 || (count > 0 && devices != nullptr));
    for (const int device : std::span(devices, count)) infoOf(device);
  });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  const cudaError_t status = enter([&] { require(wanted != nullptr); });
  return status != cudaSuccess ? status : cudaGetDevice(device);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return enter([&] { output(properties) = describe(infoOf(device)); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return enter([&] { output(value) = attributeOf(describe(infoOf(device)), attribute); });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device) {
  return enter([&] {
    const auto [domain, bus, slot] = infoOf(device).pciAddress;
    require(text != nullptr && length > 0);
    require(std::snprintf(text, length, "%04X:%02X:%02X.0", domain, bus, slot) < length);
  });
}

cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text) {
  return enter([&] {
    require(text != nullptr);
    const std::optional<std::array<int, 3>> address = parsePciAddress(text);
    require(address.has_value());
    require(address == infoOf(0).pciAddress, cudaErrorInvalidDevice);
    output(device) = 0;
  });
}

cudaError_t cudaDeviceSynchronize() {
  return releasing([](Context& context) {
    context.captures().checkDeviceWait();
    context.wait(context.queue().last());
    context.part<Pools>().trimToThresholds();
  });
}

cudaError_t cudaDeviceReset() {
  return enter([] {
    chosenAdapter();
    resetContext();
    lastError() = cudaSuccess;
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return withContext([&](Context& context) { output(flags) = context.preferences().flags; });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return withContext([&](Context& context) {
    const unsigned schedule = flags & cudaDeviceScheduleMask;
    require((flags & ~cudaDeviceMask) == 0 && (schedule & (schedule - 1)) == 0);
    context.preferences().flags = flags | cudaDeviceMapHost;
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return withContext([&](Context& context) {
    output(value) = limit == cudaLimitPrintfFifoSize
                        ? context.log().capacity()
                        : storedLimit(context.preferences(), limit).load();
  });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return withContext([&](Context& context) {
    if (limit == cudaLimitPrintfFifoSize) {
      context.log().setCapacity(value);
    } else {
      require(limit != cudaLimitMallocHeapSize || !context.kernelMemory().hasHeap());
      storedLimit(context.preferences(), limit) = value;
    }
  });
}

cudaError_t cudaCtxResetPersistingL2Cache() {
  return withContext([](Context&) {});
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) {
  return withContext([&](Context& context) { output(config) = context.preferences().cache; });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  return withContext([&](Context& context) {
    require(static_cast<unsigned>(config) <= cudaFuncCachePreferEqual);
    context.preferences().cache = config;
  });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
  return withContext([&](Context&) { output(config) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
  return withContext(
      [&](Context&) { require(static_cast<unsigned>(config) <= cudaSharedMemBankSizeEightByte); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return withContext([&](Context&) {
    if (least) *least = 0;
    if (greatest) *greatest = 0;
  });
}

cudaError_t cudaDeviceCanAccessPeer(int* canAccess, int device, int peer) {
  return enter([&] {
    infoOf(device);
    infoOf(peer);
    output(canAccess) = 0;
  });
}

// The only device is not its own peer.

cudaError_t cudaDeviceGetP2PAttribute(int*, cudaDeviceP2PAttr, int, int) {
  return lastError() = cudaErrorInvalidDevice;
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned) {
  return withContext([&](Context&) {
    requireDevice(peer);
    throw Failure(cudaErrorPeerAccessUnsupported);
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return withContext([&](Context&) {
    requireDevice(peer);
    throw Failure(cudaErrorPeerAccessNotEnabled);
  });
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }

cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit) {
  return cudaDeviceGetLimit(value, limit);
}

cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) {
  return cudaDeviceSetLimit(limit, value);
}

cudaError_t cudaThreadGetCacheConfig(cudaFuncCache* config) {
  return cudaDeviceGetCacheConfig(config);
}

cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config) {
  return cudaDeviceSetCacheConfig(config);
}
