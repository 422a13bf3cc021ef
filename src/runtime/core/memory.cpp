#include "runtime/core/memory.h"

#include <algorithm>
#include <thread>

#include "runtime/checker/allocations.h"
#include "runtime/checker/checker.h"
#include "runtime/core/managed_variables.h"
#include "runtime/support/arithmetic.h"
#include "runtime/support/failure.h"
#include "runtime/support/platform.h"

namespace smelt::runtime {
namespace {

uint64_t addressOf(const void* pointer) { return reinterpret_cast<uint64_t>(pointer); }

bool hasSecondAddress(const Allocation& inHostPages) {
  return inHostPages.block && !inHostPages.isUnified;
}

Block allocateIn(auto& heap, uint64_t bytes, bool isChecked) {
  return isChecked ? checker::Allocations::allocateApart(heap, bytes) : heap.allocate(bytes);
}

[[noreturn]] void failAsAmbiguous() {
  failLoudly(cudaErrorInvalidValue,
             "an address is valid on both host and device, so its side cannot be inferred");
}

}  // namespace

Memory::Memory(Device& device, const DeviceInfo& info)
    : device_(device),
      info_(info),
      deviceHeap_(device, MemoryKind::Device, 64 * mebibyte),
      hostHeap_(device, MemoryKind::Host, 8 * mebibyte),
      exchangeHeap_(device, MemoryKind::Exchange, mebibyte),
      unified_(device, info) {
  if (checker::isOn()) checked_ = std::make_shared<checker::Allocations>(*this);
  if (unified_.isSupported()) adoptManagedVariables();
}

void* Memory::allocateOnDevice(uint64_t bytes, AllocationKind kind) {
  // A system that overcommits would grant more, and kill the program when it is touched.
  require(bytes <= info_.memoryBytes - std::min(info_.memoryBytes, deviceHeap_.usedBytes()),
          cudaErrorMemoryAllocation);
  const Block block = allocateIn(deviceHeap_, bytes, checked_ != nullptr);
  const std::scoped_lock lock(mutex_);
  byDeviceAddress_[block->address()] = {.kind = kind, .bytes = bytes, .block = block};
  if (checked_) checked_->add(block->address(), bytes, kind);
  return reinterpret_cast<void*>(block->address());
}

void* Memory::allocatePinned(uint64_t bytes, unsigned flags) {
  require(bytes <= platform::physicalMemoryBytes(), cudaErrorMemoryAllocation);
  const bool isUnified = unified_.isSupported();
  const Block block =
      isUnified ? allocateIn(unified_, bytes, checked_ != nullptr) : hostHeap_.allocate(bytes);
  const std::scoped_lock lock(mutex_);
  return addHostMemory(block->host(), {AllocationKind::Pinned, bytes, flags, block, isUnified});
}

void* Memory::allocateManaged(uint64_t bytes) {
  require(bytes <= platform::physicalMemoryBytes(), cudaErrorMemoryAllocation);
  const Block block = allocateIn(unified_, bytes, checked_ != nullptr);
  const std::scoped_lock lock(mutex_);
  return addHostMemory(block->host(), {AllocationKind::Managed, bytes, 0, block, true});
}

void* Memory::addImported(const Block& block, uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, isNew] =
      byDeviceAddress_.try_emplace(block->address(), Allocation{.bytes = bytes, .block = block});
  entry->second.bytes = std::max(entry->second.bytes, bytes);
  if (!isNew) ++entry->second.repeats;
  return reinterpret_cast<void*>(block->address());
}

void Memory::adoptManagedVariables() {
  const std::scoped_lock lock(mutex_);
  for (const auto& [pages, bytes] : ManagedVariables::instance().since(adoptedVariables_)) {
    Block& whole = managedVariables_[pages];
    if (!whole) whole = unified_.adopt(pages);
    const auto block = std::make_shared<Region>(whole->advanced(bytes.data() - pages->data()));
    addHostMemory(bytes.data(), {AllocationKind::Managed, bytes.size(), 0, block, true});
    ++adoptedVariables_;
  }
}

void Memory::registerHost(void* pointer, uint64_t bytes, unsigned flags) {
  const uint64_t start = addressOf(pointer);
  require(pointer != nullptr && bytes > 0 &&
          bytes <= INT64_MAX - std::min<uint64_t>(start, INT64_MAX));
  const std::scoped_lock lock(mutex_);
  const std::optional<Location> earlier = find(byHostAddress_, start);
  require(!earlier || earlier->kind == AllocationKind::Registered);
  require(
      !earlier && byHostAddress_.lower_bound(start) == byHostAddress_.lower_bound(start + bytes),
      cudaErrorHostMemoryAlreadyRegistered);
  addHostMemory(pointer, {AllocationKind::Registered, bytes, flags, wrapRegistered(start, bytes)});
}

bool Memory::release(const void* pointer, AllocationKind kind) {
  const std::scoped_lock lock(mutex_);
  Table& table = isInHostPages(kind) ? byHostAddress_ : byDeviceAddress_;
  const auto entry = table.find(addressOf(pointer));
  if (entry == table.end() || entry->second.kind != kind) return false;
  Allocation& allocation = entry->second;
  if (allocation.repeats > 0) {
    --allocation.repeats;
    return true;
  }
  const auto holdsIt = [&](const auto& pages) {
    return pages.second && pages.second->buffer == allocation.block->buffer;
  };
  if (kind == AllocationKind::Managed && std::ranges::any_of(managedVariables_, holdsIt))
    return false;
  if (isInHostPages(kind) && hasSecondAddress(allocation))
    byDeviceAddress_.erase(allocation.block->address());
  if (checked_) checked_->remove(addressOf(pointer), allocation);
  table.erase(entry);
  return true;
}

void Memory::remap(std::span<const std::byte> range, const std::function<Table()>& change) {
  const auto first = [&] { return byDeviceAddress_.lower_bound(addressOf(range.data())); };
  const auto end = [&] {
    return byDeviceAddress_.lower_bound(addressOf(range.data()) + range.size());
  };
  const auto isInUse = [](const auto& entry) { return entry.second.block.use_count() > 1; };
  std::unique_lock lock(mutex_);
  // Not yet withheld: a thread that has located one end of a copy must get the other.
  while (std::any_of(first(), end(), isInUse)) {
    lock.unlock();
    std::this_thread::yield();
    lock.lock();
  }
  remapping_ = range;
  lock.unlock();
  const auto resume = [&] {
    lock.lock();
    remapping_ = {};
    remapped_.notify_all();
  };
  Table allocations;
  try {
    allocations = change();
  } catch (...) {
    resume();
    throw;
  }
  resume();
  byDeviceAddress_.erase(first(), end());
  byDeviceAddress_.merge(allocations);
}

void* Memory::addHostMemory(void* pointer, const Allocation& allocation) {
  byHostAddress_[addressOf(pointer)] = allocation;
  if (checked_) checked_->add(addressOf(pointer), allocation.bytes, allocation.kind);
  if (hasSecondAddress(allocation)) byDeviceAddress_[allocation.block->address()] = allocation;
  return pointer;
}

Block Memory::wrapRegistered(uint64_t start, uint64_t bytes) {
  const uint64_t page = info_.wrapAlignment;
  if (page == 0) return nullptr;
  const uint64_t offset = start % page;
  std::unique_ptr<Buffer> buffer = device_.wrap(
      {reinterpret_cast<std::byte*>(start - offset), roundUp(offset + bytes, page)}, nullptr);
  return buffer ? blockIn(std::move(buffer), offset) : nullptr;
}

Location Memory::locate(const void* pointer, Side side) const {
  std::unique_lock lock(mutex_);
  remapped_.wait(
      lock, [&] { return addressOf(pointer) - addressOf(remapping_.data()) >= remapping_.size(); });
  const std::optional<Location> onDevice = find(byDeviceAddress_, addressOf(pointer));
  if (onDevice) {
    if (side == Side::Device || info_.usesHostAddresses || !platform::isMapped(pointer)) {
      return *onDevice;
    }
    if (side == Side::Unknown) failAsAmbiguous();
  }
  const Location ordinary{.host = reinterpret_cast<std::byte*>(addressOf(pointer))};
  return find(byHostAddress_, addressOf(pointer)).value_or(ordinary);
}

uint64_t Memory::addressForKernels(uint64_t address) const {
  if (info_.usesHostAddresses) return address;
  const std::scoped_lock lock(mutex_);
  std::optional<Location> location = find(byHostAddress_, address);
  if (!location) {
    // The end of an array must move with its start.
    location = find(byHostAddress_, address - 1);
    if (!location || !location->isInBuffer()) return address;
    ++location->region.offset;
  }
  if (location->isUnified) return address;
  if (find(byDeviceAddress_, address)) {
    if (location->isInBuffer() && location->region.address() != address) failAsAmbiguous();
    return address;
  }
  if (!location->isInBuffer()) {
    failLoudly(cudaErrorNotSupported, "kernels on " + info_.name +
                                          " cannot use this registered memory; use cudaHostAlloc");
  }
  return location->region.address();
}

uint64_t Memory::freeBytes() const {
  const uint64_t unused = info_.memoryBytes - std::min(info_.memoryBytes, deviceHeap_.usedBytes());
  const std::optional<uint64_t> available = device_.availableBytes();
  return available ? std::min(unused, *available + deviceHeap_.spareBytes()) : unused;
}

std::optional<Location> Memory::find(const Table& table, uint64_t address) {
  auto entry = table.upper_bound(address);
  if (entry == table.begin()) return std::nullopt;
  const auto& [start, allocation] = *--entry;
  const uint64_t offset = address - start;
  if (offset >= allocation.bytes) return std::nullopt;

  Location location{
      .kind = allocation.kind, .flags = allocation.flags, .isUnified = allocation.isUnified};
  if (allocation.block) {
    location.region = allocation.block->advanced(offset);
    location.host = location.region.host();
    location.bytesLeft = allocation.bytes - offset;
    if (allocation.kind == AllocationKind::Virtual) location.keptInPlace = allocation.block;
  } else {
    location.host = reinterpret_cast<std::byte*>(address);
  }
  return location;
}

}  // namespace smelt::runtime
