// The fused multiply-add in integer arithmetic, for both precisions and every rounding mode.
#pragma once

#include "encoding.h"

namespace smelt {

INLINE uint64_t wideProduct(uint32_t a, uint32_t b) { return uint64_t(a) * b; }

/// From four 32-bit products. The factors must be below 2^63, so that the middle ones cannot carry.
INLINE Uint128 wideProduct(uint64_t a, uint64_t b) {
  const uint32_t aLow = a, aHigh = a >> 32, bLow = b, bHigh = b >> 32;
  const uint64_t low = wideProduct(aLow, bLow);
  const uint64_t middle = wideProduct(aHigh, bLow) + (wideProduct(aLow, bHigh) + (low >> 32));
  return joinHalves(wideProduct(aHigh, bHigh) + (middle >> 32), middle << 32 | uint32_t(low));
}

/// The product of normalized digits, in a double word whose top two bits are clear, and one of
/// whose next two is set.
template <class T>
INLINE auto alignedProduct(Scaled<Bits<T>> x, Scaled<Bits<T>> y) {
  constexpr int shift = Encoding<T>::width - 2 - fractionBits<T>;
  const auto product = wideProduct(x.value << shift, y.value << shift);
  return Scaled<decltype(+product)>{product, x.exponent + y.exponent - 2 * shift};
}

/// Whether a factor is zero, infinite or NaN.
template <class T>
INLINE bool hasSpecialProduct(Encoding<T> a, Encoding<T> b) {
  return any(a.isZero(), b.isZero(), !a.isFinite(), !b.isFinite());
}

/// Any finite product counts as a zero.
template <class T>
INLINE Bits<T> specialProduct(Encoding<T> a, Encoding<T> b) {
  const Bits<T> sign = a.sign() ^ b.sign();
  const bool isNan = any(a.isNan(), b.isNan(), a.isZero(), b.isZero());
  return either(any(!a.isFinite(), !b.isFinite()),
                either(isNan, nanFrom(a, b), sign | Encoding<T>::infinite), sign);
}

/// For a sum of which a term is infinite or NaN.
template <class T>
INLINE Bits<T> nonFiniteSum(Encoding<T> a, Encoding<T> b) {
  const bool isNan = any(a.isNan(), b.isNan(), (a.bits ^ b.bits) == signMask<T>);
  return either(isNan, nanFrom(a, b), a.isFinite() ? b.bits : a.bits);
}

template <class T>
INLINE Bits<T> addToSpecial(Encoding<T> product, Encoding<T> c, Mode mode) {
  const Bits<T> zero = mode == Mode::rd ? product.bits | c.bits : product.bits & c.bits;
  return either(any(!product.isFinite(), !c.isFinite()), nonFiniteSum(product, c),
                c.isZero() ? zero : c.bits);
}

template <class T>
INLINE Bits<T> fusedMultiplyAdd(Encoding<T> a, Encoding<T> b, Encoding<T> c, Mode mode = Mode::rn) {
  auto x = a.normalDigits(), y = b.normalDigits();
  if (any(!a.isNormal(), !b.isNormal(), !c.isFinite())) [[unlikely]] {
    if (any(hasSpecialProduct(a, b), !c.isFinite()))
      return addToSpecial<T>({specialProduct(a, b)}, c, mode);
    x = a.normalizedDigits();
    y = b.normalizedDigits();
  }
  // The addend starts where the product does, so aligning loses bits only where little can cancel,
  // or far below the last place of a subnormal.
  const auto [product, productExponent] = alignedProduct<T>(x, y);
  using Wide = decltype(+product);
  constexpr int top = 8 * sizeof(Wide) - 1, addendShift = top - 2 - fractionBits<T>;
  const auto z = c.digits();
  const Wide addend = Wide(z.value) << addendShift;
  const int gap = productExponent - (z.exponent - addendShift);
  const bool productLeads = gap >= 0;
  const Wide first = productLeads ? product : addend;
  const Wide second = shiftKeepingSticky(productLeads ? addend : product, __builtin_abs(gap));

  const bool productIsNegative = a.isNegative() != b.isNegative();
  const Wide sum = first + either(productIsNegative == c.isNegative(), second, -second);
  const bool flips = sum >> top;
  const bool isNegative = either(productLeads, productIsNegative, c.isNegative()) != flips;
  return roundDigits<T>(either(sum == 0, mode == Mode::rd, isNegative), either(flips, -sum, sum),
                        productExponent - atMost(gap, 0), mode);
}

}  // namespace smelt
