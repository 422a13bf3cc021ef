// What the math library knows of float and double. Each function is written once, for both.
#pragma once

#include <stdint.h>

#include <smelt/device/math_library.h>
#include <smelt/primitives.h>

#define INLINE __attribute__((device, always_inline)) inline
/// A large, rarely run function, which stays a call. Its parameters and result must be scalars.
#define OUTLINED __attribute__((device, noinline)) static
#define EXPORT extern "C" __attribute__((device, nothrow))
#define EXPORT_OUTLINED EXPORT __attribute__((noinline))

/// Defines __nv_NAME and __nv_NAMEf as the template `smelt::function`.
#define EXPORT_UNARY(name, function)                                 \
  EXPORT double __nv_##name(double x) { return smelt::function(x); } \
  EXPORT float __nv_##name##f(float x) { return smelt::function(x); }
#define EXPORT_BINARY(name, function)                                             \
  EXPORT double __nv_##name(double x, double y) { return smelt::function(x, y); } \
  EXPORT float __nv_##name##f(float x, float y) { return smelt::function(x, y); }

namespace smelt {

using Uint128 = unsigned __int128;

template <class T>
struct Format;
template <>
struct Format<float> {
  using Bits = uint32_t;
  using SignedBits = int32_t;
  static constexpr int fractionBits = 23, bias = 127;
};
template <>
struct Format<double> {
  using Bits = uint64_t;
  using SignedBits = int64_t;
  static constexpr int fractionBits = 52, bias = 1023;
};

template <class T>
using Bits = typename Format<T>::Bits;
template <class T>
constexpr bool isFloat = sizeof(T) == 4;
template <class T>
constexpr int fractionBits = Format<T>::fractionBits;
template <class T>
constexpr int bias = Format<T>::bias;
template <class T>
constexpr Bits<T> signMask = Bits<T>(1) << (8 * sizeof(T) - 1);
template <class T>
constexpr Bits<T> fractionMask = (Bits<T>(1) << fractionBits<T>)-1;
template <class T>
constexpr T infinity = __builtin_inff();
template <class T>
constexpr T notANumber = __builtin_nanf("");

template <class T>
INLINE Bits<T> toBits(T x) {
  return __builtin_bit_cast(Bits<T>, x);
}
template <class T>
INLINE T fromBits(Bits<T> bits) {
  return __builtin_bit_cast(T, bits);
}
template <class T>
INLINE Bits<T> magnitudeBits(T x) {
  return toBits(x) & ~signMask<T>;
}
template <class T>
INLINE bool hasSign(T x) {
  return toBits(x) & signMask<T>;
}

/// Unlike `x == 0`, this is false for a subnormal on a device that flushes them.
template <class T>
INLINE bool isZero(T x) {
  return magnitudeBits(x) == 0;
}
template <class T>
INLINE bool isFinite(T x) {
  return __builtin_elementwise_abs(x) < infinity<T>;
}
template <class T>
INLINE bool isFiniteNonZero(T x) {
  return magnitudeBits(x) - 1 < toBits(infinity<T>) - 1;
}
template <class T>
INLINE bool isFinitePositive(T x) {
  return toBits(x) - 1 < toBits(infinity<T>) - 1;
}

template <class T>
INLINE T abs(T x) {
  return __builtin_elementwise_abs(x);
}
template <class T>
INLINE T sqrt(T x) {
  return __builtin_elementwise_sqrt(x);
}
template <class T>
INLINE T rint(T x) {
  return __builtin_elementwise_rint(x);
}
template <class T>
INLINE T trunc(T x) {
  return __builtin_elementwise_trunc(x);
}
template <class T>
INLINE T copysign(T magnitude, T sign) {
  return __builtin_elementwise_copysign(magnitude, sign);
}
INLINE float fma(float a, float b, float c) { return __builtin_elementwise_fma(a, b, c); }
INLINE double fma(double a, double b, double c) { return __builtin_elementwise_fma(a, b, c); }

/// a * b + c, fused only where that is free. A device without the instruction pays dearly for
/// `fma`, so that is kept for the steps that need the exact product.
template <class T>
INLINE T mad(T a, T b, T c) {
#pragma clang fp contract(on)
  return a * b + c;
}

/// These three return NaN when `x` is NaN.
template <class T>
INLINE T atLeast(T x, T low) {
  return x < low ? low : x;
}
template <class T>
INLINE T atMost(T x, T high) {
  return x > high ? high : x;
}
template <class T>
INLINE T clamp(T x, T low, T high) {
  return atMost(atLeast(x, low), high);
}

/// Within 2.5 ulp, where `x` and the result are normal.
INLINE float roughReciprocal(float x) { return __smelt_approx_divide(1, x); }
INLINE double roughReciprocal(double x) { return 1 / x; }

/// c0 + c1 x + c2 x^2 + ...
template <class T, class... Rest>
INLINE T horner(T x, T first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0)
    return first;
  else
    return mad(horner(x, rest...), x, first);
}

/// The argument at `index`, chosen by comparisons, so that no table lies in memory.
template <class... Words>
INLINE uint64_t pick(unsigned index, Words... words) {
  uint64_t chosen = 0;
  unsigned position = 0;
  ((chosen |= index == position++ ? words : 0), ...);
  return chosen;
}

/// For exponents of normal numbers.
template <class T>
INLINE T powerOfTwo(int exponent) {
  return fromBits<T>(Bits<T>(unsigned(exponent) + bias<T>) << fractionBits<T>);
}

/// Zero or subnormal. Some devices flush a subnormal in `fma` but not in a comparison.
template <class T>
INLINE bool isBelowNormal(T x) {
  return abs(x) < powerOfTwo<T>(1 - bias<T>);
}

/// x * 2^exponent for x near 1 and twice the range of exponents, rounded once.
template <class T>
INLINE T scale(T x, int exponent) {
  int half = exponent >> 1;
  return x * powerOfTwo<T>(half) * powerOfTwo<T>(exponent - half);
}

/// value * 2^exponent
template <class V>
struct Scaled {
  V value;
  int exponent;
};

/// Splits a finite, non-zero |x| into a value in [start, 2 start) and an exponent. A subnormal is
/// read as an integer, so that no device flushes it.
template <class T>
INLINE Scaled<T> split(T x, T start = 1) {
  Bits<T> bits = magnitudeBits(x);
  bool subnormal = bits <= fractionMask<T>;
  if (subnormal) bits = toBits(T(bits));
  Bits<T> offset = bits - toBits(start);
  int exponent = int(typename Format<T>::SignedBits(offset) >> fractionBits<T>);
  return {fromBits<T>((offset & fractionMask<T>)+toBits(start)),
          subnormal ? exponent - (bias<T> + fractionBits<T> - 1) : exponent};
}

/// Splits a finite, non-zero |x| into an integer whose top bit is bit `fractionBits`.
template <class T>
INLINE Scaled<uint64_t> splitToInteger(T x) {
  auto [value, exponent] = split(x);
  return {(toBits(value) & fractionMask<T>)+fractionMask<T> + 1, exponent - fractionBits<T>};
}

template <class T>
struct Whole {
  T value;
  int integer;
};

/// The whole number nearest to a * b, which must be below 2^22 in float and 2^31 in double. Adding
/// a large constant rounds, and leaves the integer in the low bits at no cost.
template <class T>
INLINE Whole<T> nearestWhole(T a, T b) {
  T shift = T(1.5) * powerOfTwo<T>(fractionBits<T>);
  T shifted = mad(a, b, shift);
  return {shifted - shift, int(toBits(shifted) - toBits(shift))};
}

/// Stands in for a subnormal where only its being finite and non-zero matters.
template <class T>
INLINE T unitUnlessSpecial(T x) {
  return isFiniteNonZero(x) ? copysign(T(1), x) : x;
}

}  // namespace smelt
