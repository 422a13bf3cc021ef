// The memory behind reserved addresses.
#pragma once

#include <cuda.h>

#include "runtime/core/context.h"

namespace smelt::runtime::driver {

/// What cuMemCreate makes. It takes no memory until it is first mapped.
struct PhysicalMemory {
  CUmemGenericAllocationHandle handle = 0;
  uint64_t bytes = 0;
  CUmemAllocationProp properties{};
  uint32_t mappings = 0;
  Block contents;  ///< Where the next mapping finds them; null if there are none to keep.
};

/// Offsets in a reservation.
struct Extent {
  uint64_t start = 0;
  uint64_t end = 0;

  uint64_t bytes() const { return end - start; }
};

/// Neighbouring mappings must be neighbours for kernels too, which add offsets to one pointer.
/// So all of a reservation's lie in one buffer.
class Backing {
 public:
  virtual ~Backing() = default;

  /// `others` runs from the first of the other mappings to the end of the last. Changes nothing
  /// if it fails.
  virtual void attach(uint64_t offset, PhysicalMemory& memory, Extent others) = 0;
  /// The device must be done with it.
  virtual void detach(uint64_t offset, const std::shared_ptr<PhysicalMemory>& memory,
                      bool isLast) = 0;
  /// Valid until the next change.
  virtual Region regionAt(uint64_t offset) const = 0;
};

/// For the addresses of `range`, which must stay reserved for as long as it lives.
std::unique_ptr<Backing> makeBacking(Context& context, std::span<std::byte> range);

}  // namespace smelt::runtime::driver
