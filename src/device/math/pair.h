// Arithmetic on unevaluated sums of two numbers, which carry about twice the precision.
#pragma once

#include "number.h"

namespace smelt {

template <class T>
struct Pair {
  T hi;
  T lo = 0;

  INLINE T rounded() const { return hi + lo; }
};

/// Exact when |large| >= |small| or `large` is zero.
template <class T>
INLINE Pair<T> orderedSum(T large, T small) {
  T sum = large + small;
  return {sum, small - (sum - large)};
}

template <class T>
INLINE Pair<T> exactSum(T a, T b) {
  T sum = a + b, fromB = sum - a;
  return {sum, (a - (sum - fromB)) + (b - fromB)};
}

template <class T>
INLINE Pair<T> exactProduct(T a, T b) {
  T product = a * b;
  return {product, fma(a, b, -product)};
}

template <class T>
INLINE Pair<T> normalized(Pair<T> a) {
  return orderedSum(a.hi, a.lo);
}

template <class T>
INLINE Pair<T> operator-(Pair<T> a) {
  return {-a.hi, -a.lo};
}

template <class T>
INLINE Pair<T> operator+(Pair<T> a, Pair<T> b) {
  Pair<T> sum = exactSum(a.hi, b.hi);
  return orderedSum(sum.hi, sum.lo + (a.lo + b.lo));
}

template <class T>
INLINE Pair<T> operator+(Pair<T> a, T b) {
  Pair<T> sum = exactSum(a.hi, b);
  return orderedSum(sum.hi, sum.lo + a.lo);
}

template <class T>
INLINE Pair<T> operator-(Pair<T> a, Pair<T> b) {
  return a + -b;
}

template <class T>
INLINE Pair<T> operator*(Pair<T> a, T b) {
  Pair<T> product = exactProduct(a.hi, b);
  return {product.hi, mad(a.lo, b, product.lo)};
}

template <class T>
INLINE Pair<T> operator*(Pair<T> a, Pair<T> b) {
  Pair<T> product = a * b.hi;
  return {product.hi, mad(a.hi, b.lo, product.lo)};
}

/// The divisor and its reciprocal must be normal.
template <class T>
INLINE Pair<T> operator/(Pair<T> a, Pair<T> b) {
  T reciprocal = roughReciprocal(b.hi), quotient = a.hi * reciprocal;
  T remainder = mad(-quotient, b.lo, fma(-quotient, b.hi, a.hi) + a.lo);
  return {quotient, remainder * reciprocal};
}

/// a * b with one rounding that matters. The small terms may underflow without harm.
template <class T>
INLINE T roundedProduct(Pair<T> a, Pair<T> b) {
  return fma(a.hi, b.hi, mad(a.hi, b.lo, a.lo * b.hi));
}

}  // namespace smelt
