// The classes of one 8-bit format, which fp8.h names. Every conversion is explicit, and those to
// 8 bits saturate.

#define __SMELT_PACK(value, lane) \
  (unsigned(__smelt::__toFp8(__smelt::__oddFloat(value), __NV_SATFINITE, __SMELT_KIND)) << 8 * lane)
#define __SMELT_LANE(lane) __smelt::__fromFp8(__x >> 8 * lane, __SMELT_KIND)

struct __align__(1) __SMELT_FP8 {
  __nv_fp8_storage_t __x;

  __SMELT_FP8() = default;

#ifndef __CUDA_NO_FP8_CONVERSIONS__
#define __SMELT_FROM(T) \
  explicit __SMELT_ANYWHERE __SMELT_FP8(T __a) : __x(__nv_fp8_storage_t(__SMELT_PACK(__a, 0))) {}
  __SMELT_SOURCE_TYPES(__SMELT_FROM)
  __SMELT_FROM(__half)
  __SMELT_FROM(__nv_bfloat16)
#undef __SMELT_FROM

#ifndef __CUDA_NO_FP8_CONVERSION_OPERATORS__
#define __SMELT_TO(T) \
  explicit __SMELT_ANYWHERE operator T() const { return __smelt::__toInteger<T>(__SMELT_LANE(0)); }
  __SMELT_INTEGER_TYPES(__SMELT_TO)
#undef __SMELT_TO
  explicit __SMELT_ANYWHERE operator bool() const { return (__x & 0x7f) != 0; }
  explicit __SMELT_ANYWHERE operator float() const { return __SMELT_LANE(0); }
  explicit __SMELT_ANYWHERE operator double() const { return __SMELT_LANE(0); }
  explicit __SMELT_ANYWHERE operator __half() const { return __float2half(__SMELT_LANE(0)); }
  explicit __SMELT_ANYWHERE operator __nv_bfloat16() const {
    return __float2bfloat16(__SMELT_LANE(0));
  }
#endif
#endif
};

struct __align__(2) __SMELT_FP8X2 {
  __nv_fp8x2_storage_t __x;

  __SMELT_FP8X2() = default;

#ifndef __CUDA_NO_FP8_CONVERSIONS__
#define __SMELT_FROM(T)                          \
  explicit __SMELT_ANYWHERE __SMELT_FP8X2(T __a) \
      : __x(__nv_fp8x2_storage_t(__SMELT_PACK(__a.x, 0) | __SMELT_PACK(__a.y, 1))) {}
  __SMELT_FROM(float2)
  __SMELT_FROM(double2)
  __SMELT_FROM(__half2)
  __SMELT_FROM(__nv_bfloat162)
#undef __SMELT_FROM

#ifndef __CUDA_NO_FP8_CONVERSION_OPERATORS__
  explicit __SMELT_ANYWHERE operator float2() const {
    return make_float2(__SMELT_LANE(0), __SMELT_LANE(1));
  }
  explicit __SMELT_ANYWHERE operator __half2() const {
    return __float22half2_rn(operator float2());
  }
#endif
#endif
};

struct __align__(4) __SMELT_FP8X4 {
  __nv_fp8x4_storage_t __x;

  __SMELT_FP8X4() = default;

#ifndef __CUDA_NO_FP8_CONVERSIONS__
#define __SMELT_FROM(a, b, c, d, ...)                  \
  explicit __SMELT_ANYWHERE __SMELT_FP8X4(__VA_ARGS__) \
      : __x(__SMELT_PACK(a, 0) | __SMELT_PACK(b, 1) | __SMELT_PACK(c, 2) | __SMELT_PACK(d, 3)) {}
  __SMELT_FROM(__a.x, __a.y, __a.z, __a.w, float4 __a)
  __SMELT_FROM(__a.x, __a.y, __a.z, __a.w, double4 __a)
  __SMELT_FROM(__a.x, __a.y, __b.x, __b.y, __half2 __a, __half2 __b)
  __SMELT_FROM(__a.x, __a.y, __b.x, __b.y, __nv_bfloat162 __a, __nv_bfloat162 __b)
#undef __SMELT_FROM

#ifndef __CUDA_NO_FP8_CONVERSION_OPERATORS__
  explicit __SMELT_ANYWHERE operator float4() const {
    return make_float4(__SMELT_LANE(0), __SMELT_LANE(1), __SMELT_LANE(2), __SMELT_LANE(3));
  }
#endif
#endif
};

#undef __SMELT_LANE
#undef __SMELT_PACK

#undef __SMELT_KIND
#undef __SMELT_FP8X4
#undef __SMELT_FP8X2
#undef __SMELT_FP8
