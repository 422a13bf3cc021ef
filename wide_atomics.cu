// 64-bit atomic operations for a device that has none: ordinary updates under hashed locks.
//
// The lanes of a warp have no independent progress, so none may wait while another holds a lock.
// Each lock is therefore taken and released within one round of a loop.
#include "wide_atomics.h"

#include "support.h"

extern "C" __attribute__((device, convergent, nothrow)) void __smelt_join();

namespace smelt {
namespace {

constexpr uint32_t sharedLockCount = 64;
__attribute__((shared)) uint32_t sharedLocks[sharedLockCount];

INLINE uint64_t apply(WideUpdate update, uint64_t old, uint64_t operand, uint64_t expected) {
  const double x = fromBits<double>(old), y = fromBits<double>(operand);
  switch (update) {
    case WideUpdate::Exchange:
      return operand;
    case WideUpdate::CompareExchange:
      return old == expected ? operand : old;
    case WideUpdate::Add:
      return old + operand;
    case WideUpdate::Sub:
      return old - operand;
    case WideUpdate::And:
      return old & operand;
    case WideUpdate::Nand:
      return ~(old & operand);
    case WideUpdate::Or:
      return old | operand;
    case WideUpdate::Xor:
      return old ^ operand;
    case WideUpdate::SMin:
      return int64_t(operand) < int64_t(old) ? operand : old;
    case WideUpdate::SMax:
      return int64_t(operand) > int64_t(old) ? operand : old;
    case WideUpdate::UMin:
      return operand < old ? operand : old;
    case WideUpdate::UMax:
      return operand > old ? operand : old;
    case WideUpdate::FAdd:
      return toBits(x + y);
    case WideUpdate::FSub:
      return toBits(x - y);
    case WideUpdate::FMin:
      return toBits(__builtin_fmin(x, y));
    default:
      return toBits(__builtin_fmax(x, y));
  }
}

/// The active lanes of a warp.
struct Warp {
  static INLINE unsigned lane() { return laneOfThread(); }
  static INLINE unsigned ballot(bool vote) { return __smelt_ballot(~0U, vote); }
  static INLINE uint64_t read(uint64_t value, unsigned lane) {
    return uint64_t(__smelt_shuffle(~0U, value >> 32, lane)) << 32 |
           __smelt_shuffle(~0U, value, lane);
  }
};

/// A thread that cannot tell which others run beside it.
struct LoneThread {
  static INLINE unsigned lane() { return 0; }
  static INLINE unsigned ballot(bool vote) {
    __smelt_join();
    return vote;
  }
  static INLINE uint64_t read(uint64_t value, unsigned) { return value; }
};

struct Lock {
  uint32_t* word;
  bool isShared;

  INLINE void fence() const { isShared ? __nvvm_membar_cta() : __nvvm_membar_gl(); }

  INLINE bool tryToTake() const {
    // Reading first leaves the lock's cache line to its holder.
    if (__atomic_load_n(word, __ATOMIC_RELAXED) != 0) return false;
    if (__atomic_exchange_n(word, 1, __ATOMIC_RELAXED) != 0) return false;
    fence();
    return true;
  }

  INLINE void release() const {
    fence();
    __atomic_store_n(word, 0, __ATOMIC_RELAXED);
  }
};

/// Lanes with the same address as the first pending one follow it: they take their turns under its
/// lock, so that a sum into one place costs a warp one lock and not 32.
template <class Lanes>
INLINE uint64_t updateUnderLock(volatile uint64_t* place, uint64_t address, Lock lock,
                                WideUpdate update, uint64_t operand, uint64_t expected) {
  const unsigned lane = Lanes::lane();
  uint64_t old = 0;
  unsigned pending = Lanes::ballot(true);
  do {
    const unsigned leader = __builtin_ctz(pending);
    const bool isPending = (pending >> lane & 1) != 0;
    const bool follows = Lanes::read(address, leader) == address && isPending && lane != leader;
    const bool holds = isPending && !follows && lock.tryToTake();
    uint64_t value = 0;
    if (holds) {
      old = *place;
      value = apply(update, old, operand, expected);
    }

    const unsigned holders = Lanes::ballot(holds);
    const unsigned followers = Lanes::ballot(follows && (holders >> leader & 1) != 0);
    uint64_t latest = Lanes::read(value, leader);
#pragma nounroll
    for (unsigned rest = followers; rest != 0; rest &= rest - 1) {
      const unsigned next = __builtin_ctz(rest);
      if (lane == next) old = latest;
      latest = Lanes::read(apply(update, latest, operand, expected), next);
    }
    if (lane == leader) value = latest;

    if (holds) {
      // Writing back what was read could undo an ordinary store.
      if (value != old) *place = value;
      lock.release();
    }
    pending = Lanes::ballot(isPending && ((holders | followers) >> lane & 1) == 0);
  } while (pending != 0);
  return old;
}

}  // namespace

/// Neighbouring addresses get neighbouring locks, so a warp that updates an array never collides.
EXPORT uint32_t* __smelt_global_lock(uint32_t* locks, uint64_t address) {
  const uint32_t index = uint32_t(address) / sizeof(uint64_t);
  return locks + (index + index / image::workspaceLocks) % image::workspaceLocks;
}

EXPORT uint32_t* __smelt_shared_lock(uint64_t address) {
  return sharedLocks + uint32_t(address) / sizeof(uint64_t) % sharedLockCount;
}

/// Every thread of the block calls this first.
EXPORT void __smelt_clear_shared_locks() {
  const unsigned threads = __smelt_pipeline_constant(image::PipelineConstant::ThreadsPerBlock);
#pragma nounroll
  for (unsigned i = __smelt_thread_rank(); i < sharedLockCount; i += threads) sharedLocks[i] = 0;
  __smelt_barrier();
}

EXPORT uint64_t __smelt_update_by_warp(uint64_t* place, uint64_t address, uint32_t* lock,
                                       uint32_t isShared, WideUpdate update, uint64_t operand,
                                       uint64_t expected) {
  return updateUnderLock<Warp>(place, address, {lock, isShared != 0}, update, operand, expected);
}

EXPORT uint64_t __smelt_update_by_thread(uint64_t* place, uint64_t address, uint32_t* lock,
                                         uint32_t isShared, WideUpdate update, uint64_t operand,
                                         uint64_t expected) {
  return updateUnderLock<LoneThread>(place, address, {lock, isShared != 0}, update, operand,
                                     expected);
}

}  // namespace smelt
