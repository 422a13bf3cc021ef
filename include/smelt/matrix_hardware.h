// Products of tiles of 16-bit numbers on matrix hardware, in the layout of matrix_fragments.h.
#pragma once

#include "matrix_fragments.h"

namespace __smelt {

/// The two elements of a line that the lane holds among those at depths 8 * `__part` and after.
template <class _Type, int _Lines>
__SMELT_INLINE unsigned __word(const _OperandFragment<_Type, _Lines, 16>& __fragment, int __group,
                               int __part) {
  unsigned __bits;
  __builtin_memcpy(&__bits, &__fragment.x[__fragment.__index(__group, 2 * __part)], 4);
  return __bits;
}

/// The layout is that of tensor cores, which take 16 rows at a time. A tile of 8 gives them twice.
template <int _Rows, int _Columns>
__SMELT_INLINE void __multiplyOnTensorCores(const _OperandFragment<__half, _Rows, 16>& __a,
                                            const _OperandFragment<__half, _Columns, 16>& __b,
                                            float (&__sums)[8]) {
  enum { __rowGroups = _Rows / 8, __second = _Rows > 8 };
#pragma unroll
  for (int __block = 0; __block < 4; __block += 1 + __second) {
    const int __row = __block % __rowGroups, __column = __block / __rowGroups;
    float* __upper = __sums + 2 * __block;
    float* __lower = __upper + 2 * __second;
    const __smelt_float4 __result = __smelt_multiply_16x8x16(
        __word(__a, __row, 0), __word(__a, __row, 1), __word(__a, __row + __second, 0),
        __word(__a, __row + __second, 1), __word(__b, __column, 0), __word(__b, __column, 1),
        __upper[0], __upper[1], __lower[0], __lower[1]);
    __upper[0] = __result.x;
    __upper[1] = __result.y;
    __lower[0] = __result.z;
    __lower[1] = __result.w;
  }
}

template <class _Type>
__SMELT_INLINE float __valueInWord(unsigned __word, unsigned __which) {
  return _Operand<_Type>::__value(__sameBits<_Type>((unsigned short)(__word >> 16 * __which)));
}

/// Apple's matrices have another layout, so the operands and the product are shuffled.
template <class _Type, int _Rows, int _Columns>
__SMELT_INLINE void __multiplyOnSimdGroup(const _OperandFragment<_Type, _Rows, 16>& __a,
                                          const _OperandFragment<_Type, _Columns, 16>& __b,
                                          float (&__sums)[8]) {
  const unsigned __own = __lane();
  const unsigned __row = __own / 16 * 4 + __own / 2 % 4, __pair = __own / 8 % 2 * 2 + __own % 2;
  __smelt_float2 __products[4] = {};
#pragma unroll
  for (int __part = 0; __part < 2; __part++) {
    unsigned __left[_Rows / 8], __right[_Columns / 4];
#pragma unroll
    for (int __i = 0; __i < _Rows / 8; __i++)
      __left[__i] = __shfl_sync(~0U, __word(__a, __i, __part), 4 * __row + __pair);
#pragma unroll
    for (int __i = 0; __i < _Columns / 4; __i++) {
      const unsigned __column = 2 * __pair + __i % 2;
      __right[__i] = __shfl_sync(~0U, __word(__b, __i / 2, __part), 4 * __column + __row / 2);
    }
#pragma unroll
    for (int __block = 0; __block < 4; __block++) {
      const unsigned __first = __left[__block % (_Rows / 8)];
      const unsigned* __second = __right + __block / (_Rows / 8) * 2;
      __products[__block] =
          __smelt_multiply_8x8x8(__valueInWord<_Type>(__first, 0), __valueInWord<_Type>(__first, 1),
                                 __valueInWord<_Type>(__second[0], __row % 2),
                                 __valueInWord<_Type>(__second[1], __row % 2),
                                 __products[__block].x, __products[__block].y);
    }
  }
  const unsigned __holder = __own / 16 * 16 + __own / 2 % 2 * 8 + __own / 4 % 4 * 2 + __own % 2;
#pragma unroll
  for (int __i = 0; __i < 8; __i++)
    __sums[__i] += __shfl_sync(~0U, float(__products[__i / 2][__i % 2]), __holder);
}

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++17-extensions"

/// Adds A B to `__sums` in the quickest way that the device has for the type.
template <class _Type, int _Rows, int _Columns, int _Depth, class _Sums>
__SMELT_INLINE void __multiplyTiles(const _OperandFragment<_Type, _Rows, _Depth>& __a,
                                    const _OperandFragment<_Type, _Columns, _Depth>& __b,
                                    _Sums& __sums) {
  if constexpr (std::is_same<_Type, __half>::value) {
    if (__smelt_matrix_rows() == 16) return __multiplyOnTensorCores(__a, __b, __sums);
  }
  if constexpr (sizeof(__a.x[0]) == 2) {
    if (__smelt_matrix_rows() == 8) return __multiplyOnSimdGroup(__a, __b, __sums);
  }
  __multiplyByShuffles(__a, __b, __sums);
}

#pragma clang diagnostic pop

}  // namespace __smelt
