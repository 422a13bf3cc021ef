#pragma once

#include <ranges>

#include "runtime/api/driver/backing.h"

namespace smelt::runtime::driver {

/// Of every size and address that virtual memory management takes, as on NVIDIA's GPUs.
inline constexpr uint64_t mappingGranularity = 2 * mebibyte;

/// A range of addresses, and what is mapped to it. One thread at a time may use it.
class Reservation {
 public:
  struct Mapping {
    std::shared_ptr<PhysicalMemory> memory;
    CUmemAccess_flags access = CU_MEM_ACCESS_FLAGS_PROT_NONE;
  };

  Reservation(Context& context, uint64_t bytes, uint64_t alignment);

  uint64_t start() const { return reinterpret_cast<uint64_t>(range_.data()); }
  uint64_t bytes() const { return range_.size(); }
  bool isEmpty() const { return mappings_.empty(); }

  // Each address must lie in the reservation.
  const Mapping& mappingAt(uint64_t address) const;
  void map(uint64_t address, const std::shared_ptr<PhysicalMemory>& memory);
  /// These two take whole mappings, with no gap between them.
  void unmap(uint64_t address, uint64_t bytes);
  void setAccess(uint64_t address, uint64_t bytes, CUmemAccess_flags access);

 private:
  using Mappings = std::map<uint64_t, Mapping>;  ///< By offset.

  static uint64_t endOf(const Mappings::value_type& entry) {
    return entry.first + entry.second.memory->bytes;
  }

  std::ranges::subrange<Mappings::iterator> filling(uint64_t address, uint64_t bytes);
  /// Runs `action`, and then tells the rest of the runtime what can be reached.
  void change(const std::function<void()>& action);

  Context& context_;
  HostPages pages_;
  std::span<std::byte> range_;
  std::unique_ptr<Backing> backing_;
  Mappings mappings_;
};

}  // namespace smelt::runtime::driver
