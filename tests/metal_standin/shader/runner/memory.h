// The memory that one threadgroup can reach, and the checks on each access.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "shader/abi.h"
#include "shader/runner/stale_data.h"

namespace standin::shader {

// Where the bytes of setBytes appear to be.
constexpr uint64_t inlineBytesAddress(uint64_t slot) { return gpuAddressLimit + (slot << 32); }

struct DeviceRange : Range {
  // Null where nothing can be stale.
  std::atomic<WordHistory>* history = nullptr;
};

struct MemoryMap {
  // Sorted by address.
  std::vector<DeviceRange> device;
  // By region; see abi::threadgroupAddress.
  std::vector<uint32_t> threadgroupLengths;
  bool reportStaleReads = false;
};

class Memory {
 public:
  void beginDispatch(const MemoryMap& map);
  void beginThreadgroup(Stamps stamps);

  // The host's address for an access. If the access is wrong: null, and problem() says why.
  std::byte* reach(uint64_t address, uint64_t bytes, abi::Access access) {
    if ((address & access.alignmentMask) != 0) return refuse(Problem::Misaligned);
    if (access.space == abi::Space::Device) return reachDevice(address, bytes, access);
    return reachOther(address, bytes, access);
  }

  std::string problem(uint64_t address, uint64_t bytes, abi::Access access) const;

 private:
  enum class Problem {
    Misaligned,
    NotResident,
    NotReadable,
    NotWritable,
    OutsideThreadgroup,
    Stale
  };

  [[gnu::always_inline]] std::byte* reachDevice(uint64_t address, uint64_t bytes,
                                                abi::Access access) {
    const DeviceRange*& range = recent_[access.space == abi::Space::Device];
    if (address - range->gpuAddress >= range->length) range = &rangeOf(address);
    const uint64_t offset = address - range->gpuAddress;
    if (offset >= range->length || bytes > range->length - offset) {
      return refuse(Problem::NotResident);
    }
    if (access.writes && !range->writable) return refuse(Problem::NotWritable);
    if (!access.writes && !range->readable) return refuse(Problem::NotReadable);
    std::byte* start = static_cast<std::byte*>(range->host);
    if (range->history == nullptr) return start + offset;

    const uint64_t end = std::min(offset + bytes + 3, range->length) / 4;
    for (uint64_t word = offset / 4; word < end; ++word) {
      if (access.writes) {
        recordWrite(range->history[word], start + word * 4, stamps_, access.coherent);
      } else if (range->history[word].load().isStaleFor(stamps_, access.coherent)) {
        return readStale(*range, offset, bytes, access.coherent);
      }
    }
    return start + offset;
  }

  std::byte* reachOther(uint64_t address, uint64_t bytes, abi::Access access);
  std::byte* readStale(const DeviceRange& range, uint64_t offset, uint64_t bytes, bool coherent);
  const DeviceRange& rangeOf(uint64_t address) const;

  std::byte* refuse(Problem problem) {
    problem_ = problem;
    return nullptr;
  }

  // Keeps the alignment of the largest MSL type.
  struct alignas(32) Line {
    std::array<std::byte, 32> bytes;
  };

  const MemoryMap* map_ = nullptr;
  // The ranges last used: for constant accesses, and for device accesses.
  std::array<const DeviceRange*, 2> recent_{};
  Stamps stamps_;
  std::vector<std::span<std::byte>> threadgroupRegions_;
  std::vector<Line> threadgroupMemory_;
  std::vector<Line> staleCopy_;
  Problem problem_ = Problem::NotResident;
};

}  // namespace standin::shader
