// The fast float intrinsics, which are the hardware's approximations and little else.
#include "generated/constants.h"

using namespace smelt;

EXPORT float __nv_fast_sinf(float x) { return __smelt_approx_sin(x); }
EXPORT float __nv_fast_cosf(float x) { return __smelt_approx_cos(x); }
EXPORT float __nv_fast_tanf(float x) {
  return __smelt_approx_divide(__smelt_approx_sin(x), __smelt_approx_cos(x));
}
EXPORT float __nv_fast_expf(float x) { return __smelt_approx_exp2(x * log2OfE<float>().hi); }
EXPORT float __nv_fast_exp10f(float x) { return __smelt_approx_exp2(x * log2Of10<float>().hi); }
EXPORT float __nv_fast_log2f(float x) { return __smelt_approx_log2(x); }
EXPORT float __nv_fast_logf(float x) { return __smelt_approx_log2(x) * logOf2<float>().hi; }
EXPORT float __nv_fast_log10f(float x) { return __smelt_approx_log2(x) * log10Of2<float>().hi; }
EXPORT float __nv_fast_powf(float x, float y) {
  return __smelt_approx_exp2(y * __smelt_approx_log2(x));
}
