#pragma once

#include <driver_types.h>

#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>

#include "runtime/core/heap.h"
#include "runtime/core/unified_memory.h"

namespace smelt::runtime {

namespace checker {
class Allocations;
}  // namespace checker

/// Virtual memory is on the device, at addresses that the program has reserved.
enum class AllocationKind : uint8_t { Device, Variables, Managed, Pinned, Registered, Virtual };

constexpr bool isInHostPages(AllocationKind kind) {
  return kind == AllocationKind::Managed || kind == AllocationKind::Pinned ||
         kind == AllocationKind::Registered;
}

/// Memory that the program holds a pointer to.
struct Allocation {
  AllocationKind kind = AllocationKind::Device;
  uint64_t bytes = 0;
  unsigned flags = 0;
  Block block;             ///< Null for registered memory that the device has refused.
  bool isUnified = false;  ///< Kernels take the host's pointer to it.
  uint32_t repeats = 0;    ///< How many more times the same imported memory has been handed out.
};

/// What a pointer leads to.
struct Location {
  std::optional<AllocationKind> kind;  ///< None for ordinary host memory.
  Region region;                       ///< Without a buffer if the device cannot reach the memory.
  std::byte* host = nullptr;           ///< Null if the host cannot.
  uint64_t bytesLeft = UINT64_MAX;     ///< To the end of the allocation.
  unsigned flags = 0;
  bool isUnified = false;
  Block keptInPlace;  ///< Virtual memory does not move while this is held.

  bool isInBuffer() const { return region.buffer != nullptr; }
  bool isOnDevice() const { return isInBuffer() && (!kind || !isInHostPages(*kind)); }
};

/// Where the program says that a pointer leads.
enum class Side : uint8_t { Host, Device, Unknown };

/// A context's heaps, and the table of the program's allocations.
class Memory {
 public:
  using Table = std::map<uint64_t, Allocation>;

  Memory(Device& device, const DeviceInfo& info);

  Heap& deviceHeap() { return deviceHeap_; }
  Heap& hostHeap() { return hostHeap_; }
  Heap& exchangeHeap() { return exchangeHeap_; }
  UnifiedMemory& unified() { return unified_; }
  /// Null unless the checker is on.
  checker::Allocations* checked() { return checked_.get(); }

  void* allocateOnDevice(uint64_t bytes, AllocationKind kind = AllocationKind::Device);
  void* allocatePinned(uint64_t bytes, unsigned flags);
  void* allocateManaged(uint64_t bytes);
  /// Hands out memory of no heap, which the program frees like that of allocateOnDevice.
  void* addImported(const Block& block, uint64_t bytes);
  /// Takes in the __managed__ variables that the program has announced since the last call.
  void adoptManagedVariables();
  void registerHost(void* pointer, uint64_t bytes, unsigned flags);
  /// False unless an allocation of that kind starts at `pointer`. The device must be done with it.
  bool release(const void* pointer, AllocationKind kind);
  /// Replaces the virtual allocations in `range` by the result of `change`, during which no other
  /// thread has a Location there. One call at a time.
  void remap(std::span<const std::byte> range, const std::function<Table()>& change);

  Location locate(const void* pointer, Side side) const;
  /// The address through which kernels reach `address`, which is the same unless that is host
  /// memory with a second address. Fails loudly for registered memory that they cannot reach.
  uint64_t addressForKernels(uint64_t address) const;
  uint64_t freeBytes() const;

 private:
  static std::optional<Location> find(const Table& table, uint64_t address);

  void* addHostMemory(void* pointer, const Allocation& allocation);
  Block wrapRegistered(uint64_t start, uint64_t bytes);

  Device& device_;
  const DeviceInfo& info_;
  Heap deviceHeap_;
  Heap hostHeap_;
  Heap exchangeHeap_;
  UnifiedMemory unified_;
  std::shared_ptr<checker::Allocations> checked_;
  mutable std::mutex mutex_;
  // Two tables, since a device address may equal an unrelated host address. Host memory with a
  // second address is in both.
  Table byDeviceAddress_;
  Table byHostAddress_;
  std::span<const std::byte> remapping_;
  mutable std::condition_variable remapped_;
  /// By the pages that they lie in, which cannot be freed.
  std::map<HostPages, Block> managedVariables_;
  size_t adoptedVariables_ = 0;
};

}  // namespace smelt::runtime
