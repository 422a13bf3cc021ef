// nvcuda::wmma: products of small matrices, which the 32 lanes of a warp compute together.
#pragma once

#include "cuda_fp16.h"

#ifdef __CUDA__
#include "smelt/matrix_hardware.h"

namespace nvcuda {
namespace wmma {

enum layout_t { mem_row_major, mem_col_major };

template <class _Use, int _Rows, int _Columns, int _Depth, class _Type, class _Layout = void>
struct fragment
    : __smelt::_OperandFragment<_Type, std::is_same<_Use, matrix_a>::value ? _Rows : _Columns,
                                _Depth> {
  static_assert(__smelt::__isTile<_Rows, _Columns, _Depth>(sizeof(typename fragment::_Stored)),
                "WMMA has no tile of this shape for this type");
  static_assert(std::is_same<_Layout, row_major>::value || std::is_same<_Layout, col_major>::value,
                "a fragment of A or B must be row_major or col_major");
};

template <int _Rows, int _Columns, int _Depth, class _Type>
struct fragment<accumulator, _Rows, _Columns, _Depth, _Type>
    : __smelt::_ResultFragment<_Type, _Rows, _Columns> {
  static_assert(__smelt::__isTile<_Rows, _Columns, _Depth>(32 / _Depth),
                "WMMA has no tile of this shape");
};

/// Rounds to 10 bits of fraction, with ties away from zero.
__SMELT_INLINE float __float_to_tf32(float __x) {
  return __x != __x ? __uint_as_float(0x7fffe000)
                    : __uint_as_float((__float_as_uint(__x) + 0x1000) & 0xffffe000);
}

template <class _Stored, int _Count>
__SMELT_INLINE void fill_fragment(__smelt::_Elements<_Stored, _Count>& __fragment,
                                  const typename __smelt::__Exactly<_Stored>::type& __value) {
#pragma unroll
  for (int __i = 0; __i < _Count; __i++) __fragment.x[__i] = __value;
}

// A load or store is one act of the whole warp, so it is ordered with what any lane does around it.

template <class _Use, int _Rows, int _Columns, int _Depth, class _Type, class _Layout>
__SMELT_INLINE void load_matrix_sync(
    fragment<_Use, _Rows, _Columns, _Depth, _Type, _Layout>& __fragment,
    const typename __smelt::_Operand<_Type>::_Stored* __tile, unsigned __stride) {
  const bool __hasLinesInOnePiece =
      std::is_same<_Use, matrix_a>::value == std::is_same<_Layout, row_major>::value;
  __syncwarp();
  __fragment.__load(__tile, __stride, __hasLinesInOnePiece);
  __syncwarp();
}

template <int _Rows, int _Columns, int _Depth, class _Type>
__SMELT_INLINE void load_matrix_sync(
    fragment<accumulator, _Rows, _Columns, _Depth, _Type>& __fragment, const _Type* __tile,
    unsigned __stride, layout_t __layout) {
  __syncwarp();
#pragma unroll
  for (int __i = 0; __i < __fragment.num_elements; __i++)
    __fragment.x[__i] = __tile[__fragment.__offset(__i, __layout == mem_row_major, __stride)];
  __syncwarp();
}

template <int _Rows, int _Columns, int _Depth, class _Type>
__SMELT_INLINE void store_matrix_sync(
    _Type* __tile, const fragment<accumulator, _Rows, _Columns, _Depth, _Type>& __fragment,
    unsigned __stride, layout_t __layout) {
  __syncwarp();
#pragma unroll
  for (int __i = 0; __i < __fragment.num_elements; __i++)
    __tile[__fragment.__offset(__i, __layout == mem_row_major, __stride)] = __fragment.x[__i];
  __syncwarp();
}

template <int _Rows, int _Columns, int _Depth, class _Type, class _LayoutA, class _LayoutB,
          class _Before, class _After>
__SMELT_INLINE void mma_sync(
    fragment<accumulator, _Rows, _Columns, _Depth, _After>& __d,
    const fragment<matrix_a, _Rows, _Columns, _Depth, _Type, _LayoutA>& __a,
    const fragment<matrix_b, _Rows, _Columns, _Depth, _Type, _LayoutB>& __b,
    const fragment<accumulator, _Rows, _Columns, _Depth, _Before>& __c, bool __saturates = false) {
  typedef typename __smelt::_Operand<_Type>::_Number _Number;
  static_assert(std::is_same<_Number, decltype(__smelt::__startSum(_Before()))>::value &&
                    std::is_same<_Number, decltype(__smelt::__startSum(_After()))>::value,
                "the accumulator's type does not go with the operands'");
  _Number __sums[_Rows * _Columns / 32];
#pragma unroll
  for (int __i = 0; __i < __c.num_elements; __i++) __sums[__i] = __smelt::__startSum(__c.x[__i]);
  __smelt::__multiplyTiles<_Type, _Rows, _Columns, _Depth>(__a, __b, __sums);
#pragma unroll
  for (int __i = 0; __i < __d.num_elements; __i++)
    __smelt::__finishSum(__d.x[__i], __sums[__i], __c.x[__i], __saturates);
}

}  // namespace wmma
}  // namespace nvcuda

#endif
