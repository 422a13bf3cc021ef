// Reciprocal square roots, cube roots and the lengths of vectors.
#include "generated/elementary.h"

namespace smelt {
namespace {

/// Splits a finite, non-zero |x| as value * 2^(degree * exponent), with value in [1, 2^degree).
template <int degree, class T>
INLINE Scaled<T> splitForRoot(T x) {
  auto [value, exponent] = split(x);
  constexpr unsigned offset = 1024;  // Makes the division round down.
  int rootExponent = int((exponent + degree * offset) / degree - offset);
  return {value * powerOfTwo<T>(exponent - degree * rootExponent), rootExponent};
}

/// Almost correctly rounded, for `x` within the normal range of float.
template <class T>
INLINE T rsqrtOfModerate(Pair<T> x) {
  T y = __smelt_approx_rsqrt(float(x.hi));
  Pair<T> square = exactProduct(y, y);
  T error = mad(-x.lo, square.hi, mad(-x.hi, square.lo, fma(-x.hi, square.hi, T(1))));
  return mad(y * error, mad(error, T(0.375), T(0.5)), y);
}

template <class T>
INLINE T rsqrtOfSpecial(T x) {
  if (isZero(x)) return copysign(infinity<T>, x);
  return x == infinity<T> ? 0 : notANumber<T>;
}

INLINE float rsqrt(float x) {
  bool tiny = isBelowNormal(x);
  float root = __smelt_approx_rsqrt(tiny ? x * 0x1p24F : x);
  return tiny ? root * 0x1p12F : root;
}

INLINE double rsqrt(double x) {
  auto [value, exponent] = splitForRoot<2>(x);
  double result = rsqrtOfModerate(Pair<double>{value}) * powerOfTwo<double>(-exponent);
  return isFinitePositive(x) ? result : rsqrtOfSpecial(x);
}

INLINE float correctlyRoundedRsqrt(float x) {
  if (!isFinitePositive(x)) return rsqrtOfSpecial(x);
  auto [value, exponent] = splitForRoot<2>(x);
  uint64_t digits = unsigned(value * 0x1p23F);
  uint64_t root = unsigned(rsqrtOfModerate(Pair<float>{value}) * 0x1p24F);
  // Compare midpoint^2 * value with 1. Scaled to integers, 1 is 2^73, which wraps to zero.
  if (int64_t((2 * root + 1) * (2 * root + 1) * digits) < 0)
    root++;
  else if (int64_t((2 * root - 1) * (2 * root - 1) * digits) > 0)
    root--;
  return float(unsigned(root)) * powerOfTwo<float>(-24 - exponent);
}

/// x^(-1/3) for x in [1, 8), to more than half of T's digits.
template <class T>
INLINE T roughInverseCubeRoot(T x) {
  auto refine = [x](T y) { return mad(y * T(1.0 / 3), mad(-x * y, y * y, T(1)), y); };
  T y = refine(inverseCubeRootSeed(x));
  return isFloat<T> ? y : refine(y);
}

template <class T>
INLINE T cbrt(T x) {
  auto [value, exponent] = splitForRoot<3>(x);
  T inverse = roughInverseCubeRoot(value), inverseSquare = inverse * inverse;
  T root = value * inverseSquare;
  Pair<T> cube = exactProduct(root, root) * root;
  root = mad((value - cube.hi) - cube.lo, inverseSquare * T(1.0 / 3), root);
  return isFiniteNonZero(x) ? copysign(root * powerOfTwo<T>(exponent), x) : x;
}

template <class T>
INLINE T rcbrt(T x) {
  auto [value, exponent] = splitForRoot<3>(x);
  T root = roughInverseCubeRoot(value);
  Pair<T> unit = exactProduct(root, root) * root * value;
  root = mad((1 - unit.hi) - unit.lo, root * T(1.0 / 3), root);
  return copysign(isFiniteNonZero(x) ? root * powerOfTwo<T>(-exponent) : rsqrtOfSpecial(abs(x)), x);
}

/// A sum of squares, scaled so that it neither overflows nor underflows.
template <class T>
class SquaredLength {
 public:
  /// `visit` calls its argument with each coordinate.
  template <class Visit>
  INLINE explicit SquaredLength(Visit visit) {
    visit([this](T x) { largest_ = abs(x) > largest_ ? abs(x) : largest_; });
    exponent_ = clamp(int(toBits(largest_) >> fractionBits<T>) - bias<T>, 1 - bias<T>, bias<T> - 1);
    visit([this](T x) {
      T scaled = x * powerOfTwo<T>(-exponent_);
      Pair<T> square = exactProduct(scaled, scaled), sum = exactSum(sum_.hi, square.hi);
      sum_ = {sum.hi, sum_.lo + (sum.lo + square.lo)};
    });
  }

  INLINE T length() const {
    return largest_ == infinity<T> ? largest_ : sqrt(sum_.hi) * powerOfTwo<T>(exponent_);
  }

  INLINE T inverseLength() const {
    if (largest_ == infinity<T>) return 0;
    return sum_.hi == 0 ? infinity<T> : rsqrtOfModerate(sum_) * powerOfTwo<T>(-exponent_);
  }

 private:
  T largest_ = 0;
  int exponent_;
  Pair<T> sum_{-0.0};
};

template <class T, class... Rest>
INLINE SquaredLength<T> ofValues(T first, Rest... rest) {
  return SquaredLength<T>([=](auto take) { (take(first), ..., take(rest)); });
}

template <class T>
INLINE SquaredLength<T> ofArray(int count, const T* values) {
  return SquaredLength<T>([=](auto take) {
    for (int i = 0; i < count; i++) take(values[i]);
  });
}

}  // namespace
}  // namespace smelt

EXPORT_UNARY(rsqrt, rsqrt)
EXPORT_UNARY(cbrt, cbrt)
EXPORT_UNARY(rcbrt, rcbrt)
EXPORT float __frsqrt_rn(float x) { return smelt::correctlyRoundedRsqrt(x); }

#define EXPORT_LENGTH(T, name, parameters, squared)                   \
  EXPORT T __nv_##name parameters { return smelt::squared.length(); } \
  EXPORT T __nv_r##name parameters { return smelt::squared.inverseLength(); }
#define EXPORT_LENGTHS(T, f)                                              \
  EXPORT_LENGTH(T, hypot##f, (T x, T y), ofValues(x, y))                  \
  EXPORT_LENGTH(T, norm3d##f, (T x, T y, T z), ofValues(x, y, z))         \
  EXPORT_LENGTH(T, norm4d##f, (T x, T y, T z, T w), ofValues(x, y, z, w)) \
  EXPORT_LENGTH(T, norm##f, (int count, const T* values), ofArray(count, values))
EXPORT_LENGTHS(double, )
EXPORT_LENGTHS(float, f)
