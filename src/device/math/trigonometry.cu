// Sine, cosine and tangent, of radians and of half turns.
#include "angle.h"
#include "generated/elementary.h"

namespace smelt {
namespace {

/// The sine of an angle, given the sine and cosine of its rest.
template <class T>
INLINE T sineInQuadrant(unsigned quadrant, T sine, T cosine) {
  T value = quadrant & 1 ? cosine : sine;
  return quadrant & 2 ? -value : value;
}

template <class T>
INLINE T sine(Angle<T> angle, unsigned extraQuadrants) {
  T r = angle.rest.hi, square = r * r;
  return sineInQuadrant(angle.quadrant + extraQuadrants, mad(r * square, sinTail(square), r),
                        mad(square, cosTail(square), T(1)));
}

template <class T>
INLINE T tangent(Angle<T> angle) {
  auto [r, lo] = angle.rest;
  T square = r * r;
  Pair<T> sine = orderedSum(r, mad(r * square, sinTail(square), mad(lo * T(-0.5), square, lo)));
  Pair<T> cosine = orderedSum(T(1), mad(square, cosTail(square), -r * lo));
  bool odd = angle.quadrant & 1;
  return ((odd ? -cosine : sine) / (odd ? sine : cosine)).rounded();
}

template <class T>
OUTLINED T sineOfLarge(T x, unsigned extraQuadrants) {
  return isFinite(x) ? sine(reduceLarge(x), extraQuadrants) : notANumber<T>;
}

template <class T>
OUTLINED T tangentOfLarge(T x) {
  return isFinite(x) ? tangent(reduceLarge(x)) : notANumber<T>;
}

template <class T>
INLINE T shiftedSine(T x, unsigned extraQuadrants) {
  if (abs(x) > moderateAngle<T>) [[unlikely]]
    return sineOfLarge(x, extraQuadrants);
  return sine(reduceModerate(x), extraQuadrants);
}

template <class T>
INLINE T sin(T x) {
  T result = shiftedSine(x, 0);
  return isBelowNormal(x) ? x : result;
}

template <class T>
INLINE T cos(T x) {
  return shiftedSine(x, 1);
}

template <class T>
INLINE void sincos(T x, T* sineOut, T* cosineOut) {
  Angle<T> angle = reduceModerate(x);
  T s = isBelowNormal(x) ? x : sine(angle, 0), c = sine(angle, 1);
  if (abs(x) > moderateAngle<T>) [[unlikely]] {
    s = sineOfLarge(x, 0);
    c = sineOfLarge(x, 1);
  }
  *sineOut = s;
  *cosineOut = c;
}

template <class T>
INLINE T tan(T x) {
  if (abs(x) > moderateAngle<T>) [[unlikely]]
    return tangentOfLarge(x);
  T result = tangent(reduceModerate(x));
  return isBelowNormal(x) ? x : result;
}

template <class T>
INLINE T shiftedSineOfHalfTurns(T x, unsigned extraQuadrants) {
  T withinTurn = mad(rint(x * T(0.5)), T(-2), x);
  auto [quarters, quadrant] = nearestWhole(withinTurn, T(2));
  T r = mad(quarters, T(-0.5), withinTurn), square = r * r;
  T sine = fma(r, pi<T>().hi, r * mad(square, sinPiTail(square), pi<T>().lo));
  return sineInQuadrant(quadrant + extraQuadrants, sine, mad(square, cosPiTail(square), T(1)));
}

template <class T>
INLINE T sinpi(T x) {
  T result = shiftedSineOfHalfTurns(x, 0);
  return result == 0 ? copysign(T(0), x) : result;
}

template <class T>
INLINE T cospi(T x) {
  T result = shiftedSineOfHalfTurns(x, 1);
  return result == 0 ? 0 : result;
}

template <class T>
INLINE void sincospi(T x, T* sineOut, T* cosineOut) {
  *sineOut = sinpi(x);
  *cosineOut = cospi(x);
}

}  // namespace
}  // namespace smelt

EXPORT_UNARY(sin, sin)
EXPORT_UNARY(cos, cos)
EXPORT_UNARY(tan, tan)
EXPORT_UNARY(sinpi, sinpi)
EXPORT_UNARY(cospi, cospi)
EXPORT void __nv_sincos(double x, double* s, double* c) { smelt::sincos(x, s, c); }
EXPORT void __nv_sincosf(float x, float* s, float* c) { smelt::sincos(x, s, c); }
EXPORT void __nv_sincospi(double x, double* s, double* c) { smelt::sincospi(x, s, c); }
EXPORT void __nv_sincospif(float x, float* s, float* c) { smelt::sincospi(x, s, c); }
