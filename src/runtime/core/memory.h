#pragma once

#include <driver_types.h>

#include <map>
#include <mutex>
#include <optional>

#include "runtime/core/heap.h"

namespace smelt::runtime {

enum class AllocationKind : uint8_t { Device, Variables, Pinned, Registered };

/// Memory that the program holds a pointer to.
struct Allocation {
  AllocationKind kind = AllocationKind::Device;
  uint64_t bytes = 0;
  unsigned flags = 0;
  Block block;  ///< Null for registered memory, which stays the program's own.
};

/// What a pointer leads to.
struct Location {
  std::optional<AllocationKind> kind;  ///< None for ordinary host memory.
  Region region;                       ///< Without a buffer if the device cannot reach the memory.
  std::byte* host = nullptr;           ///< Null if the host cannot.
  uint64_t bytesLeft = UINT64_MAX;     ///< To the end of the allocation.
  unsigned flags = 0;

  bool isInBuffer() const { return region.buffer != nullptr; }
  bool isOnDevice() const { return isInBuffer() && kind != AllocationKind::Pinned; }
};

/// Where the program says that a pointer leads.
enum class Side : uint8_t { Host, Device, Unknown };

/// A context's heaps, and the table of the program's allocations.
class Memory {
 public:
  Memory(Device& device, const DeviceInfo& info);

  Heap& deviceHeap() { return deviceHeap_; }
  Heap& hostHeap() { return hostHeap_; }
  Heap& exchangeHeap() { return exchangeHeap_; }

  void* allocateOnDevice(uint64_t bytes, AllocationKind kind = AllocationKind::Device);
  void* allocatePinned(uint64_t bytes, unsigned flags);
  void registerHost(void* pointer, uint64_t bytes, unsigned flags);
  /// False unless an allocation of that kind starts at `pointer`. The device must be done with it.
  bool release(const void* pointer, AllocationKind kind);

  Location locate(const void* pointer, Side side) const;
  /// The address through which kernels reach `address`, which is the same unless that is in pinned
  /// memory. Fails loudly for registered memory that they cannot reach.
  uint64_t addressForKernels(uint64_t address) const;
  uint64_t freeBytes() const;

 private:
  using Table = std::map<uint64_t, Allocation>;

  static std::optional<Location> find(const Table& table, uint64_t address);

  Device& device_;
  const DeviceInfo& info_;
  Heap deviceHeap_;
  Heap hostHeap_;
  Heap exchangeHeap_;
  mutable std::mutex mutex_;
  // Two tables, since a device address may equal an unrelated host address. Pinned memory is in
  // both.
  Table byDeviceAddress_;
  Table byHostAddress_;
};

}  // namespace smelt::runtime
