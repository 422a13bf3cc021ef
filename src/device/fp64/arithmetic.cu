// IEEE binary64 arithmetic on the numbers' bits, for devices that have no double. The compiler
// calls these routines, so they must not use one themselves.
#include "multiply_add.h"

namespace smelt {
namespace {

/// Lowers an estimate by more than the hardware's error and a few roundings can raise it, which is
/// 0.6 * 2^-20. Digits made from it are then never too large, and remainders never negative.
constexpr float understatement = 1 - 0x1p-20F;

INLINE uint64_t add(Binary64 a, Binary64 b) {
  const bool swaps = a.magnitude() < b.magnitude();
  const Binary64 large = {swaps ? b.bits : a.bits}, small = {swaps ? a.bits : b.bits};
  if (!large.isFinite()) [[unlikely]]
    return nonFiniteSum(a, b);
  constexpr int guardBits = 9;
  const auto x = large.digits(), y = small.digits();
  const uint64_t first = x.value << guardBits;
  const uint64_t second = shiftKeepingSticky(y.value << guardBits, x.exponent - y.exponent);
  const uint64_t sum = a.sign() == b.sign() ? first + second : first - second;
  if (sum == 0) return a.bits & b.bits & signMask<double>;
  const int shift = __builtin_clzg(sum) - 1;
  return roundAligned<double>(large.isNegative(), sum << shift, x.exponent - guardBits - shift);
}

INLINE uint64_t multiply(Binary64 a, Binary64 b) {
  auto x = a.normalDigits(), y = b.normalDigits();
  if (any(!a.isNormal(), !b.isNormal())) [[unlikely]] {
    if (hasSpecialProduct(a, b)) return specialProduct(a, b);
    x = a.normalizedDigits();
    y = b.normalizedDigits();
  }
  const auto [product, exponent] = alignedProduct<double>(x, y);
  const uint64_t leading = uint64_t(product >> 64) | uint64_t(uint64_t(product) != 0);
  const int shift = 2 - int(leading >> 61);
  return roundAligned<double>(a.sign() != b.sign(), leading << shift, exponent + 64 - shift);
}

/// dividend / divisor * 2^54 with a sticky bit, for a quotient in [1, 2). This is long division by
/// 18-bit digits. Each may be one too small, which the next makes up for.
INLINE uint64_t divideDigits(uint64_t dividend, uint64_t divisor) {
  constexpr int digitBits = 18, ignoredBits = 22;
  const float reciprocal = __smelt_approx_divide(understatement * (1 << digitBits),
                                                 float(uint32_t(divisor >> ignoredBits)));
  uint64_t rest = dividend, quotient = 0;
#pragma unroll
  for (int i = 0; i < 3; ++i) {
    const auto digit = uint32_t(float(uint32_t(rest >> ignoredBits)) * reciprocal);
    rest = (rest << digitBits) - digit * divisor;
    quotient = (quotient << digitBits) + digit;
  }
  return (quotient + uint64_t(rest >= divisor)) | uint64_t(rest != 0 && rest != divisor);
}

INLINE uint64_t divide(Binary64 a, Binary64 b) {
  auto x = a.normalDigits(), y = b.normalDigits();
  if (any(!a.isNormal(), !b.isNormal())) [[unlikely]] {
    // Zero and infinity are each other's reciprocals.
    const bool inverts = b.isZero() || b.magnitude() == Binary64::infinite;
    if (hasSpecialProduct(a, b))
      return specialProduct(a, {inverts ? b.bits ^ Binary64::infinite : b.bits});
    x = a.normalizedDigits();
    y = b.normalizedDigits();
  }
  const int doubling = x.value < y.value;
  return roundAligned<double>(a.sign() != b.sign(), divideDigits(x.value << doubling, y.value) << 8,
                              x.exponent - y.exponent - doubling - 62);
}

/// sqrt(square * 2^56) with a sticky bit, for `square` in [2^52, 2^54). The root grows to 20, 37
/// and 54 bits after its point, and ends at most one too small. Only the low bits of the squares
/// are needed, since their differences are small.
INLINE uint64_t rootOfDigits(uint64_t square) {
  const float rough = float(uint32_t(square >> 22)) * 0x1p-30F;
  const float reciprocal = __smelt_approx_rsqrt(rough) * understatement;
  uint64_t root = uint32_t(rough * reciprocal * 0x1p20F);
  uint64_t rest = square - (root * root << 12);
  root = (root << 17) + uint32_t(float(uint32_t(rest >> 6)) * reciprocal * 0x1p-10F);
  rest = (square << 22) - root * root;
  root = (root << 17) + uint32_t(float(uint32_t(rest >> 10)) * reciprocal * 0x1p-11F);
  rest = (square << 56) - root * root;
  const uint64_t step = 2 * root + 1;
  return (root + uint64_t(rest >= step)) | uint64_t(rest != 0 && rest != step);
}

INLINE uint64_t squareRoot(Binary64 a) {
  auto x = a.normalDigits();
  if (!a.isNormal() || a.isNegative()) [[unlikely]] {
    if (a.isZero() || a.bits == Binary64::infinite) return a.bits;
    if (a.isNegative() || a.isNan()) return nanFrom(a);
    x = a.normalizedDigits();
  }
  return roundAligned<double>(false, rootOfDigits(x.value << (x.exponent & 1)) << 8,
                              (x.exponent >> 1) - 36);
}

/// Puts -0 below +0, as NVIDIA's minimum and maximum do.
INLINE bool precedes(Binary64 a, Binary64 b) {
  return a.isNegative() && b.isNegative() ? a.bits > b.bits : int64_t(a.bits) < int64_t(b.bits);
}

INLINE uint64_t preferringNumbers(Binary64 a, Binary64 b, bool takesFirst) {
  return b.isNan() || (takesFirst && !a.isNan()) ? a.bits : b.bits;
}

INLINE uint64_t preferringNan(Binary64 a, Binary64 b, bool takesFirst) {
  return a.isNan() || (takesFirst && !b.isNan()) ? a.bits : b.bits;
}

}  // namespace

EXPORT_OUTLINED uint64_t __smelt_f64_add(uint64_t a, uint64_t b) { return add({a}, {b}); }
EXPORT_OUTLINED uint64_t __smelt_f64_multiply(uint64_t a, uint64_t b) { return multiply({a}, {b}); }
EXPORT_OUTLINED uint64_t __smelt_f64_divide(uint64_t a, uint64_t b) { return divide({a}, {b}); }
EXPORT_OUTLINED uint64_t __smelt_f64_sqrt(uint64_t a) { return squareRoot({a}); }
EXPORT_OUTLINED uint64_t __smelt_f64_fma(uint64_t a, uint64_t b, uint64_t c) {
  return fusedMultiplyAdd<double>({a}, {b}, {c});
}

EXPORT uint64_t __smelt_f64_subtract(uint64_t a, uint64_t b) {
  return __smelt_f64_add(a, b ^ signMask<double>);
}
EXPORT uint64_t __smelt_f64_minnum(uint64_t a, uint64_t b) {
  return preferringNumbers({a}, {b}, precedes({a}, {b}));
}
EXPORT uint64_t __smelt_f64_maxnum(uint64_t a, uint64_t b) {
  return preferringNumbers({a}, {b}, precedes({b}, {a}));
}
EXPORT uint64_t __smelt_f64_minimum(uint64_t a, uint64_t b) {
  return preferringNan({a}, {b}, precedes({a}, {b}));
}
EXPORT uint64_t __smelt_f64_maximum(uint64_t a, uint64_t b) {
  return preferringNan({a}, {b}, precedes({b}, {a}));
}

/// For a device that has doubles, but cannot fuse.
EXPORT double __smelt_soft_fma_f64(double a, double b, double c) {
  return fromBits<double>(__smelt_f64_fma(toBits(a), toBits(b), toBits(c)));
}

}  // namespace smelt
