#pragma once

#include "image/check_abi.h"
#include "runtime/checker/allocations.h"

namespace smelt::runtime::checker {

/// One thread's operands of a call of the checker.
struct Request {
  const image::CheckSite& site;
  uint32_t rank;
  uint64_t address;
  uint64_t origin;
  uint64_t detail;

  uint64_t bytes() const {
    return site.detail == image::AccessDetail::Length ? detail : site.bytes;
  }
};

/// Judges the addresses that a launch uses, for one host thread.
class Bounds {
 public:
  struct Verdict {
    std::string title;
    std::string explanation;
  };

  /// `heap` is the device library's, which serves the kernels that are not checked; it may be null.
  Bounds(const Allocations& allocations, uint32_t dynamicSharedBytes,
         const image::HeapHeader* heap);

  void declare(const Request& request);
  bool isShared(uint64_t address) const { return sharedTag_ != 0 && tagOf(address) == sharedTag_; }
  bool isInLibraryHeap(uint64_t address) const { return libraryHeap_.holds(address, 1); }

  /// Whether the access is aligned, and lies within one live extent.
  bool allows(const Request& access);
  /// Why it does not.
  Verdict explain(const Request& access) const;
  /// Says where the request's address points.
  std::string locate(const Request& request) const;

 private:
  struct Remembered {
    Extent extent;
    uint64_t heapFrees = 0;
  };

  /// Shared and local pointers have a tag there, and no other address has.
  static uint64_t tagOf(uint64_t address) { return address >> 56; }

  uint64_t objectBytes(const image::CheckSite& site) const;
  Extent objectAt(uint64_t start, const image::CheckSite& site) const;
  std::optional<Extent> nearest(uint64_t address) const;
  /// What the program most likely meant to access.
  std::optional<Extent> intended(const Request& request) const;

  const Allocations& allocations_;
  const uint32_t dynamicSharedBytes_;
  Extent libraryHeap_;
  uint64_t sharedTag_ = 0;
  std::vector<Extent> arrays_;
  /// A site mostly accesses what it did the last time.
  std::array<Remembered, 127> bySite_;
};

}  // namespace smelt::runtime::checker
