#include "shader/runner/memory.h"

#include <algorithm>
#include <sstream>

namespace standin::shader {
namespace {

constexpr DeviceRange noRange;
// A huge negative float, and no plausible index or count.
constexpr int garbageByte = 0xfb;

}  // namespace

void Memory::beginDispatch(const MemoryMap& map) {
  map_ = &map;
  recent_.fill(&noRange);
  const auto linesFor = [](uint32_t bytes) { return (bytes + sizeof(Line) - 1) / sizeof(Line); };
  size_t lines = 0;
  for (const uint32_t length : map.threadgroupLengths) lines += linesFor(length);
  threadgroupMemory_.resize(lines);
  threadgroupRegions_.clear();
  Line* next = threadgroupMemory_.data();
  for (const uint32_t length : map.threadgroupLengths) {
    threadgroupRegions_.emplace_back(reinterpret_cast<std::byte*>(next), length);
    next += linesFor(length);
  }
}

void Memory::beginThreadgroup(Stamps stamps) {
  stamps_ = stamps;
  std::ranges::fill(std::as_writable_bytes(std::span(threadgroupMemory_)), std::byte{garbageByte});
}

std::byte* Memory::reachOther(uint64_t address, uint64_t bytes, abi::Access access) {
  if (access.space == abi::Space::Threadgroup ||
      (access.space == abi::Space::Any && address >= abi::threadgroupBase)) {
    const uint64_t index = (address - abi::threadgroupBase) >> abi::threadgroupRegionBits;
    if (index >= threadgroupRegions_.size()) return refuse(Problem::OutsideThreadgroup);
    const std::span<std::byte> region = threadgroupRegions_[index];
    const uint64_t offset = address - abi::threadgroupAddress(index);
    if (offset + bytes > region.size()) return refuse(Problem::OutsideThreadgroup);
    return region.data() + offset;
  }
  if (address < inlineBytesAddress(bufferSlots)) return reachDevice(address, bytes, access);
  // A thread's variable, or one at program scope.
  return reinterpret_cast<std::byte*>(address);
}

std::byte* Memory::readStale(const DeviceRange& range, uint64_t offset, uint64_t bytes,
                             bool coherent) {
  if (map_->reportStaleReads) return refuse(Problem::Stale);
  const uint64_t skip = offset % sizeof(Line);
  staleCopy_.resize((skip + bytes) / sizeof(Line) + 1);
  std::byte* copy = reinterpret_cast<std::byte*>(staleCopy_.data());
  std::memcpy(copy + skip, static_cast<std::byte*>(range.host) + offset, bytes);
  for (uint64_t word = offset / 4; word * 4 < offset + bytes; ++word) {
    const WordHistory history = range.history[word];
    if (!history.isStaleFor(stamps_, coherent)) continue;
    std::memcpy(copy + (word * 4 + skip - offset), &history.oldValue, sizeof history.oldValue);
  }
  return copy + skip;
}

const DeviceRange& Memory::rangeOf(uint64_t address) const {
  const auto after = std::ranges::upper_bound(map_->device, address, {}, &Range::gpuAddress);
  return after == map_->device.begin() ? noRange : after[-1];
}

std::string Memory::problem(uint64_t address, uint64_t bytes, abi::Access access) const {
  std::ostringstream text;
  text << (access.writes ? "write" : "read") << " of " << bytes << " bytes at 0x" << std::hex
       << address << std::dec;
  switch (problem_) {
    case Problem::Misaligned:
      text << " is not aligned to " << access.alignmentMask + 1;
      break;
    case Problem::NotResident:
      text << " is outside the resident buffers";
      break;
    case Problem::NotReadable:
      text << " is in a buffer that was not declared for reading";
      break;
    case Problem::NotWritable:
      text << " is in a buffer that was not declared for writing";
      break;
    case Problem::OutsideThreadgroup:
      text << " is outside the threadgroup memory";
      break;
    case Problem::Stale:
      text << " is stale: another threadgroup wrote it, and an access lacks coherent(device)";
      break;
  }
  return text.str();
}

}  // namespace standin::shader
