#include "runtime/core/unified_range.h"

#include <sys/mman.h>

#include <mutex>

#include "image/launch_abi.h"
#include "runtime/core/range_allocator.h"
#include "runtime/support/arithmetic.h"
#include "runtime/support/platform.h"

namespace smelt::runtime {
namespace {

constexpr uint64_t granuleBytes = uint64_t{1} << image::granuleShift;
constexpr uint64_t marginBytes = granuleBytes / 4;

/// A multiple of any system's page.
constexpr uint64_t pageBytes = 64 * kibibyte;

/// Something else may lie in a granule, since nothing reserves the range: a limit on address space
/// would forbid that.
constexpr int maxAttempts = 4;

class Granules {
 public:
  static Granules& instance() {
    static auto* granules = new Granules;  // Never destroyed: pages return during exit.
    return *granules;
  }

  std::optional<uint64_t> take(uint64_t count) {
    const std::scoped_lock lock(mutex_);
    return free_.take(count);
  }

  void give(uint64_t first, uint64_t count) {
    const std::scoped_lock lock(mutex_);
    free_.give(first, count);
  }

 private:
  std::mutex mutex_;
  RangeAllocator free_{0, image::unifiedGranules};
};

HostPages mapNear(uint64_t address, uint64_t bytes, int protection, const auto& afterwards) {
  void* start =
      mmap(reinterpret_cast<void*>(address), bytes, protection, MAP_PRIVATE | MAP_ANON, -1, 0);
  if (start == MAP_FAILED) {
    afterwards(nullptr);
    return nullptr;
  }
  platform::preferLargePages(start, bytes);
  return {new std::span(static_cast<std::byte*>(start), bytes), [=](std::span<std::byte>* pages) {
            munmap(start, bytes);
            delete pages;
            afterwards(start);
          }};
}

HostPages mapInGranules(uint64_t bytes, int protection) {
  bytes = roundUp(bytes, pageBytes);
  const uint64_t count = divideRoundingUp(bytes + 2 * marginBytes, granuleBytes);
  for (int attempt = 0; attempt < maxAttempts; ++attempt) {
    const std::optional<uint64_t> first = Granules::instance().take(count);
    if (!first) break;
    const uint64_t wanted = image::unifiedStart + *first * granuleBytes + marginBytes;
    HostPages pages = mapNear(wanted, bytes, protection, [=](void* start) {
      // Granules that turned out to be occupied are not offered again.
      if (start == nullptr || reinterpret_cast<uint64_t>(start) == wanted)
        Granules::instance().give(*first, count);
    });
    if (!pages || reinterpret_cast<uint64_t>(pages->data()) == wanted) return pages;
  }
  return mapNear(0, bytes, protection, [](void*) {});
}

}  // namespace

HostPages mapUnifiedPages(uint64_t bytes) { return mapInGranules(bytes, PROT_READ | PROT_WRITE); }

HostPages reserveUnifiedPages(uint64_t bytes) { return mapInGranules(bytes, PROT_NONE); }

bool isInUnifiedRange(uint64_t address) { return granuleOf(address) < image::unifiedGranules; }

uint64_t granuleOf(uint64_t address) { return (address - image::unifiedStart) / granuleBytes; }

}  // namespace smelt::runtime
