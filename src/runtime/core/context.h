#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <typeindex>

#include "runtime/core/device_log.h"
#include "runtime/core/graphs/captures.h"
#include "runtime/core/kernel_memory.h"
#include "runtime/core/memory.h"
#include "runtime/core/modules.h"
#include "runtime/core/queue.h"
#include "runtime/core/streams.h"
#include "runtime/core/textures/references.h"
#include "runtime/core/workspace.h"

namespace smelt::runtime {

/// Settings that a program may store and read back, and that change nothing on our devices.
struct Preferences {
  std::atomic<unsigned> flags = cudaDeviceMapHost;
  std::atomic<cudaFuncCache> cache = cudaFuncCachePreferNone;
  std::atomic<size_t> stackBytes = kibibyte;
  std::atomic<size_t> mallocHeapBytes = 8 * mebibyte;
  std::atomic<size_t> pendingLaunches = 2048;
  std::atomic<size_t> syncDepth = 2;
  std::atomic<size_t> fetchGranularity = 64;
  std::atomic<size_t> persistingCacheBytes = 0;
};

/// An open device, with everything that cudaDeviceReset destroys. Any thread may use it.
class Context {
 public:
  explicit Context(const Adapter& adapter, Statistics* statistics = nullptr,
                   Trace* trace = nullptr);
  ~Context();

  const DeviceInfo& info() const { return info_; }
  Device& device() { return *device_; }
  Memory& memory() { return memory_; }
  Queue& queue() { return queue_; }
  DeviceLog& log() { return log_; }
  Workspace& workspace() { return workspace_; }
  Modules& modules() { return modules_; }
  KernelMemory& kernelMemory() { return kernelMemory_; }
  TextureReferences& textureReferences() { return textureReferences_; }
  NamedPaces& namedPaces() { return namedPaces_; }
  Captures& captures() { return captures_; }
  Preferences& preferences() { return preferences_; }
  /// Null unless they are wanted.
  Statistics* statistics() { return statistics_; }
  Trace* trace() { return trace_; }

  /// State that few programs need, made from this context on first use and destroyed with it.
  template <class Part>
  Part& part() {
    const std::scoped_lock lock(partsMutex_);
    std::shared_ptr<void>& part = parts_[typeid(Part)];
    if (!part) part = std::make_shared<Part>(*this);
    return *static_cast<Part*>(part.get());
  }

  // These also print what kernels have logged, and throw if one has failed.
  void wait(Ticket ticket);
  bool isComplete(Ticket ticket);
  void finish();

  cudaStream_t createStream(unsigned flags);
  void destroyStream(cudaStream_t handle);
  /// For a call that runs work in the stream or waits for it, and so must fail during a capture.
  std::shared_ptr<Stream> stream(cudaStream_t handle);
  /// For a call that a capture does not concern.
  std::shared_ptr<Stream> anyStream(cudaStream_t handle) const;
  /// `function` is told whether the device has failed.
  void runOnHost(Stream& stream, std::function<void(cudaError_t)> function);

  HandleTable<cudaEvent_t, Event>& events() { return events_; }
  void record(Event& event, Stream& stream);
  /// None until both are complete.
  std::optional<float> millisecondsBetween(const Event& start, const Event& end);

 private:
  void drainAfter(const std::function<void()>& waiting);

  // Each member may hold memory of those above it.
  const DeviceInfo& info_;
  Statistics* const statistics_;
  Trace* const trace_;
  const std::unique_ptr<Device> device_;
  Memory memory_;
  Queue queue_;
  DeviceLog log_;
  Workspace workspace_;
  Modules modules_;
  KernelMemory kernelMemory_{*this};
  TextureReferences textureReferences_{*this};
  NamedPaces namedPaces_{info_};
  const std::shared_ptr<Stream> defaultStream_;
  HandleTable<cudaStream_t, Stream> streams_;
  std::atomic<uint32_t> streamsCreated_ = 0;
  HandleTable<cudaEvent_t, Event> events_;
  Captures captures_;
  Preferences preferences_;
  std::recursive_mutex partsMutex_;
  std::map<std::type_index, std::shared_ptr<void>> parts_;
};

}  // namespace smelt::runtime
