#include "runtime/core/kernel_memory.h"

#include <algorithm>

#include "runtime/core/context.h"

namespace smelt::runtime {

KernelMemory::Access KernelMemory::prepare(const image::Kernel& kernel) {
  const std::scoped_lock lock(mutex_);
  const uint64_t version = context_.memory().unified().version();
  const bool needsHeap = kernel.usesHeap && !heap_;
  if (needsHeap) createHeap();
  if (needsHeap || version != version_) upload(map(), stageMap(), sizeof(image::MemoryMap));
  version_ = version;
  return {map()->address(), version != 0};
}

bool KernelMemory::hasHeap() {
  const std::scoped_lock lock(mutex_);
  return heap_ != nullptr;
}

void KernelMemory::relocate(std::span<const std::byte> pages, uint64_t offset, uint64_t bytes,
                            const std::function<void(Device&)>& copy) {
  const std::scoped_lock lock(mutex_);
  context_.memory().unified().setOffset(pages, offset);
  context_.queue().enqueue(
      [copy, to = map(), from = stageMap()](Device& device) {
        copy(device);
        device.copy(*to, *from, {sizeof(image::MemoryMap)});
      },
      Start::IfIdle, {.bytes = bytes});
}

const Block& KernelMemory::map() {
  if (!map_) map_ = context_.memory().deviceHeap().allocate(sizeof(image::MemoryMap));
  return map_;
}

void KernelMemory::createHeap() {
  constexpr uint64_t mostUnits = uint64_t{1} << 31;
  const uint64_t units =
      roundUp(std::clamp<uint64_t>(context_.preferences().mallocHeapBytes / image::heapUnitBytes, 1,
                                   mostUnits),
              image::heapUnitsAlignment);
  const uint64_t zeroed = sizeof(image::HeapHeader) + units / 8;
  const Block heap = context_.memory().deviceHeap().allocate(zeroed + units * image::heapUnitBytes);
  context_.queue().enqueue([heap, zeroed](Device& device) { device.fill(*heap, 0, {zeroed}); },
                           Start::Lazily, {.bytes = zeroed});
  const Block header = context_.memory().hostHeap().allocate(sizeof(image::HeapHeader));
  new (header->host()) image::HeapHeader{.units = static_cast<uint32_t>(units)};
  upload(heap, header, sizeof(image::HeapHeader));
  heap_ = heap;
}

Block KernelMemory::stageMap() {
  Block staged = context_.memory().hostHeap().allocate(sizeof(image::MemoryMap));
  auto* map = new (staged->host()) image::MemoryMap{.heap = heap_ ? heap_->address() : 0};
  context_.memory().unified().copyOffsetsTo(*map);
  return staged;
}

void KernelMemory::upload(const Block& to, const Block& from, uint64_t bytes) {
  context_.queue().enqueue([to, from, bytes](Device& device) { device.copy(*to, *from, {bytes}); },
                           Start::Lazily);
}

}  // namespace smelt::runtime
