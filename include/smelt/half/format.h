// Conversions between float and narrower formats, on their bits. They use no subnormal float and
// no rounding of the processor's, so the host and every device agree.
#pragma once

#include "../../host_defines.h"
#ifdef __CUDA_ARCH__
#include "../primitives.h"
#endif

#define __SMELT_ANYWHERE __host__ __device__ inline __attribute__((always_inline))

namespace __smelt {

enum class _Rounding { __rn, __rz, __ru, __rd };

template <class _To, class _From>
__SMELT_ANYWHERE _To __sameBits(_From __from) {
  _To __to;
  __builtin_memcpy(&__to, &__from, sizeof __to);
  return __to;
}

__SMELT_ANYWHERE unsigned __least(unsigned __a, unsigned __b) { return __a < __b ? __a : __b; }

// A wider number first becomes a float that is rounded to odd: its last bit is set if any was
// lost. Rounding that float to a narrow format gives what rounding the number itself would.

/// The bits of the float for `__digits` times 2 to the `__exponent`.
__SMELT_ANYWHERE unsigned __oddFloat(bool __isNegative, unsigned long long __digits,
                                     int __exponent) {
  const unsigned __sign = unsigned(__isNegative) << 31;
  const int __zeros = __builtin_clzll(__digits | 1);
  const int __biased = __exponent + 63 - __zeros + 127;
  __digits <<= __zeros;
  const unsigned __top = unsigned(__digits >> 40);
  const unsigned __shift = __biased < 1 ? __least(1 - __biased, 24) : 0;
  const bool __isInexact = __digits << 24 != 0 || (__top & ((1U << __shift) - 1)) != 0;
  const unsigned __below = __biased < 1 ? 0 : __biased - 1;
  const unsigned __bits = ((__below << 23) + (__top >> __shift)) | __isInexact;
  return __sign | (__digits == 0 ? 0 : __biased > 254 ? 0x7f7fffff : __bits);
}

__SMELT_ANYWHERE unsigned __oddFloatOfDouble(unsigned long long __bits) {
  const int __biased = int(__bits >> 52) & 0x7ff;
  const unsigned long long __fraction = __bits << 12 >> 12;
  const unsigned __special = unsigned(__bits >> 63) << 31 | 0x7f800000 | (__fraction != 0);
  const unsigned long long __digits = __fraction | (__biased != 0 ? 1ULL << 52 : 0);
  return __biased == 0x7ff ? __special : __oddFloat(__bits >> 63, __digits, __biased - 1075);
}

__SMELT_ANYWHERE unsigned __oddFloat(float __x) { return __sameBits<unsigned>(__x); }
__SMELT_ANYWHERE unsigned __oddFloat(double __x) {
  return __oddFloatOfDouble(__sameBits<unsigned long long>(__x));
}
__SMELT_ANYWHERE unsigned __oddFloat(unsigned long long __n) { return __oddFloat(false, __n, 0); }
__SMELT_ANYWHERE unsigned __oddFloat(long long __n) {
  return __oddFloat(__n < 0, __n < 0 ? 0ULL - __n : __n, 0);
}
__SMELT_ANYWHERE unsigned __oddFloat(unsigned long __n) { return __oddFloat(__n + 0ULL); }
__SMELT_ANYWHERE unsigned __oddFloat(long __n) { return __oddFloat(__n + 0LL); }
/// From 2^24 on, the low byte matters only by being zero or not.
__SMELT_ANYWHERE unsigned __oddFloat(unsigned __n) {
  return __oddFloat(float(__n >> 24 == 0 ? __n : (__n | ((__n & 255) + 255)) & ~255U));
}
__SMELT_ANYWHERE unsigned __oddFloat(int __n) {
  return __oddFloat(__n < 0 ? 0U - __n : unsigned(__n)) | (__n & 0x80000000);
}
__SMELT_ANYWHERE unsigned __oddFloat(short __n) { return __oddFloat(float(__n)); }
__SMELT_ANYWHERE unsigned __oddFloat(unsigned short __n) { return __oddFloat(float(__n)); }

/// Truncates and saturates. As on NVIDIA's devices, NaN gives 0, or the top bit alone of 64.
template <class _Integer>
__SMELT_ANYWHERE _Integer __toInteger(float __x) {
  const bool __isSigned = _Integer(-1) < _Integer(1);
  const unsigned long long __top = 1ULL << (8 * sizeof(_Integer) - 1);
  const float __end = __isSigned ? float(__top) : 2 * float(__top);
  if ((__sameBits<unsigned>(__x) & 0x7fffffff) > 0x7f800000)
    return _Integer(sizeof(_Integer) == 8 ? __top : 0);
  if (__x >= __end) return _Integer(__isSigned ? __top - 1 : ~0ULL);
  const float __start = __isSigned ? -__end : 0;
  return _Integer(__x > __start ? __x : __start);
}

/// Applies `X` to each type that a narrow number converts from, and to.
// clang-format off
#define __SMELT_SOURCE_TYPES(X) \
  X(float) X(double) X(short) X(unsigned short) X(int) X(unsigned) \
  X(long) X(unsigned long) X(long long) X(unsigned long long)
#define __SMELT_INTEGER_TYPES(X) \
  X(char) X(signed char) X(unsigned char) X(short) X(unsigned short) X(int) X(unsigned) \
  X(long) X(unsigned long) X(long long) X(unsigned long long)
// clang-format on

/// A format laid out like IEEE 754's.
template <unsigned _ExponentBits, unsigned _FractionBits>
struct _Format {
  enum : unsigned {
    __bias = (1U << (_ExponentBits - 1)) - 1,
    __signBit = 1U << (_ExponentBits + _FractionBits),
    __nan = __signBit - 1,  ///< The one that NVIDIA's devices make; also the magnitude's mask.
    __smallestNormal = 1U << _FractionBits,
    __one = __bias << _FractionBits,
    __infinity = __signBit - __smallestNormal,
    __dropped = 23 - _FractionBits,  ///< How many more bits a float's fraction has.
    __rebias = 127 - __bias,
  };

  static __SMELT_ANYWHERE bool __isNan(unsigned __bits) { return (__bits & __nan) > __infinity; }

  static __SMELT_ANYWHERE unsigned __signOfFloat(unsigned __float) {
    return __float >> (31 - _ExponentBits - _FractionBits) & __signBit;
  }

  /// Rounds a float's magnitude as if the exponent had no upper limit. `__ru` is away from zero.
  static __SMELT_ANYWHERE unsigned __round(unsigned __magnitude, _Rounding __mode) {
    // Below the normal range, this leaves the leading bit in `__digits` and shifts further.
    const unsigned __exponent = __magnitude >> 23;
    const unsigned __taken = __least(__exponent == 0 ? 0 : __exponent - 1, __rebias);
    const unsigned __digits = __magnitude - (__taken << 23);
    const unsigned __shift = __least(__dropped + __rebias - __taken, 25);
    const unsigned __lost = (1U << __shift) - 1;
    const unsigned __toNearest = (__lost >> 1) + (__digits >> __shift & 1);
    const unsigned __directed = __mode == _Rounding::__ru ? __lost : 0;
    return (__digits + (__mode == _Rounding::__rn ? __toNearest : __directed)) >> __shift;
  }

  static __SMELT_ANYWHERE unsigned __narrow(unsigned __float, _Rounding __mode) {
    const unsigned __magnitude = __float & 0x7fffffff;
    const _Rounding __outwards = __float >> 31 ? _Rounding::__rd : _Rounding::__ru;
    if (__mode != _Rounding::__rn)
      __mode = __mode == __outwards ? _Rounding::__ru : _Rounding::__rz;
    const bool __staysFinite = __mode == _Rounding::__rz && __magnitude < 0x7f800000;
    const unsigned __rounded = __least(__round(__magnitude, __mode), __infinity - __staysFinite);
    return __magnitude > 0x7f800000 ? unsigned(__nan) : __rounded | __signOfFloat(__float);
  }

  /// The same, by the device's own conversion where there is one. That is not a cast to _Float16:
  /// LLVM would do the float arithmetic before it in 16 bits, which could then be fused with what
  /// follows, and lose the rounding that the program asked for.
  static __SMELT_ANYWHERE unsigned short __convert(unsigned __float,
                                                   _Rounding __mode = _Rounding::__rn) {
#ifdef __CUDA_ARCH__
    if (_FractionBits == 10 && __mode == _Rounding::__rn && !__builtin_constant_p(__float))
      return __smelt_float_to_half(__sameBits<float>(__float));
#endif
    return (unsigned short)__narrow(__float, __mode);
  }

  /// The value of a magnitude, as if the largest exponent were like any other.
  static __SMELT_ANYWHERE unsigned __widenFinite(unsigned __magnitude) {
    const float __unit = __sameBits<float>((__rebias + 1 - _FractionBits) << 23);
    const unsigned __subnormal = __sameBits<unsigned>(float(int(__magnitude)) * __unit);
    const unsigned __normal = (__magnitude << __dropped) + (__rebias << 23);
    return __magnitude < __smallestNormal ? __subnormal : __normal;
  }

  static __SMELT_ANYWHERE float __widen(unsigned __bits) {
    if (_ExponentBits == 8) return __sameBits<float>(__bits << __dropped);
    const unsigned __magnitude = __bits & __nan;
    const unsigned __special = __magnitude >= __infinity ? 0x7f800000 : 0;
    const unsigned __sign = (__bits & __signBit) << (31 - _ExponentBits - _FractionBits);
    return __sameBits<float>(__widenFinite(__magnitude) | __special | __sign);
  }

  /// Numbers the values in order, with both zeros at 0.
  static __SMELT_ANYWHERE int __rank(unsigned __bits) {
    return __bits & __signBit ? -int(__bits & __nan) : int(__bits);
  }
};

typedef _Format<5, 10> _HalfFormat;
typedef _Format<8, 7> _BrainFormat;

}  // namespace __smelt
