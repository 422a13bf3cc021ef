// Arithmetic and conversions in a named rounding mode. No shading language offers the directed
// modes, so they work on integers, which also makes them exact where subnormals are flushed.
#include <smelt/device/conversions.h>
#include <smelt/device/rounding.h>

#include "device/fp64/multiply_add.h"

namespace smelt {
namespace {

template <class T>
OUTLINED T directedFma(T a, T b, T c, Mode mode) {
  return fromBits<T>(fusedMultiplyAdd(encodingOf(a), encodingOf(b), encodingOf(c), mode));
}

/// Rounds nearest * 2^exponent anew, given the sign of what rounding to nearest left out.
template <class T>
INLINE T redirect(bool negative, T nearest, T residual, int exponent, Mode mode) {
  auto [digits, shift] = splitToInteger(nearest);
  const uint64_t extended = 4 * digits + (residual > 0) - (residual < 0);
  return fromBits<T>(roundDigits<T>(negative, extended, exponent + shift - 2, mode));
}

template <class T>
OUTLINED T directedDivide(T a, T b, Mode mode) {
  if (!isFiniteNonZero(a) || !isFiniteNonZero(b))
    return unitUnlessSpecial(a) / unitUnlessSpecial(b);
  Scaled<T> x = split(a), y = split(b);
  T quotient = x.value / y.value;
  return redirect(hasSign(a) != hasSign(b), quotient, fma(-quotient, y.value, x.value),
                  x.exponent - y.exponent, mode);
}

template <class T>
OUTLINED T directedSqrt(T a, Mode mode) {
  if (!isFinitePositive(a)) return sqrt(unitUnlessSpecial(a));
  auto [value, exponent] = split(a);
  if (exponent & 1) value *= 2;
  T root = sqrt(value);
  return redirect(false, root, fma(-root, root, value), exponent >> 1, mode);
}

template <class T>
INLINE T add(T a, T b, Mode mode) {
  return mode == Mode::rn ? a + b : directedFma(a, T(1), b, mode);
}

template <class T>
INLINE T multiply(T a, T b, Mode mode) {
  T neutral = mode == Mode::rd ? T(0) : T(-0.0);
  return mode == Mode::rn ? a * b : directedFma(a, b, neutral, mode);
}

template <class T>
INLINE T multiplyAdd(T a, T b, T c, Mode mode) {
  return mode == Mode::rn ? fma(a, b, c) : directedFma(a, b, c, mode);
}

template <class T>
INLINE T divide(T a, T b, Mode mode) {
  return mode == Mode::rn ? a / b : directedDivide(a, b, mode);
}

template <class T>
INLINE T squareRoot(T a, Mode mode) {
  return mode == Mode::rn ? sqrt(a) : directedSqrt(a, mode);
}

template <class T, class Integer>
INLINE T convert(Integer x, Mode mode) {
  return fromBits<T>(roundInteger<T>(x, mode));
}

template <class T>
INLINE T convert(double x, Mode mode) {
  return fromBits<T>(roundToFloat(encodingOf(x), mode));
}

}  // namespace
}  // namespace smelt

using namespace smelt;

#define EXPORT_ARITHMETIC(T, prefix, mode)                                     \
  EXPORT T prefix##add_##mode(T a, T b) { return add(a, b, Mode::mode); }      \
  EXPORT T prefix##sub_##mode(T a, T b) { return add(a, -b, Mode::mode); }     \
  EXPORT T prefix##mul_##mode(T a, T b) { return multiply(a, b, Mode::mode); } \
  EXPORT T prefix##div_##mode(T a, T b) { return divide(a, b, Mode::mode); }   \
  EXPORT T prefix##rcp_##mode(T a) { return divide(T(1), a, Mode::mode); }     \
  EXPORT T prefix##sqrt_##mode(T a) { return squareRoot(a, Mode::mode); }
#define EXPORT_FMA(T, name, mode) \
  EXPORT T name##_##mode(T a, T b, T c) { return multiplyAdd(a, b, c, Mode::mode); }
#define EXPORT_MODE(mode)              \
  EXPORT_ARITHMETIC(float, __f, mode)  \
  EXPORT_ARITHMETIC(double, __d, mode) \
  EXPORT_FMA(float, __fmaf, mode)      \
  EXPORT_FMA(float, __fmaf_ieee, mode) \
  EXPORT_FMA(double, __fma, mode)
__SMELT_ROUNDING_MODES(EXPORT_MODE)

#define EXPORT_CONVERSION(name, To, From)                          \
  EXPORT To name##_rz(From x) { return convert<To>(x, Mode::rz); } \
  EXPORT To name##_ru(From x) { return convert<To>(x, Mode::ru); } \
  EXPORT To name##_rd(From x) { return convert<To>(x, Mode::rd); }
__SMELT_INEXACT_CONVERSIONS(EXPORT_CONVERSION)
