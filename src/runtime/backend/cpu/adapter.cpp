#include "runtime/backend/cpu/adapter.h"

#include "runtime/backend/cpu/device.h"
#include "runtime/support/arithmetic.h"
#include "runtime/support/platform.h"
#include "runtime/support/settings.h"

namespace smelt::runtime::cpu {
namespace {

constexpr uint32_t maxThreads = 1024;

struct CpuAdapter final : Adapter {
  CpuAdapter() {
    info.name = platform::processorName();
    info.isIntegrated = true;
    info.usesHostAddresses = true;
    info.wrapAlignment = 1;
    info.memoryBytes = platform::physicalMemoryBytes();
    info.multiprocessors =
        numberSetting("SMELT_CPU_THREADS", 1, maxThreads).value_or(platform::usableCores());
    info.format = image::CodeFormat::Cpu;
    // Whatever describes a GPU is the compiler's to provide here.
    info.features = ~(image::X86V2 | image::X86V3 | image::X86V4) | platform::processorFeatures();
    info.maxSharedBytes = mebibyte;
    info.maxBlocksPerDispatch = {UINT32_MAX, UINT32_MAX, UINT32_MAX};
    info.maxBatchesInFlight = 1024;
  }

  std::unique_ptr<Device> open() const override { return openDevice(info.multiprocessors); }
};

}  // namespace

Adapters findAdapters() {
  Adapters adapters;
  adapters.push_back(std::make_unique<CpuAdapter>());
  return adapters;
}

}  // namespace smelt::runtime::cpu
