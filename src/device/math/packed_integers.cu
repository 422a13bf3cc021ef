// Intrinsics on the bytes, halves and bits of a word.
#include <smelt/device/integer.h>
#include <smelt/device/simd.h>

#include "number.h"

namespace smelt {
namespace {

/// The lanes of a word: `count` of them, read as signed or unsigned.
template <int count, bool isSigned>
struct Lanes {
  static constexpr int width = 32 / count, mask = (1 << width) - 1;
  static constexpr int lowest = isSigned ? -(mask + 1) / 2 : 0, highest = lowest + mask;

  INLINE static int get(unsigned word, int lane) {
    unsigned top = word << (32 - width - lane * width);
    return isSigned ? int(top) >> (32 - width) : int(top >> (32 - width));
  }

  INLINE static int saturate(int x) { return clamp(x, lowest, highest); }

  /// Adds up `operation` of each pair of lanes, each result moved `stride` bits above the last.
  template <int stride, class Operation>
  INLINE static unsigned combine(unsigned x, unsigned y, Operation operation) {
    unsigned result = 0;
#pragma unroll
    for (int lane = 0; lane < count; lane++)
      result += unsigned(operation(get(x, lane), get(y, lane)) & mask) << (lane * stride);
    return result;
  }
};

constexpr bool asSigned = true, asUnsigned = false;

INLINE unsigned addWords(unsigned a, unsigned b) { return a + b; }
INLINE int raiseWord(int x) { return atLeast(x, 0); }
INLINE unsigned raiseHalves(unsigned x) { return __vmaxs2(x, 0); }

}  // namespace
}  // namespace smelt

using namespace smelt;

// In `result`, the lanes are `a` and `b`, and their type is `L`.
#define EXPORT_LANES(name, count, sign, stride, result)                          \
  EXPORT unsigned name##count(unsigned x, unsigned y) {                          \
    using L = Lanes<count, sign>;                                                \
    return L::combine<stride>(x, y, [](int a, int b) -> int { return result; }); \
  }
#define EXPORT_MAP(name, sign, result) \
  EXPORT_LANES(name, 2, sign, 16, result) EXPORT_LANES(name, 4, sign, 8, result)
#define EXPORT_SUM(name, sign, result) \
  EXPORT_LANES(name, 2, sign, 0, result) EXPORT_LANES(name, 4, sign, 0, result)
#define EXPORT_BOTH_SIGNS(name, result) \
  EXPORT_MAP(name##s, asSigned, result) EXPORT_MAP(name##u, asUnsigned, result)
#define EXPORT_COMPARISONS(name, truth)                \
  EXPORT_MAP(name##eq, asUnsigned, a == b ? truth : 0) \
  EXPORT_MAP(name##ne, asUnsigned, a != b ? truth : 0) \
  EXPORT_BOTH_SIGNS(name##ge, a >= b ? truth : 0)      \
  EXPORT_BOTH_SIGNS(name##gt, a > b ? truth : 0)       \
  EXPORT_BOTH_SIGNS(name##le, a <= b ? truth : 0)      \
  EXPORT_BOTH_SIGNS(name##lt, a < b ? truth : 0)

EXPORT_MAP(__vadd, asUnsigned, a + b)
EXPORT_MAP(__vaddss, asSigned, L::saturate(a + b))
EXPORT_MAP(__vaddus, asUnsigned, L::saturate(a + b))
EXPORT_MAP(__vsub, asUnsigned, a - b)
EXPORT_MAP(__vsubss, asSigned, L::saturate(a - b))
EXPORT_MAP(__vsubus, asUnsigned, L::saturate(a - b))
EXPORT_MAP(__vhaddu, asUnsigned, (a + b) >> 1)
EXPORT_BOTH_SIGNS(__vabsdiff, abs(a - b))
EXPORT_BOTH_SIGNS(__vavg, (a + b + (a + b >= 0)) >> 1)
EXPORT_BOTH_SIGNS(__vmax, atLeast(a, b))
EXPORT_BOTH_SIGNS(__vmin, atMost(a, b))
EXPORT_SUM(__vsads, asSigned, abs(a - b))
EXPORT_SUM(__vsadu, asUnsigned, abs(a - b))
EXPORT_COMPARISONS(__vcmp, -1)
EXPORT_COMPARISONS(__vset, 1)

#define EXPORT_UNARY_LANES(count)                                                \
  EXPORT unsigned __vneg##count(unsigned x) { return __vsub##count(0, x); }      \
  EXPORT unsigned __vnegss##count(unsigned x) { return __vsubss##count(0, x); }  \
  EXPORT unsigned __vabs##count(unsigned x) { return __vabsdiffs##count(x, 0); } \
  EXPORT unsigned __vabsss##count(unsigned x) { return __vmaxs##count(x, __vnegss##count(x)); }
EXPORT_UNARY_LANES(2)
EXPORT_UNARY_LANES(4)

// The minima and maxima for dynamic programming. `pick`, `add` and `raise` act on each lane.
#define EXPORT_THREE_WAY(name, suffix, T, pick, add, finish)                            \
  EXPORT T __vi##name##3##suffix(T a, T b, T c) { return finish(pick(pick(a, b), c)); } \
  EXPORT T __viadd##name##suffix(T a, T b, T c) { return finish(pick(T(add(a, b)), c)); }
#define EXPORT_SIGNED(name, suffix, T, pick, add, raise)     \
  EXPORT_THREE_WAY(name, suffix, T, pick, add, T)            \
  EXPORT_THREE_WAY(name, suffix##_relu, T, pick, add, raise) \
  EXPORT T __vi##name##suffix##_relu(T a, T b) { return raise(pick(a, b)); }
#define EXPORT_FLAGGED(name, suffix, T, pick)              \
  EXPORT T __vib##name##suffix(T a, T b, bool* firstWon) { \
    *firstWon = pick(a, b) == a;                           \
    return pick(a, b);                                     \
  }
#define EXPORT_FLAGGED_HALVES(name, suffix, pick)                                          \
  EXPORT unsigned __vib##name##suffix(unsigned a, unsigned b, bool* inHigh, bool* inLow) { \
    unsigned result = pick(a, b);                                                          \
    *inHigh = (result ^ a) >> 16 == 0;                                                     \
    *inLow = (result ^ a) << 16 == 0;                                                      \
    return result;                                                                         \
  }
#define EXPORT_EXTREMES(name, pick)                                          \
  EXPORT_SIGNED(name, _s32, int, pick, addWords, raiseWord)                  \
  EXPORT_SIGNED(name, _s16x2, unsigned, __v##name##s2, __vadd2, raiseHalves) \
  EXPORT_THREE_WAY(name, _u32, unsigned, pick, addWords, unsigned)           \
  EXPORT_THREE_WAY(name, _u16x2, unsigned, __v##name##u2, __vadd2, unsigned) \
  EXPORT_FLAGGED(name, _s32, int, pick)                                      \
  EXPORT_FLAGGED(name, _u32, unsigned, pick)                                 \
  EXPORT_FLAGGED_HALVES(name, _s16x2, __v##name##s2)                         \
  EXPORT_FLAGGED_HALVES(name, _u16x2, __v##name##u2)
EXPORT_EXTREMES(min, atMost)
EXPORT_EXTREMES(max, atLeast)

EXPORT unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
#pragma unroll
  for (int byte = 0; byte < 4; byte++) {
    unsigned index = selector >> 4 * byte;
    result |= ((index & 4 ? high : low) >> 8 * (index & 3) & 0xff) << 8 * byte;
  }
  return result;
}

EXPORT unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return base < 32 && mask >> base & 1 ? base : ~0U;
  int step = offset > 0 ? 1 : -1;
  for (unsigned position = base; position < 32; position += step) {
    if (mask >> position & 1) offset -= step;
    if (offset == 0) return position;
  }
  return ~0U;
}
