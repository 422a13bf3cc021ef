// Correctly rounded division, square root and fused multiply-add, for devices that lack them.
#include "device/fp64/multiply_add.h"

namespace smelt {
namespace {

OUTLINED float divideIntegers(float a, float b) {
  const bool isNegative = hasSign(a) != hasSign(b);
  if (!isFiniteNonZero(a) || !isFiniteNonZero(b)) {
    const float reciprocal = isZero(b)                   ? infinity<float>
                             : abs(b) == infinity<float> ? 0
                                                         : abs(unitUnlessSpecial(b));
    return copysign(abs(unitUnlessSpecial(a)) * reciprocal, isNegative ? -1.0F : 1.0F);
  }
  const auto [dividend, dividendExponent] = splitToInteger(a);
  const auto [divisor, divisorExponent] = splitToInteger(b);
  // Long division, by digits small enough for 32 bits.
  constexpr int digitBits = 7, digitCount = 4;
  uint32_t rest = dividend, quotient = 0;
#pragma nounroll
  for (int i = 0; i < digitCount; ++i) {
    rest <<= digitBits;
    quotient = (quotient << digitBits) + rest / uint32_t(divisor);
    rest %= uint32_t(divisor);
  }
  return fromBits<float>(
      roundDigits<float>(isNegative, uint64_t(quotient | uint32_t(rest != 0)),
                         dividendExponent - divisorExponent - digitBits * digitCount));
}

OUTLINED float sqrtIntegers(float x) {
  if (!isFinitePositive(x)) return hasSign(x) && !isZero(x) ? notANumber<float> : x;
  const auto [digits, exponent] = splitToInteger(x);
  const int shift = 28 + (exponent & 1);
  const uint64_t square = digits << shift;
  // The hardware's root is within a few dozen units of this 26- or 27-bit one.
  const float rough = __smelt_approx_sqrt(float(square));
  uint32_t root = uint32_t(rough);
  root += int(__builtin_floorf(
      __smelt_approx_divide(float(int64_t(square - uint64_t(root) * root)), 2 * rough)));
  if (uint64_t(root) * root > square) --root;
  if (uint64_t(root + 1) * (root + 1) <= square) ++root;
  return fromBits<float>(roundDigits<float>(
      false, uint64_t(root | uint32_t(uint64_t(root) * root != square)), (exponent - shift) / 2));
}

}  // namespace

EXPORT float __smelt_soft_divide(float a, float b) { return divideIntegers(a, b); }
EXPORT float __smelt_soft_sqrt(float x) { return sqrtIntegers(x); }
EXPORT_OUTLINED float __smelt_soft_fma_f32(float a, float b, float c) {
  return fromBits<float>(fusedMultiplyAdd(encodingOf(a), encodingOf(b), encodingOf(c)));
}

/// Markstein's method: corrects the hardware's quotient by its exact remainder. That holds while
/// no step can overflow or turn subnormal.
EXPORT float __smelt_refined_divide(float a, float b) {
  constexpr float smallest = 0x1p-62F, largest = 0x1p62F;
  const float rough = roughReciprocal(b);
  const float reciprocal = fma(fma(-b, rough, 1.0F), rough, rough);
  const float first = a * reciprocal;
  const float second = fma(fma(-b, first, a), reciprocal, first);
  const float quotient = fma(fma(-b, second, a), reciprocal, second);
  const float least = __builtin_fminf(abs(a), abs(b)), most = __builtin_fmaxf(abs(a), abs(b));
  // A NaN beside a number that fits passes, and gives NaN.
  if (least > smallest && most < largest) [[likely]]
    return quotient;
  return divideIntegers(a, b);
}

EXPORT float __smelt_refined_sqrt(float x) {
  const float reciprocal = __smelt_approx_rsqrt(x);
  const float first = x * reciprocal, half = 0.5F * reciprocal;
  const float root = fma(fma(-first, first, x), half, first);
  if (x > 0x1p-100F && x < infinity<float>) [[likely]]
    return root;
  return isZero(x) ? x : sqrtIntegers(x);
}

}  // namespace smelt
