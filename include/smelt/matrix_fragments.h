// How the tiles of nvcuda::wmma are spread over a warp, and how they are multiplied.
//
// Lane 4g + t holds, of every 8 rows of A and every 8 columns of B, the g-th; and of that line a
// quarter, which t chooses. Of every 8 x 8 block of the result it holds row g, columns 2t and 2t
// + 1.
#pragma once

#include "../cuda_bf16.h"

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
namespace precision {
struct tf32;
}

}  // namespace wmma
}  // namespace nvcuda

namespace __smelt {

/// What an operand's elements are stored as, and multiplied as.
template <class _Type>
struct _Operand;

template <class _StoredAs, class _MultipliedAs>
struct _OperandTypes {
  typedef _StoredAs _Stored;
  typedef _MultipliedAs _Number;
  static __SMELT_ANYWHERE _Number __value(_Stored __x) { return __x; }
};
template <>
struct _Operand<signed char> : _OperandTypes<signed char, int> {};
template <>
struct _Operand<unsigned char> : _OperandTypes<unsigned char, int> {};
template <>
struct _Operand<double> : _OperandTypes<double, double> {};
template <>
struct _Operand<__half> : _OperandTypes<__half, float> {
  static __SMELT_ANYWHERE float __value(__half __x) { return __half2float(__x); }
};
template <>
struct _Operand<__nv_bfloat16> : _OperandTypes<__nv_bfloat16, float> {
  static __SMELT_ANYWHERE float __value(__nv_bfloat16 __x) { return __bfloat162float(__x); }
};
template <>
struct _Operand<nvcuda::wmma::precision::tf32> : _OperandTypes<float, float> {
  /// The bits that TF32 lacks are ignored.
  static __SMELT_ANYWHERE float __value(float __x) {
    return __sameBits<float>(__sameBits<unsigned>(__x) & 0xffffe000);
  }
};

template <int _Rows, int _Columns, int _Depth>
constexpr bool __isTile(int __storedBytes) {
  return __storedBytes == 8 ? _Rows == 8 && _Columns == 8 && _Depth == 4
         : __storedBytes == 4
             ? _Rows == 16 && _Columns == 16 && _Depth == 8
             : _Rows * _Columns == 256 && _Rows >= 8 && _Columns >= 8 && _Depth == 16;
}

template <class _Stored, int _Count>
struct __align__(8) _Elements {
  typedef _Stored storage_element_type;
  enum { num_elements = _Count, num_storage_elements = _Count };
  _Stored x[_Count];
};

/// A lane's share of the `_Lines` rows of A, or columns of B. A fragment of halves has 16 elements
/// whatever its shape, as programs expect: those past its share repeat it, and are never read.
template <class _Type, int _Lines, int _Depth>
struct _OperandFragment
    : _Elements<typename _Operand<_Type>::_Stored,
                std::is_same<_Type, __half>::value ? 16 : _Lines * _Depth / 32> {
  typedef _Type element_type;
  typedef typename _Operand<_Type>::_Stored _Stored;
  typedef typename _Operand<_Type>::_Number _Number;
  /// `__run` elements lie side by side in a line, and make a word.
  enum {
    __groups = _Lines / 8,
    __steps = _Depth / 4,
    __run = sizeof(_Stored) < 4 ? 4 / sizeof(_Stored) : 1
  };

  static __SMELT_ANYWHERE int __index(int __group, int __step) {
    return (__step / __run * __groups + __group) * __run + __step % __run;
  }

  /// WMMA asks for aligned tiles and strides, so a run whose elements are neighbours is a word.
  __device__ void __load(const _Stored* __tile, unsigned __stride, bool __hasLinesInOnePiece) {
    const unsigned __lineStride = __hasLinesInOnePiece ? __stride : 1;
    const unsigned __depthStride = __hasLinesInOnePiece ? 1 : __stride;
    const int __piece = __hasLinesInOnePiece ? __run : 1;
    __tile += __lane() / 4 * size_t(__lineStride) + __lane() % 4 * __run * size_t(__depthStride);
#pragma unroll
    for (int __i = 0; __i < __groups * __steps; __i += __piece) {
      const int __group = __i / __steps, __step = __i % __steps;
      const int __depth = __step / __run * 4 * __run + __step % __run;
      const _Stored* __source =
          __tile + 8 * __group * size_t(__lineStride) + __depth * size_t(__depthStride);
      _Stored* __element = &this->x[__index(__group, __step)];
      if (__piece == 1) {
        *__element = *__source;
      } else {
        *reinterpret_cast<unsigned*>(__element) = *reinterpret_cast<const unsigned*>(__source);
      }
    }
#pragma unroll
    for (int __i = __groups * __steps; __i < this->num_elements; __i++)
      this->x[__i] = this->x[__i - __groups * __steps];
  }

  /// Moves each line's elements down by one step, so that a loop can read them at a fixed index.
  __device__ void __advance() {
#pragma unroll
    for (int __i = 0; __i < __groups * (__steps - 1); __i++) {
      const int __group = __i % __groups, __step = __i / __groups;
      this->x[__index(__group, __step)] = this->x[__index(__group, __step + 1)];
    }
  }

  __device__ void __valuesOfFirstStep(_Number (&__values)[__groups]) const {
#pragma unroll
    for (int __group = 0; __group < __groups; __group++)
      __values[__group] = _Operand<_Type>::__value(this->x[__index(__group, 0)]);
  }
};

template <class _Type, int _Rows, int _Columns>
struct _ResultFragment : _Elements<_Type, _Rows * _Columns / 32> {
  typedef _Type element_type;

  static __SMELT_ANYWHERE int __rowGroup(int __i) { return __i / 2 % (_Rows / 8); }
  /// Counts the columns that the lane holds.
  static __SMELT_ANYWHERE int __ownColumn(int __i) { return __i / 2 / (_Rows / 8) * 2 + __i % 2; }
  static __device__ unsigned __column(int __own) {
    return __own / 2 * 8 + __own % 2 + __lane() % 4 * 2;
  }

  static __device__ size_t __offset(int __i, bool __isRowMajor, size_t __stride) {
    const unsigned __row = 8 * __rowGroup(__i) + __lane() / 4,
                   __across = __column(__ownColumn(__i));
    return __isRowMajor ? __row * __stride + __across : __across * __stride + __row;
  }
};

// A product of any other operands is exact, so it does not matter whether it is fused.
__SMELT_INLINE double __addProduct(double __a, double __b, double __c) {
  return fma(__a, __b, __c);
}
template <class _Number>
__SMELT_INLINE _Number __addProduct(_Number __a, _Number __b, _Number __c) {
  return __a * __b + __c;
}

/// Adds A B to `__sums`. The loops that hold shuffles stay rolled: a device without 32-wide warps
/// takes long to build each one.
template <class _Type, int _Rows, int _Columns, int _Depth>
__SMELT_INLINE void __multiplyByShuffles(
    _OperandFragment<_Type, _Rows, _Depth> __a, _OperandFragment<_Type, _Columns, _Depth> __b,
    typename _Operand<_Type>::_Number (&__sums)[_Rows * _Columns / 32]) {
  typedef typename _Operand<_Type>::_Number _Number;
  typedef _ResultFragment<_Number, _Rows, _Columns> _Result;
#pragma nounroll
  for (int __step = 0; __step < _Depth / 4; __step++) {
    _Number __ownA[_Rows / 8], __ownB[_Columns / 8];
    __a.__valuesOfFirstStep(__ownA);
    __b.__valuesOfFirstStep(__ownB);
#pragma nounroll
    for (int __quarter = 0; __quarter < 4; __quarter++) {
      _Number __rows[_Rows / 8], __columns[_Columns / 4];
#pragma unroll
      for (int __i = 0; __i < _Rows / 8; __i++)
        __rows[__i] = __shfl_sync(~0U, __ownA[__i], __quarter, 4);
#pragma unroll
      for (int __i = 0; __i < _Columns / 4; __i++)
        __columns[__i] =
            __shfl_sync(~0U, __ownB[__i / 2], _Result::__column(__i) % 8 * 4 + __quarter);
#pragma unroll
      for (int __i = 0; __i < _Result::num_elements; __i++) {
        __sums[__i] = __addProduct(__rows[_Result::__rowGroup(__i)],
                                   __columns[_Result::__ownColumn(__i)], __sums[__i]);
      }
    }
    __a.__advance();
    __b.__advance();
  }
}

// A sum starts from C and ends as D. Integers start from zero instead, so that C can saturate them.

__SMELT_INLINE float __startSum(__half __c) { return __half2float(__c); }
__SMELT_INLINE float __startSum(float __c) { return __c; }
__SMELT_INLINE double __startSum(double __c) { return __c; }
__SMELT_INLINE int __startSum(int) { return 0; }

/// To saturate is to make an infinity the largest number, and NaN zero.
template <class _Real>
__SMELT_INLINE _Real __finite(_Real __x, _Real __largest, bool __saturates) {
  if (!__saturates) return __x;
  return __x != __x ? 0 : fmin(fmax(__x, -__largest), __largest);
}

template <class _Before>
__SMELT_INLINE void __finishSum(__half& __d, float __sum, _Before, bool __saturates) {
  __d = __float2half(__finite(__sum, 65504.0f, __saturates));
}
template <class _Before>
__SMELT_INLINE void __finishSum(float& __d, float __sum, _Before, bool __saturates) {
  __d = __finite(__sum, __FLT_MAX__, __saturates);
}
__SMELT_INLINE void __finishSum(double& __d, double __sum, double, bool __saturates) {
  __d = __finite(__sum, __DBL_MAX__, __saturates);
}
__SMELT_INLINE void __finishSum(int& __d, int __sum, int __c, bool __saturates) {
  __d = __saturates ? __builtin_elementwise_add_sat(__sum, __c) : int(unsigned(__sum) + __c);
}

}  // namespace __smelt
