// How a kernel built with --check tells the runtime's checker what its threads are about to do.
#pragma once

#include <algorithm>
#include <cstring>

#include "image/image.h"
#include "image/launch_abi.h"

namespace smelt::image {

/// ModuleRecord::version of a module of such kernels.
inline constexpr uint32_t checkedRecordVersion = 0x636b;

/// Until the CPU's code is emitted, the checker is the function
/// `i64 (i32 site, i32 rank, i64 address, i64 origin, i64 detail)` of this name.
inline constexpr const char* checkerName = "__smelt_check";

/// Unused bytes after each variable and array, so that an overrun does not land in the next.
inline constexpr uint64_t checkGapBytes = 256;

/// The checker answers a faulty access with the address of so many bytes to use instead.
inline constexpr uint64_t checkSinkBytes = uint64_t{512} * 1024;

enum class CheckEvent : uint8_t {
  None,
  /// Of `address`, which is computed from the pointer `origin`. These three give 0 or a sink.
  Read,
  Write,
  Update,
  Allocate,  ///< `detail` bytes, charged to the HeapHeader at `origin`. Gives the block.
  Free,      ///< Gives the pointer that the device library must free, or 0.
  Barrier,
  Rejoin,    ///< A point, passed at most once, that every thread must reach after some barrier.
  WarpSync,  ///< With the lanes in `detail`, of which those in `origin` have come.
  Fence,
  Declare,  ///< The site's object lies at `address`.
};

enum class AccessStrength : uint8_t { Plain, Volatile, Atomic };

/// What an access passes as its `detail`.
enum class AccessDetail : uint8_t { Nothing, Length, StoredValue };

enum class ObjectKind : uint8_t { Unknown, Local, Shared, DynamicShared, Variable };

/// One call of the checker. Code::bytes of a checked kernel is a table of these, each followed by
/// its two texts and padded to its alignment. A call names its site by the offset there.
struct CheckSite {
  CheckEvent event = CheckEvent::None;
  AccessStrength strength = AccessStrength::Plain;
  AccessDetail detail = AccessDetail::Nothing;
  ObjectKind object = ObjectKind::Unknown;  ///< What `origin` is the start of.
  uint16_t alignment = 1;
  uint16_t releases = 0;  ///< 1 if the access is also a fence.
  uint64_t bytes = 0;     ///< Of an access. For Rejoin and WarpSync, tells them apart.
  uint64_t objectBytes = 0;

  /// "file:line:column", and another such line for each call that leads there.
  [[nodiscard]] const char* place() const { return reinterpret_cast<const char*>(this + 1); }
  [[nodiscard]] const char* objectName() const { return place() + std::strlen(place()) + 1; }
};

/// The operands of a group of threads, one for each lane.
struct CheckCall {
  static constexpr uint32_t maxLanes = 32;

  uint32_t sites[maxLanes];
  uint32_t ranks[maxLanes];
  uint64_t addresses[maxLanes];  ///< The results replace them.
  uint64_t origins[maxLanes];
  uint64_t details[maxLanes];
};

/// What a checked kernel's CpuWorker is the start of.
struct CheckedWorker {
  CpuWorker worker;
  void (*check)(void* checker, CheckCall* call, uint32_t activeLanes);
  void* checker;
};

inline bool isChecked(const Code& code) {
  return code.format == CodeFormat::Cpu && !code.bytes.empty();
}

inline bool isChecked(const Image& image) {
  return std::ranges::any_of(image.kernels, [](const Kernel& kernel) {
    return !kernel.forms.empty() && isChecked(kernel.forms.front());
  });
}

}  // namespace smelt::image
