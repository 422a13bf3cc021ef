// Loads and stores with cache hints, and tests of a pointer's memory space.
#pragma once

#include "attributes.h"

namespace __smelt {

/// Keeps an argument out of template deduction, so that it converts as for a plain function.
template <class _Type>
struct __Exactly {
  typedef _Type type;
};

template <unsigned long _Alignment>
struct __Word : __Exactly<unsigned long long> {};
template <>
struct __Word<4> : __Exactly<unsigned> {};
template <>
struct __Word<2> : __Exactly<unsigned short> {};
template <>
struct __Word<1> : __Exactly<unsigned char> {};

/// A structure cannot be copied as volatile, so this goes by words.
template <class _Type>
__SMELT_INLINE _Type __loadVolatile(const _Type* __address) {
  typedef typename __Word<__alignof(_Type)>::type _Word;
  _Word __words[sizeof(_Type) / sizeof(_Word)];
  for (unsigned __i = 0; __i < sizeof(_Type) / sizeof(_Word); __i++)
    __words[__i] = ((const volatile _Word*)__address)[__i];
  return __builtin_bit_cast(_Type, __words);
}

}  // namespace __smelt

// Some programs define a template of the same name. The condition keeps the two apart.
#define __SMELT_LOAD(name, value)                                                          \
  template <class _Type>                                                                   \
  __SMELT_INLINE _Type name(const _Type* __address) __attribute__((enable_if(true, ""))) { \
    return value;                                                                          \
  }
#define __SMELT_STORE(name)                                                                      \
  template <class _Type>                                                                         \
  __SMELT_INLINE void name(_Type* __address, typename __smelt::__Exactly<_Type>::type __value) { \
    *__address = __value;                                                                        \
  }

__SMELT_LOAD(__ldg, *__address)
__SMELT_LOAD(__ldca, *__address)
__SMELT_LOAD(__ldcs, *__address)
__SMELT_LOAD(__ldlu, *__address)
// Programs use these two to see what another block wrote, so they are more than hints.
__SMELT_LOAD(__ldcg, __smelt::__loadVolatile(__address))
__SMELT_LOAD(__ldcv, __smelt::__loadVolatile(__address))
__SMELT_STORE(__stwb)
__SMELT_STORE(__stcg)
__SMELT_STORE(__stcs)
__SMELT_STORE(__stwt)

#undef __SMELT_STORE
#undef __SMELT_LOAD

__SMELT_INLINE unsigned __isGlobal(const void* __p) { return __nvvm_isspacep_global(__p); }
__SMELT_INLINE unsigned __isShared(const void* __p) { return __nvvm_isspacep_shared(__p); }
__SMELT_INLINE unsigned __isConstant(const void* __p) { return __nvvm_isspacep_const(__p); }
__SMELT_INLINE unsigned __isLocal(const void* __p) { return __nvvm_isspacep_local(__p); }

// A shared address is an offset. Any other is the same as the generic one.
__SMELT_INLINE size_t __cvta_generic_to_shared(const void* __p) { return (unsigned)(size_t)__p; }
__SMELT_INLINE void* __cvta_shared_to_generic(size_t __address) {
  return (void*)(__attribute__((address_space(3))) void*)__address;
}

#define __SMELT_SAME_ADDRESSES(space)                                                      \
  __SMELT_INLINE size_t __cvta_generic_to_##space(const void* __p) { return (size_t)__p; } \
  __SMELT_INLINE void* __cvta_##space##_to_generic(size_t __address) { return (void*)__address; }
__SMELT_SAME_ADDRESSES(global)
__SMELT_SAME_ADDRESSES(constant)
__SMELT_SAME_ADDRESSES(local)
#undef __SMELT_SAME_ADDRESSES
