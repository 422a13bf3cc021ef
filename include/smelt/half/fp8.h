// The functions and classes of cuda_fp8.h.
#pragma once

namespace __smelt {

/// E4M3 has no infinity: its largest exponent holds numbers, but for one NaN. In both formats the
/// encoding after the largest number is what an overflow gives.
__SMELT_ANYWHERE __nv_fp8_storage_t __toFp8(unsigned __float, __nv_saturation_t __saturation,
                                            __nv_fp8_interpretation_t __kind) {
  const unsigned __magnitude = __float & 0x7fffffff;
  if (__magnitude > 0x7f800000) return 0x7f;
  const unsigned __rounded = __kind == __NV_E4M3
                                 ? _Format<4, 3>::__round(__magnitude, _Rounding::__rn)
                                 : _Format<5, 2>::__round(__magnitude, _Rounding::__rn);
  const unsigned __largest = __kind == __NV_E4M3 ? 0x7e : 0x7b;
  const unsigned __limit = __saturation == __NV_SATFINITE ? __largest : __largest + 1;
  return __nv_fp8_storage_t(__least(__rounded, __limit) | (__float >> 24 & 0x80));
}

__SMELT_ANYWHERE unsigned __oddFloat(__half __a) { return __oddFloat(__half2float(__a)); }
__SMELT_ANYWHERE unsigned __oddFloat(__nv_bfloat16 __a) {
  return __oddFloat(__bfloat162float(__a));
}

__SMELT_ANYWHERE float __fromFp8(unsigned __bits, __nv_fp8_interpretation_t __kind) {
  if (__kind == __NV_E5M2) return _Format<5, 2>::__widen(__bits & 0xff);
  const unsigned __magnitude = __bits & 0x7f;
  const unsigned __number = _Format<4, 3>::__widenFinite(__magnitude) | (__bits & 0x80) << 24;
  return __sameBits<float>(__magnitude == 0x7f ? 0x7fffffff : __number);
}

}  // namespace __smelt

#define __SMELT_TO_FP8(name, One, Two, Value, Values)                                           \
  __SMELT_ANYWHERE __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(                                 \
      One __a, __nv_saturation_t __saturation, __nv_fp8_interpretation_t __kind) {              \
    return __smelt::__toFp8(__smelt::__oddFloat(Value(__a)), __saturation, __kind);             \
  }                                                                                             \
  __SMELT_ANYWHERE __nv_fp8x2_storage_t __nv_cvt_##name##2_to_fp8x2(                            \
      Two __a, __nv_saturation_t __saturation, __nv_fp8_interpretation_t __kind) {              \
    return __nv_fp8x2_storage_t(__nv_cvt_##name##_to_fp8(Values(__a).x, __saturation, __kind) | \
                                __nv_cvt_##name##_to_fp8(Values(__a).y, __saturation, __kind)   \
                                    << 8);                                                      \
  }

__SMELT_TO_FP8(float, float, float2, float, float2)
__SMELT_TO_FP8(double, double, double2, double, double2)
__SMELT_TO_FP8(halfraw, __half_raw, __half2_raw, __half, __half2)
__SMELT_TO_FP8(bfloat16raw, __nv_bfloat16_raw, __nv_bfloat162_raw, __nv_bfloat16, __nv_bfloat162)

#undef __SMELT_TO_FP8

__SMELT_ANYWHERE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t __a,
                                                    __nv_fp8_interpretation_t __kind) {
  return __float2half(__smelt::__fromFp8(__a, __kind));
}
__SMELT_ANYWHERE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t __a,
                                                        __nv_fp8_interpretation_t __kind) {
  return __floats2half2_rn(__smelt::__fromFp8(__a, __kind), __smelt::__fromFp8(__a >> 8, __kind));
}

#define __SMELT_FP8 __nv_fp8_e4m3
#define __SMELT_FP8X2 __nv_fp8x2_e4m3
#define __SMELT_FP8X4 __nv_fp8x4_e4m3
#define __SMELT_KIND __NV_E4M3
#include "fp8_types.inc"

#define __SMELT_FP8 __nv_fp8_e5m2
#define __SMELT_FP8X2 __nv_fp8x2_e5m2
#define __SMELT_FP8X4 __nv_fp8x4_e5m2
#define __SMELT_KIND __NV_E5M2
#include "fp8_types.inc"
