// Texture fetches, and surface reads and writes.
#pragma once

#include "texture_library.h"

namespace __smelt {

template <class _Type>
__SMELT_INLINE __smelt_texel __texelFor() {
  const __smelt_texel __texel = {
      {}, _Texel<_Type>::__channels, int(_Texel<_Type>::__kind) == cudaChannelFormatKindFloat};
  return __texel;
}

template <class _Type>
__SMELT_INLINE _Type __valueOf(const __smelt_texel& __texel) {
  typedef typename _Texel<_Type>::_Channel _Channel;
  _Channel __channels[_Texel<_Type>::__channels];
  for (int __i = 0; __i < _Texel<_Type>::__channels; __i++) {
    const unsigned __word = __texel.__words[__i];
    __channels[__i] =
        __texel.__isFloat ? _Channel(__builtin_bit_cast(float, __word)) : _Channel(__word);
  }
  return __builtin_bit_cast(_Type, __channels);
}

/// What a fetch through a reference gives.
template <class _Type, cudaTextureReadMode _Mode>
struct _Fetched {
  typedef _Type _One;
  typedef typename _Texel<_Type>::_Four _Four;
};
template <class _Type>
struct _Fetched<_Type, cudaReadModeNormalizedFloat> {
  typedef typename _Texel<_Type>::_Floats _One;
  typedef float4 _Four;
};

/// The object that a reference is bound to, or 0.
template <class _Reference>
__SMELT_INLINE unsigned long long __objectOf(const _Reference& __reference) {
  return *(const unsigned long long*)&__reference;
}

/// A surface object, or a reference.
struct _Surface {
  __device__ _Surface(cudaSurfaceObject_t __given) : __object(__given) {}
  template <class _Type, int _Shape>
  __device__ _Surface(const __smelt_retired::surface<_Type, _Shape>& __reference)
      : __object(__objectOf(__reference)) {}

  template <class _Type>
  __device__ __attribute__((nodebug)) _Type* __at(int __x, int __y, int __z,
                                                  cudaSurfaceBoundaryMode __mode) const {
    void* __address = __smelt_surface_address(__object, __x, __y, __z, sizeof(_Type),
                                              __mode == cudaBoundaryModeClamp);
    if (__mode == cudaBoundaryModeTrap && !__address) __builtin_trap();
    return (_Type*)__address;
  }

  cudaSurfaceObject_t __object;
};

}  // namespace __smelt

#define __SMELT_LIST(...) __VA_ARGS__

// A fetch from an object, in its two forms, and from a reference. An unbound one gives zeros.
#define __SMELT_FETCH_AS(Result, name, parameters, names, routine, ...)                         \
  template <class _Type>                                                                        \
  __SMELT_INLINE _Type name(cudaTextureObject_t __t, __SMELT_LIST parameters) {                 \
    __smelt_texel __texel = __smelt::__texelFor<_Type>();                                       \
    __smelt_##routine(&__texel, __t, __VA_ARGS__);                                              \
    return __smelt::__valueOf<_Type>(__texel);                                                  \
  }                                                                                             \
  template <class _Type>                                                                        \
  __SMELT_INLINE void name(_Type* __result, cudaTextureObject_t __t, __SMELT_LIST parameters) { \
    *__result = name<_Type>(__t, __SMELT_LIST names);                                           \
  }                                                                                             \
  template <class _Type, int _Shape, cudaTextureReadMode _Mode>                                 \
  __SMELT_INLINE typename __smelt::_Fetched<_Type, _Mode>::Result name(                         \
      const __smelt_retired::texture<_Type, _Shape, _Mode>& __reference,                        \
      __SMELT_LIST parameters) {                                                                \
    typedef typename __smelt::_Fetched<_Type, _Mode>::Result _Value;                            \
    const cudaTextureObject_t __t = __smelt::__objectOf(__reference);                           \
    return __t ? name<_Value>(__t, __SMELT_LIST names) : _Value();                              \
  }

// A fetch with its Lod and Grad forms.
#define __SMELT_FETCHES(name, parameters, names, Gradient, lodOfGradients, ...)               \
  __SMELT_FETCH_AS(_One, name, parameters, names, __VA_ARGS__, __smelt_base_lod)              \
  __SMELT_FETCH_AS(_One, name##Lod, (__SMELT_LIST parameters, float __level),                 \
                   (__SMELT_LIST names, __level), __VA_ARGS__, __smelt_lod(__level))          \
  __SMELT_FETCH_AS(_One, name##Grad, (__SMELT_LIST parameters, Gradient __dx, Gradient __dy), \
                   (__SMELT_LIST names, __dx, __dy), __VA_ARGS__, lodOfGradients)

#define __SMELT_LOD_1D __smelt_lod_of_gradients(__t, __dx, 0, 0, __dy, 0, 0)
#define __SMELT_LOD_2D __smelt_lod_of_gradients(__t, __dx.x, __dx.y, 0, __dy.x, __dy.y, 0)
#define __SMELT_LOD_3D __smelt_lod_of_gradients(__t, __dx.x, __dx.y, __dx.z, __dy.x, __dy.y, __dy.z)
#define __SMELT_LOD_CUBE \
  __smelt_lod_of_cube_gradients(__t, __x, __y, __z, __dx.x, __dx.y, __dx.z, __dy.x, __dy.y, __dy.z)

__SMELT_FETCH_AS(_One, tex1Dfetch, (int __index), (__index), fetch_texel, __index)
__SMELT_FETCH_AS(_Four, tex2Dgather, (float __x, float __y, int __channel = 0),
                 (__x, __y, __channel), gather_texels, __x, __y, __channel)
// As on NVIDIA's devices, a line is the edge of a plane, so the second address mode counts too.
__SMELT_FETCHES(tex1D, (float __x), (__x), float, __SMELT_LOD_1D, sample_plane, __x, 0, 0)
__SMELT_FETCHES(tex2D, (float __x, float __y), (__x, __y), float2, __SMELT_LOD_2D, sample_plane,
                __x, __y, 0)
__SMELT_FETCHES(tex3D, (float __x, float __y, float __z), (__x, __y, __z), float4, __SMELT_LOD_3D,
                sample_volume, __x, __y, __z)
__SMELT_FETCHES(tex1DLayered, (float __x, int __layer), (__x, __layer), float, __SMELT_LOD_1D,
                sample_line, __x, __layer)
__SMELT_FETCHES(tex2DLayered, (float __x, float __y, int __layer), (__x, __y, __layer), float2,
                __SMELT_LOD_2D, sample_plane, __x, __y, __layer)
__SMELT_FETCHES(texCubemap, (float __x, float __y, float __z), (__x, __y, __z), float4,
                __SMELT_LOD_CUBE, sample_cube, __x, __y, __z, 0)
__SMELT_FETCHES(texCubemapLayered, (float __x, float __y, float __z, int __layer),
                (__x, __y, __z, __layer), float4, __SMELT_LOD_CUBE, sample_cube, __x, __y, __z,
                __layer)

#define __SMELT_BOUNDARY cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap
#define __SMELT_SURFACE(name, parameters, names, ...)                                             \
  template <class _Type>                                                                          \
  __SMELT_INLINE _Type name##read(__smelt::_Surface __s, __SMELT_LIST parameters,                 \
                                  __SMELT_BOUNDARY) {                                             \
    const _Type* __address = __s.__at<_Type>(__VA_ARGS__, __mode);                                \
    return __address ? *__address : _Type();                                                      \
  }                                                                                               \
  template <class _Type>                                                                          \
  __SMELT_INLINE void name##read(_Type* __result, __smelt::_Surface __s, __SMELT_LIST parameters, \
                                 __SMELT_BOUNDARY) {                                              \
    *__result = name##read<_Type>(__s, __SMELT_LIST names, __mode);                               \
  }                                                                                               \
  template <class _Type>                                                                          \
  __SMELT_INLINE void name##write(_Type __value, __smelt::_Surface __s, __SMELT_LIST parameters,  \
                                  __SMELT_BOUNDARY) {                                             \
    if (_Type* __address = __s.__at<_Type>(__VA_ARGS__, __mode)) *__address = __value;            \
  }

__SMELT_SURFACE(surf1D, (int __x), (__x), __x, 0, 0)
__SMELT_SURFACE(surf2D, (int __x, int __y), (__x, __y), __x, __y, 0)
__SMELT_SURFACE(surf3D, (int __x, int __y, int __z), (__x, __y, __z), __x, __y, __z)
__SMELT_SURFACE(surf1DLayered, (int __x, int __layer), (__x, __layer), __x, 0, __layer)
__SMELT_SURFACE(surf2DLayered, (int __x, int __y, int __layer), (__x, __y, __layer), __x, __y,
                __layer)
__SMELT_SURFACE(surfCubemap, (int __x, int __y, int __face), (__x, __y, __face), __x, __y, __face)
__SMELT_SURFACE(surfCubemapLayered, (int __x, int __y, int __face), (__x, __y, __face), __x, __y,
                __face)

#undef __SMELT_SURFACE
#undef __SMELT_BOUNDARY
#undef __SMELT_LOD_CUBE
#undef __SMELT_LOD_3D
#undef __SMELT_LOD_2D
#undef __SMELT_LOD_1D
#undef __SMELT_FETCHES
#undef __SMELT_FETCH_AS
#undef __SMELT_LIST
