// What lower-halves calls. Halves, bfloat16s and doubles go as their bits.
#include <smelt/half/format.h>

#include "device/math/number.h"

namespace smelt {

#define EXPORT_NARROWING(name, Format, mode)                                   \
  EXPORT uint16_t __smelt_##name##_from_f32_##mode(float x) {                  \
    return __smelt::Format::__narrow(toBits(x), __smelt::_Rounding::__##mode); \
  }
#define EXPORT_CONVERSIONS(name, Format)                                                         \
  EXPORT float __smelt_##name##_to_f32(uint16_t bits) { return __smelt::Format::__widen(bits); } \
  EXPORT_NARROWING(name, Format, rn)                                                             \
  EXPORT_NARROWING(name, Format, rz)                                                             \
  EXPORT_NARROWING(name, Format, ru)                                                             \
  EXPORT_NARROWING(name, Format, rd)

EXPORT_CONVERSIONS(f16, _HalfFormat)
EXPORT_CONVERSIONS(bf16, _BrainFormat)

// Floats that are rounded to odd, as format.h explains.

#define EXPORT_ODD(name, T, function) \
  EXPORT float __smelt_odd_from_##name(T x) { return fromBits<float>(__smelt::function(x)); }

EXPORT_ODD(f64, uint64_t, __oddFloatOfDouble)
EXPORT_ODD(i32, int32_t, __oddFloat)
EXPORT_ODD(u32, uint32_t, __oddFloat)
EXPORT_ODD(i64, int64_t, __oddFloat)
EXPORT_ODD(u64, uint64_t, __oddFloat)

/// `sum` is a + b rounded to nearest. What that lost is found exactly, or is NaN if `sum` is not
/// finite.
EXPORT float __smelt_odd_from_sum(float sum, float a, float b) {
  const float fromB = sum - a;
  const float lost = (a - (sum - fromB)) + (b - fromB);
  const uint32_t truncated = toBits(sum) - uint32_t(hasSign(lost) != hasSign(sum));
  return abs(lost) > 0 ? fromBits<float>(truncated | 1) : sum;
}

}  // namespace smelt
