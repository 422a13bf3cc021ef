// The API of one 16-bit format. cuda_fp16.h and cuda_bf16.h each include this after they define:
//   __SMELT_NAME(before, after)   a function's name, with the format's in the middle
//   __SMELT_TYPE(after)           a type's name
//   __SMELT_BOTH_LANES            the function that makes a pair of one value
//   __SMELT_FORMAT                the __smelt::_Format
//   __SMELT_NATIVE                Clang's own type, which device code computes in
//   __SMELT_OTHER, __SMELT_OTHER_FORMAT   the other 16-bit type
//   __SMELT_WITH_CONVERSIONS, __SMELT_WITH_OPERATORS, __SMELT_WITH_PAIR_OPERATORS   if wanted
#include <type_traits>

#include "../../vector_functions.h"
#include "format.h"

#define __SMELT_ONE __SMELT_TYPE()
#define __SMELT_TWO __SMELT_TYPE(2)
#define __SMELT_BITS __SMELT_NAME(__, _as_ushort)
#define __SMELT_FROM_BITS __SMELT_NAME(__ushort_as_, )
#define __SMELT_WIDEN __SMELT_NAME(__, 2float)
#define __SMELT_NARROW __SMELT_NAME(__float2, )

// Programs define what an older toolkit or device lacked. A template gives way to their function.
#define __SMELT_OVERLOAD \
  template <int = 0>     \
  __SMELT_ANYWHERE
#define __SMELT_DEVICE_OVERLOAD \
  template <int = 0>            \
  __SMELT_INLINE

// Each needs those before it.
// clang-format off
#include "types.inc"
#include "conversions.inc"
#include "arithmetic.inc"
#include "comparisons.inc"
#ifdef __CUDA__
#include "device.inc"
#endif
// clang-format on

#undef __SMELT_DEVICE_OVERLOAD
#undef __SMELT_OVERLOAD
#undef __SMELT_NARROW
#undef __SMELT_WIDEN
#undef __SMELT_FROM_BITS
#undef __SMELT_BITS
#undef __SMELT_TWO
#undef __SMELT_ONE

#undef __SMELT_WITH_PAIR_OPERATORS
#undef __SMELT_WITH_OPERATORS
#undef __SMELT_WITH_CONVERSIONS
#undef __SMELT_OTHER_FORMAT
#undef __SMELT_OTHER
#undef __SMELT_NATIVE
#undef __SMELT_FORMAT
#undef __SMELT_BOTH_LANES
#undef __SMELT_TYPE
#undef __SMELT_NAME
