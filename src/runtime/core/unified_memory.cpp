#include "runtime/core/unified_memory.h"

#include <algorithm>

#include "runtime/support/arithmetic.h"
#include "runtime/support/failure.h"
#include "runtime/support/platform.h"

namespace smelt::runtime {
namespace {

void requireAddresses(bool areUsable) {
  if (areUsable) return;
  failLoudly(cudaErrorMemoryAllocation,
             "the addresses for managed, pinned and virtual memory are taken or used up");
}

}  // namespace

UnifiedMemory::UnifiedMemory(Device& device, const DeviceInfo& info)
    : device_(device),
      info_(info),
      heap_([this](uint64_t bytes) { return wrap(mapUnifiedPages(bytes)); }, 8 * mebibyte) {}

Block UnifiedMemory::allocate(uint64_t bytes) {
  // A system that overcommits would grant more, and kill the program when it is touched.
  const uint64_t physical = platform::physicalMemoryBytes();
  require(bytes <= physical - std::min(physical, heap_.usedBytes()), cudaErrorMemoryAllocation);
  return heap_.allocate(bytes);
}

Block UnifiedMemory::adopt(const HostPages& pages) {
  std::unique_ptr<Buffer> buffer = wrap(pages);
  if (!buffer) failLoudly(cudaErrorMemoryAllocation, "no room for the __managed__ variables");
  return blockIn(std::move(buffer), 0);
}

void UnifiedMemory::setOffset(std::span<const std::byte> pages, uint64_t offset) {
  const auto host = reinterpret_cast<uint64_t>(pages.data());
  requireAddresses(isInUnifiedRange(host));
  const std::scoped_lock lock(mutex_);
  offsets_.resize(image::unifiedGranules);
  for (uint64_t each = granuleOf(host); each <= granuleOf(host + pages.size()); ++each)
    offsets_[each] = offset;
  ++version_;
}

void UnifiedMemory::copyOffsetsTo(image::MemoryMap& map) const {
  const std::scoped_lock lock(mutex_);
  std::ranges::copy(offsets_, map.offsets);
}

uint64_t UnifiedMemory::translate(uint64_t address) const {
  if (version_ == 0 || !isInUnifiedRange(address)) return address;
  const std::scoped_lock lock(mutex_);
  return address + offsets_[granuleOf(address)];
}

std::unique_ptr<Buffer> UnifiedMemory::wrap(const HostPages& pages) {
  if (!isSupported()) {
    failLoudly(cudaErrorNotSupported,
               info_.name + " cannot use the host's pages, so it has no managed memory");
  }
  std::unique_ptr<Buffer> buffer = pages ? device_.wrap(*pages, pages) : nullptr;
  if (!buffer) return nullptr;
  const auto host = reinterpret_cast<uint64_t>(buffer->host);
  if (buffer->address == host) return buffer;
  requireAddresses(!isInUnifiedRange(buffer->address));
  setOffset(*pages, buffer->address - host);
  return buffer;
}

}  // namespace smelt::runtime
