#include "runtime/backend/metal/adapter.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "runtime/backend/metal/device.h"
#include "runtime/backend/metal/slabs.h"
#include "runtime/support/failure.h"
#include "runtime/support/settings.h"

namespace smelt::runtime::metal {
namespace {

/// Metal does not report a GPU's cores, so this is the fewest that a chip of its kind has.
uint32_t coresOf(const std::string& name) {
  if (!name.starts_with("Apple M")) return 4;
  if (name.ends_with("Ultra")) return 48;
  if (name.ends_with("Max")) return 24;
  return name.ends_with("Pro") ? 14 : 7;
}

/// supportsFamily: is no guide, since a virtual machine's GPU denies families whose work it does.
std::string problemOf(const std::string& name) {
  // This setting came with MSL 3.2, in macOS 15.
  const Owned options([MTLCompileOptions new]);
  if (![options.get() respondsToSelector:@selector(setMathMode:)]) {
    return "the Metal backend needs macOS 15 or later";
  }
  return name.starts_with("Apple") ? "" : "the Metal backend needs an Apple GPU";
}

DeviceInfo describe(id<MTLDevice> device) {
  DeviceInfo info;
  info.name = fromNative([device name]);
  info.problem = problemOf(info.name);
  const uint64_t registryId = [device registryID];
  std::memcpy(info.uuid.data(), &registryId, sizeof registryId);
  info.isIntegrated = [device hasUnifiedMemory];
  // macOS 26 has been seen to panic when more than the recommended size is resident.
  info.wrapAlignment = pageBytes;
  info.memoryBytes = [device recommendedMaxWorkingSetSize] / 100 * 95;
  info.multiprocessors = coresOf(info.name);

  info.format = image::CodeFormat::Msl;
  info.maxThreadsPerBlock = std::min<NSUInteger>([device maxThreadsPerThreadgroup].width, 1024);
  info.maxSharedBytes = [device maxThreadgroupMemoryLength];
  // Metal numbers the threads of each axis in 32 bits.
  info.maxBlocksPerDispatch = {UINT32_MAX / info.maxThreadsPerBlock, 65535, 65535};

  info.maxCommandsPerBatch = 48;
  info.maxBatchesInFlight = 32;
  info.pollTime = std::chrono::microseconds(500);
  info.batchTimeLimit = appleBatchTimeLimit;
  if (const auto milliseconds = numberSetting("SMELT_METAL_BATCH_MS", 0, 60'000)) {
    info.batchTimeLimit = std::chrono::milliseconds(*milliseconds);
  }
  return info;
}

class MetalAdapter final : public Adapter {
 public:
  explicit MetalAdapter(id<MTLDevice> device) : device_(retained(device)) {
    info = describe(device);
  }

  std::unique_ptr<Device> open() const override { return openDevice(device_.get(), info); }
  void* native() const override { return device_.get(); }

  void startCapture(const std::string& path) const override {
    const Pool pool;
    const std::string refusal = "cannot capture to " + path + ": ";
    MTLCaptureManager* manager = [MTLCaptureManager sharedCaptureManager];
    if (![manager supportsDestination:MTLCaptureDestinationGPUTraceDocument]) {
      failLoudly(cudaErrorInitializationError,
                 refusal + "Metal offers no capture; start the program with MTL_CAPTURE_ENABLED=1");
    }
    const Owned descriptor([MTLCaptureDescriptor new]);
    [descriptor.get() setCaptureObject:device_.get()];
    [descriptor.get() setDestination:MTLCaptureDestinationGPUTraceDocument];
    [descriptor.get() setOutputURL:[NSURL fileURLWithPath:toNative(path)]];
    NSError* error = nil;
    if (![manager startCaptureWithDescriptor:descriptor.get() error:&error]) {
      failLoudly(cudaErrorInitializationError, refusal + messageOf(error));
    }
  }

  void stopCapture() const override {
    const Pool pool;
    [[MTLCaptureManager sharedCaptureManager] stopCapture];
  }

 private:
  const Owned<id<MTLDevice>> device_;
};

}  // namespace

Adapters findAdapters() {
  const Pool pool;
  // Metal reads this when it makes its first device.
  if (!capturePath().empty()) setenv("MTL_CAPTURE_ENABLED", "1", 1);
  // MTLCreateSystemDefaultDevice may find nothing in a program that does not link CoreGraphics.
  const Owned devices(MTLCopyAllDevices());
  Adapters adapters;
  for (NSUInteger index = 0; index < [devices.get() count]; ++index) {
    adapters.push_back(std::make_unique<MetalAdapter>([devices.get() objectAtIndex:index]));
  }
  std::ranges::sort(adapters, {}, [](const auto& adapter) {
    return std::pair(!adapter->info.problem.empty(), adapter->info.uuid);
  });
  return adapters;
}

}  // namespace smelt::runtime::metal
