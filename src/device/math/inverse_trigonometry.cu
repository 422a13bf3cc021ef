// Arc sine, arc cosine and arc tangent.
#include "generated/constants.h"
#include "generated/elementary.h"

namespace smelt {
namespace {

/// asin x for |x| <= 1/2, and else acos |x|, which is twice the arc sine of a small number.
template <class T>
INLINE Pair<T> smallArc(T x) {
  bool direct = abs(x) <= T(0.5);
  T square = direct ? x * x : mad(abs(x), T(-0.5), T(0.5));
  T head = direct ? x : 2 * sqrt(square);
  return {head, head * square * asinTail(square)};
}

template <class T>
INLINE T complement(Pair<T> whole, Pair<T> part) {
  return (whole.hi - part.hi) + (whole.lo - part.lo);
}

template <class T>
INLINE T asin(T x) {
  Pair<T> arc = smallArc(x);
  return copysign(abs(x) <= T(0.5) ? arc.rounded() : complement(halfPi<T>(), arc), x);
}

template <class T>
INLINE T acos(T x) {
  Pair<T> arc = smallArc(x);
  return x > T(0.5) ? arc.rounded() : complement(x < T(-0.5) ? pi<T>() : halfPi<T>(), arc);
}

template <class T>
INLINE T atan2(T y, T x) {
  bool steep = abs(y) > abs(x);
  T ratio = abs(steep ? x : y) / abs(steep ? y : x);
  if (abs(y) == abs(x)) ratio = y == 0 ? 0 : 1;
  T square = ratio * ratio, arc = mad(ratio, square * atanTail(square), ratio);
  Pair<T> axis = steep ? halfPi<T>() : hasSign(x) ? pi<T>() : Pair<T>{0};
  return copysign(axis.hi + (axis.lo + (steep == hasSign(x) ? arc : -arc)), y);
}

template <class T>
INLINE T atan(T x) {
  return atan2(x, T(1));
}

}  // namespace
}  // namespace smelt

EXPORT_UNARY(asin, asin)
EXPORT_UNARY(acos, acos)
EXPORT_UNARY(atan, atan)
EXPORT_BINARY(atan2, atan2)
