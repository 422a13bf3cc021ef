#include "runtime/backend/backend.h"
#include "runtime/backend/cpu/adapter.h"
#include "runtime/backend/metal/adapter.h"
#include "runtime/backend/vulkan/adapter.h"
#include "runtime/support/failure.h"

namespace smelt::runtime {

std::unique_ptr<Buffer> Device::importMemory(int, uint64_t, bool) { return nullptr; }

std::unique_ptr<Semaphore> Device::importSemaphore(int, bool) { return nullptr; }

void Device::encode(const NativeCommand&) { throw Failure(cudaErrorNotSupported); }

void Adapter::startCapture(const std::string&) const {
  failLoudly(cudaErrorInitializationError,
             "SMELT_CAPTURE needs the Metal backend, but " + info.name + " is run by " + backend);
}

std::span<const Backend> backends() {
  static constexpr Backend all[] = {
      {"metal", metal::findAdapters},
      {"vulkan", vulkan::findAdapters},
      {"cpu", cpu::findAdapters},
  };
  return all;
}

}  // namespace smelt::runtime
