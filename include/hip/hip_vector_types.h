// HIP's vectors are CUDA's, with arithmetic. The operators are templates, so that those which a
// program defines for itself come first.
#pragma once

#include "../vector_functions.h"

#ifdef __cplusplus
namespace __smelt {

/// Has members for the built-in vectors alone.
template <class _Type>
struct _HipVector {};

template <class _Type, class _Member, int _Count>
struct _HipVectorOf {
  typedef _Type _Vector;
  typedef _Member _Scalar;
  typedef bool _Truth;
  static constexpr int __count = _Count;
};

#define __SMELT_HIP_VECTOR(name, count) \
  template <>                           \
  struct _HipVector<name##count> : _HipVectorOf<name##count, decltype(name##count::x), count> {};
#define __SMELT_HIP_VECTORS(name) \
  __SMELT_HIP_VECTOR(name, 1)     \
  __SMELT_HIP_VECTOR(name, 2) __SMELT_HIP_VECTOR(name, 3) __SMELT_HIP_VECTOR(name, 4)
__SMELT_HIP_VECTORS(char)
__SMELT_HIP_VECTORS(uchar)
__SMELT_HIP_VECTORS(short)
__SMELT_HIP_VECTORS(ushort)
__SMELT_HIP_VECTORS(int)
__SMELT_HIP_VECTORS(uint)
__SMELT_HIP_VECTORS(long)
__SMELT_HIP_VECTORS(ulong)
__SMELT_HIP_VECTORS(longlong)
__SMELT_HIP_VECTORS(ulonglong)
__SMELT_HIP_VECTORS(float)
__SMELT_HIP_VECTORS(double)
#undef __SMELT_HIP_VECTORS
#undef __SMELT_HIP_VECTOR

template <class _Type>
__host__ __device__ inline typename _HipVector<_Type>::_Scalar& __member(_Type& __v, int __i) {
  return reinterpret_cast<typename _HipVector<_Type>::_Scalar*>(&__v)[__i];
}

}  // namespace __smelt

#define __SMELT_HIP(member) typename __smelt::_HipVector<_Type>::member
#define __SMELT_HIP_TEMPLATE \
  template <class _Type>     \
  __host__ __device__ inline
#define __SMELT_HIP_EACH for (int __i = 0; __i < __smelt::_HipVector<_Type>::__count; ++__i)
#define __SMELT_HIP_AT(vector) __smelt::__member(vector, __i)

#define __SMELT_HIP_OPERATOR(op)                                                        \
  __SMELT_HIP_TEMPLATE _Type& operator op## = (_Type & __a, __SMELT_HIP(_Vector) __b) { \
    __SMELT_HIP_EACH __SMELT_HIP_AT(__a) op## = __SMELT_HIP_AT(__b);                    \
    return __a;                                                                         \
  }                                                                                     \
  __SMELT_HIP_TEMPLATE _Type& operator op## = (_Type & __a, __SMELT_HIP(_Scalar) __b) { \
    __SMELT_HIP_EACH __SMELT_HIP_AT(__a) op## = __b;                                    \
    return __a;                                                                         \
  }                                                                                     \
  __SMELT_HIP_TEMPLATE _Type operator op(_Type __a, __SMELT_HIP(_Vector) __b) {         \
    __SMELT_HIP_EACH __SMELT_HIP_AT(__a) op## = __SMELT_HIP_AT(__b);                    \
    return __a;                                                                         \
  }                                                                                     \
  __SMELT_HIP_TEMPLATE _Type operator op(_Type __a, __SMELT_HIP(_Scalar) __b) {         \
    __SMELT_HIP_EACH __SMELT_HIP_AT(__a) op## = __b;                                    \
    return __a;                                                                         \
  }                                                                                     \
  __SMELT_HIP_TEMPLATE _Type operator op(__SMELT_HIP(_Scalar) __a, _Type __b) {         \
    __SMELT_HIP_EACH __SMELT_HIP_AT(__b) = __a op __SMELT_HIP_AT(__b);                  \
    return __b;                                                                         \
  }
__SMELT_HIP_OPERATOR(+)
__SMELT_HIP_OPERATOR(-)
__SMELT_HIP_OPERATOR(*)
__SMELT_HIP_OPERATOR(/)

__SMELT_HIP_TEMPLATE __SMELT_HIP(_Vector) operator-(_Type __a) {
  __SMELT_HIP_EACH __SMELT_HIP_AT(__a) = -__SMELT_HIP_AT(__a);
  return __a;
}
__SMELT_HIP_TEMPLATE __SMELT_HIP(_Truth) operator==(_Type __a, __SMELT_HIP(_Vector) __b) {
  __SMELT_HIP_EACH if (__SMELT_HIP_AT(__a) != __SMELT_HIP_AT(__b)) return false;
  return true;
}
__SMELT_HIP_TEMPLATE __SMELT_HIP(_Truth) operator!=(_Type __a, __SMELT_HIP(_Vector) __b) {
  return !(__a == __b);
}

#undef __SMELT_HIP_OPERATOR
#undef __SMELT_HIP_AT
#undef __SMELT_HIP_EACH
#undef __SMELT_HIP_TEMPLATE
#undef __SMELT_HIP
#endif
