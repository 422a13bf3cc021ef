#pragma once

#include <mutex>

#include "runtime/core/heap.h"

namespace smelt::runtime {

class Context;

/// The image::MemoryMap in device memory, and the heap of device malloc.
class KernelMemory {
 public:
  struct Access {
    uint64_t map = 0;  ///< For LaunchHeader::memoryMap.
    bool translatesAddresses = false;
  };

  explicit KernelMemory(Context& context) : context_(context) {}

  /// Brings the map up to date for a kernel that is about to be launched.
  Access prepare(const image::Kernel& kernel);
  /// From then on its size is fixed.
  bool hasHeap();
  /// UnifiedMemory::setOffset for memory that moves. `copy` moves its `bytes`, and no kernel runs
  /// between that and the change.
  void relocate(std::span<const std::byte> pages, uint64_t offset, uint64_t bytes,
                const std::function<void(Device&)>& copy);

 private:
  const Block& map();
  void createHeap();
  Block stageMap();
  /// Queues a copy of the first `bytes` of `from` to the start of `to`.
  void upload(const Block& to, const Block& from, uint64_t bytes);

  Context& context_;
  std::mutex mutex_;
  Block map_;
  Block heap_;
  uint64_t version_ = 0;
};

}  // namespace smelt::runtime
