// The host's side of memory that has one pointer for host and device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace smelt::runtime {

using HostPages = std::shared_ptr<std::span<std::byte>>;

/// At least `bytes` of zeroed pages, alone in their granules of the unified range and far from
/// their edges, so that a pointer that strays from its array still translates. They lie elsewhere
/// if the range has no room, and are null if the system has none.
HostPages mapUnifiedPages(uint64_t bytes);

/// The same, but addresses alone, which the host cannot touch.
HostPages reserveUnifiedPages(uint64_t bytes);

bool isInUnifiedRange(uint64_t address);

/// An index of image::MemoryMap::offsets, for an address in the range.
uint64_t granuleOf(uint64_t address);

}  // namespace smelt::runtime
