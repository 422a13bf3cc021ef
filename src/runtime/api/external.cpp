// Memory and semaphores that a program's own Vulkan device has exported.
#include <fcntl.h>

#include "runtime/api/entry.h"

using namespace smelt::runtime;

namespace {

struct ImportedMemory {
  std::unique_ptr<Buffer> buffer;
  uint64_t bytes;
};

struct ImportedSemaphore {
  std::unique_ptr<Semaphore> semaphore;
  bool isTimeline;
};

struct Imports {
  explicit Imports(Context&) {}

  HandleTable<cudaExternalMemory_t, ImportedMemory> memories;
  HandleTable<cudaExternalSemaphore_t, ImportedSemaphore> semaphores;
};

void checkHandle(const DeviceInfo& info, const std::string& kind, bool canImport, bool isFile,
                 int file) {
  if (!isFile) failLoudly(cudaErrorNotSupported, kind + " must come as a file descriptor");
  if (!canImport) {
    failLoudly(cudaErrorNotSupported,
               info.name + " cannot import " + kind +
                   "; that needs the Vulkan backend, and a driver with opaque file descriptors");
  }
  require(fcntl(file, F_GETFD) != -1);
}

[[noreturn]] void failAsRefused(const DeviceInfo& info, const std::string& kind) {
  failLoudly(cudaErrorOperatingSystem, info.name + " refused to import " + kind +
                                           ", which must come from the device with the same UUID");
}

void submit(Context& context, Stream& stream, const std::shared_ptr<ImportedSemaphore>& imported,
            Semaphore::Action action, uint64_t value) {
  // This ends the open batch. The program may wait for the work in it before it signals.
  if (action == Semaphore::Action::Wait) context.queue().isComplete(context.queue().last());
  const auto isSubmitted = std::make_shared<std::atomic<bool>>(false);
  const Ticket ticket = context.queue().enqueue(
      [=](Device&) {
        imported->semaphore->submit(action, value);
        *isSubmitted = true;
      },
      Start::Lazily);
  stream.include(ticket);
  // A host function holds it back. Vulkan must see a binary semaphore's signals and waits in turn,
  // and the program may submit the next as soon as this returns.
  if (!*isSubmitted && !imported->isTimeline) context.wait(ticket);
}

cudaError_t submitAll(const cudaExternalSemaphore_t* handles, const auto* states, unsigned count,
                      cudaStream_t streamHandle, Semaphore::Action action) {
  return withContext([&](Context& context) {
    const std::shared_ptr<Stream> stream = context.stream(streamHandle);
    require(count == 0 || (handles && states));
    std::vector<std::shared_ptr<ImportedSemaphore>> semaphores;
    for (cudaExternalSemaphore_t handle : std::span(handles, count)) {
      semaphores.push_back(context.part<Imports>().semaphores.find(handle));
    }
    for (unsigned index = 0; index < count; ++index) {
      submit(context, *stream, semaphores[index], action, states[index].params.fence.value);
    }
  });
}

}  // namespace

cudaError_t cudaImportExternalMemory(cudaExternalMemory_t* memory,
                                     const cudaExternalMemoryHandleDesc* description) {
  return withContext([&](Context& context) {
    const auto [type, handle, bytes, flags] = input(description);
    require(memory && bytes > 0 && (flags & ~cudaExternalMemoryDedicated) == 0);
    const DeviceInfo& info = context.info();
    checkHandle(info, "memory", info.importsMemory, type == cudaExternalMemoryHandleTypeOpaqueFd,
                handle.fd);
    std::unique_ptr<Buffer> buffer = context.device().importMemory(handle.fd, bytes, flags != 0);
    if (!buffer) failAsRefused(info, "memory");
    *memory = context.part<Imports>().memories.add(
        std::make_shared<ImportedMemory>(ImportedMemory{std::move(buffer), bytes}));
  });
}

cudaError_t cudaExternalMemoryGetMappedBuffer(void** pointer, cudaExternalMemory_t memory,
                                              const cudaExternalMemoryBufferDesc* range) {
  return withContext([&](Context& context) {
    const std::shared_ptr<ImportedMemory> imported = context.part<Imports>().memories.find(memory);
    const auto [offset, bytes, flags] = input(range);
    require(pointer && flags == 0 && bytes > 0 && offset < imported->bytes &&
            bytes <= imported->bytes - offset);
    const Block block(new Region{imported->buffer.get(), offset},
                      [imported](const Region* region) { delete region; });
    *pointer = context.memory().addImported(block, bytes);
  });
}

cudaError_t cudaDestroyExternalMemory(cudaExternalMemory_t memory) {
  return releasing([&](Context& context) { context.part<Imports>().memories.remove(memory); });
}

cudaError_t cudaImportExternalSemaphore(cudaExternalSemaphore_t* semaphore,
                                        const cudaExternalSemaphoreHandleDesc* description) {
  return withContext([&](Context& context) {
    const auto [type, handle, flags] = input(description);
    require(semaphore && flags == 0);
    const DeviceInfo& info = context.info();
    const bool isTimeline = type == cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd;
    const std::string kind = isTimeline ? "a timeline semaphore" : "a semaphore";
    checkHandle(info, kind,
                isTimeline ? info.importsTimelineSemaphores : info.importsBinarySemaphores,
                isTimeline || type == cudaExternalSemaphoreHandleTypeOpaqueFd, handle.fd);
    std::unique_ptr<Semaphore> imported = context.device().importSemaphore(handle.fd, isTimeline);
    if (!imported) failAsRefused(info, kind);
    *semaphore = context.part<Imports>().semaphores.add(
        std::make_shared<ImportedSemaphore>(ImportedSemaphore{std::move(imported), isTimeline}));
  });
}

cudaError_t cudaSignalExternalSemaphoresAsync(const cudaExternalSemaphore_t* semaphores,
                                              const cudaExternalSemaphoreSignalParams* states,
                                              unsigned count, cudaStream_t stream) {
  return submitAll(semaphores, states, count, stream, Semaphore::Action::Signal);
}

cudaError_t cudaWaitExternalSemaphoresAsync(const cudaExternalSemaphore_t* semaphores,
                                            const cudaExternalSemaphoreWaitParams* states,
                                            unsigned count, cudaStream_t stream) {
  return submitAll(semaphores, states, count, stream, Semaphore::Action::Wait);
}

cudaError_t cudaDestroyExternalSemaphore(cudaExternalSemaphore_t semaphore) {
  return releasing([&](Context& context) { context.part<Imports>().semaphores.remove(semaphore); });
}
