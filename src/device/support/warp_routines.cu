// The warp operations of inline PTX that take a loop.
#include "device/math/number.h"
#include "smelt/device/warp.h"

EXPORT unsigned __smelt_match(unsigned mask, unsigned long long value) {
  return __match_any_sync(mask, value);
}

#define EXPORT_REDUCTION(name, operation, Type)                      \
  EXPORT unsigned __smelt_reduce_##name(unsigned mask, Type value) { \
    return __reduce_##operation##_sync(mask, value);                 \
  }
EXPORT_REDUCTION(add, add, unsigned)
EXPORT_REDUCTION(min, min, unsigned)
EXPORT_REDUCTION(max, max, unsigned)
EXPORT_REDUCTION(signed_min, min, int)
EXPORT_REDUCTION(signed_max, max, int)
EXPORT_REDUCTION(and, and, unsigned)
EXPORT_REDUCTION(or, or, unsigned)
EXPORT_REDUCTION(xor, xor, unsigned)
