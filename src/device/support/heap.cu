// malloc and free, on a bitmap of 16-byte units. No thread ever waits for another, and freed
// neighbours join by themselves. A block's first unit holds its length.
#include <stddef.h>

#include "support.h"

extern "C" __attribute__((device, const, nothrow)) uint64_t __smelt_heap_address();

namespace smelt {
namespace {

using image::HeapHeader;
using image::heapUnitBytes;

constexpr uint32_t wordBits = 32;

/// Tickets spread threads over the heap. After so many that are taken, a thread searches instead.
constexpr uint32_t maxTickets = 64;

INLINE uint32_t lesser(uint32_t a, uint32_t b) { return a < b ? a : b; }
INLINE uint32_t read(const uint32_t& word) { return __atomic_load_n(&word, __ATOMIC_RELAXED); }

INLINE HeapHeader& header() { return *reinterpret_cast<HeapHeader*>(__smelt_heap_address()); }

INLINE uint32_t& wordOf(uint32_t unit) {
  return reinterpret_cast<uint32_t*>(&header() + 1)[unit / wordBits];
}

INLINE uint64_t addressOf(uint32_t unit) {
  return __smelt_heap_address() + sizeof(HeapHeader) + header().units / 8 +
         uint64_t(unit) * heapUnitBytes;
}

INLINE uint32_t& lengthAt(uint32_t unit) { return *reinterpret_cast<uint32_t*>(addressOf(unit)); }

INLINE uint32_t nextWord(uint32_t unit) { return (unit | (wordBits - 1)) + 1; }

/// The bits of the units from `first` to `end` that lie in the word of `first`.
INLINE uint32_t bitsOf(uint32_t first, uint32_t end) {
  return ~0U >> (wordBits - lesser(end - first, wordBits)) << first % wordBits;
}

INLINE void clear(uint32_t first, uint32_t end) {
#pragma nounroll
  for (; first < end; first = nextWord(first))
    __atomic_fetch_and(&wordOf(first), ~bitsOf(first, end), __ATOMIC_RELAXED);
}

/// Takes all of the units or none. Returns 0, or the next place at which as many may be free. Two
/// threads that overlap both go upwards, so one of them gets through.
INLINE uint32_t take(uint32_t first, uint32_t end) {
  uint32_t at = first;
  uint32_t seen = 0;
  uint32_t obstacles = 0;
#pragma nounroll
  do {
    const uint32_t wanted = bitsOf(at, end);
    seen = read(wordOf(at));
    obstacles = seen & wanted;
    if (obstacles == 0 && __atomic_compare_exchange_n(&wordOf(at), &seen, seen | wanted, false,
                                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
      at = nextWord(at);
    }
  } while (obstacles == 0 && at < end);
  if (obstacles == 0) return 0;
  clear(first, at);
  const uint32_t last = wordBits - 1 - __builtin_clz(obstacles);
  const uint32_t gaps = ~seen >> last << last;
  return gaps == 0 ? nextWord(at) : at - at % wordBits + __builtin_ctz(gaps);
}

OUTLINED uint64_t allocate(uint64_t bytes) {
  HeapHeader& heap = header();
  const uint32_t units = heap.units;
  if (bytes >= uint64_t(units - lesser(read(heap.taken), units)) * heapUnitBytes) return 0;
  const uint32_t length = 1 + uint32_t((bytes + heapUnitBytes - 1) / heapUnitBytes);
  if (length > units) return 0;

  uint32_t tries = 0;
  uint32_t first = 0;
  uint32_t next = 0;
  bool isTaken = false;
#pragma nounroll
  do {
    first = tries == maxTickets ? 0 : next;
    if (tries < maxTickets)
      first = __atomic_fetch_add(&heap.cursor, length, __ATOMIC_RELAXED) % units;
    const bool fits = first <= units - length;
    if (!fits && tries > maxTickets) return 0;
    next = fits ? take(first, first + length) : units;
    isTaken = next == 0;
    ++tries;
  } while (!isTaken);

  if (tries > maxTickets) __atomic_store_n(&heap.cursor, first + length, __ATOMIC_RELAXED);
  __atomic_fetch_add(&heap.taken, length, __ATOMIC_RELAXED);
  __nvvm_membar_gl();
  __atomic_store_n(&lengthAt(first), length, __ATOMIC_RELAXED);
  return addressOf(first + 1);
}

OUTLINED void release(uint64_t address) {
  if (address == 0) return;
  const uint32_t first = uint32_t((address - addressOf(1)) / heapUnitBytes);
  const uint32_t length = read(lengthAt(first));
  // This thread's writes must not land after those of the block's next owner.
  __nvvm_membar_gl();
  __atomic_fetch_sub(&header().taken, length, __ATOMIC_RELAXED);
  clear(first, first + length);
}

}  // namespace

EXPORT void* malloc(size_t bytes) {
  // Says that the block is global memory, whatever else the kernel makes pointers to.
  using Global = __attribute__((address_space(1))) void;
  return (void*)reinterpret_cast<Global*>(allocate(bytes));
}

EXPORT void free(void* block) { release(reinterpret_cast<uint64_t>(block)); }

}  // namespace smelt
