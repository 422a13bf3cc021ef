// What a kernel in resumable form and its scheduler agree on. The compiler includes this too.
#pragma once

#include <stdint.h>

namespace smelt::schedule {

/// Why a thread has stopped.
enum class Wait : uint8_t {
  Done,
  Barrier,
  Yield,
  Converge,
  ActiveMask,
  WarpBarrier,
  Shuffle,
  Ballot
};

/// A stop holds a Wait in its low bits, and above them the place in the kernel. Places are
/// numbered in the order in which lanes that run in lockstep would reach them.
inline constexpr uint32_t waitBits = 3;

/// What the scheduler tells a thread, in the low half of its result. The high half is the result
/// of the warp operation at which the thread stopped.
enum class Verdict : uint8_t { Stay, Resume, AllDone };

/// What each thread shows to the others, in shared memory.
struct Slot {
  uint32_t stop;
  uint32_t mask;
  uint32_t value;
};

}  // namespace smelt::schedule
