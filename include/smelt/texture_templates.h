// The C++ side of textures on the host: the format of each type, and references.
#pragma once

extern "C++" {

namespace __smelt {

/// How a type serves as a texel.
template <class _Type>
struct _Texel {
  enum { __channels = 0, __bits = 0, __kind = cudaChannelFormatKindNone };
};

#define __SMELT_TEXEL(Type, Channel, count, kind, Floats, Four)               \
  template <>                                                                 \
  struct _Texel<Type> {                                                       \
    enum { __channels = count, __bits = 8 * sizeof(Channel), __kind = kind }; \
    typedef Channel _Channel;                                                 \
    typedef Floats _Floats;                                                   \
    typedef Four _Four;                                                       \
  };
#define __SMELT_TEXELS(name, Channel, kind)                                        \
  __SMELT_TEXEL(Channel, Channel, 1, cudaChannelFormatKind##kind, float, name##4)  \
  __SMELT_TEXEL(name##1, Channel, 1, cudaChannelFormatKind##kind, float1, name##4) \
  __SMELT_TEXEL(name##2, Channel, 2, cudaChannelFormatKind##kind, float2, name##4) \
  __SMELT_TEXEL(name##4, Channel, 4, cudaChannelFormatKind##kind, float4, name##4)

__SMELT_TEXEL(char, char, 1,
              CHAR_MIN < 0 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned, float,
              char4)
__SMELT_TEXELS(char, signed char, Signed)
__SMELT_TEXELS(uchar, unsigned char, Unsigned)
__SMELT_TEXELS(short, short, Signed)
__SMELT_TEXELS(ushort, unsigned short, Unsigned)
__SMELT_TEXELS(int, int, Signed)
__SMELT_TEXELS(uint, unsigned, Unsigned)
__SMELT_TEXELS(float, float, Float)

#undef __SMELT_TEXELS
#undef __SMELT_TEXEL

inline cudaChannelFormatDesc __formatOf(int __channels, int __bits, int __kind) {
  const int __last = __channels == 4 ? __bits : 0;
  const cudaChannelFormatDesc __format = {__bits, __channels > 1 ? __bits : 0, __last, __last,
                                          cudaChannelFormatKind(__kind)};
  return __format;
}

}  // namespace __smelt

template <class _Type>
inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  typedef __smelt::_Texel<_Type> _Texel;
  return __smelt::__formatOf(_Texel::__channels, _Texel::__bits, _Texel::__kind);
}

#define __SMELT_HALF_FORMAT(name, channels)                               \
  inline cudaChannelFormatDesc name() {                                   \
    return __smelt::__formatOf(channels, 16, cudaChannelFormatKindFloat); \
  }
__SMELT_HALF_FORMAT(cudaCreateChannelDescHalf, 1)
__SMELT_HALF_FORMAT(cudaCreateChannelDescHalf1, 1)
__SMELT_HALF_FORMAT(cudaCreateChannelDescHalf2, 2)
__SMELT_HALF_FORMAT(cudaCreateChannelDescHalf4, 4)
#undef __SMELT_HALF_FORMAT

#if defined(__CUDA__) || defined(__HIP__) || defined(__SMELT_TRANSLATED__)

/// The compiler finds these two by their plain names, in a program that gives those no other
/// meaning.
namespace __smelt_retired {

template <class _Type, int _Shape = cudaTextureType1D,
          cudaTextureReadMode _Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {
  __host__ texture(int __normalized = 0, cudaTextureFilterMode __filter = cudaFilterModePoint,
                   cudaTextureAddressMode __address = cudaAddressModeClamp,
                   cudaChannelFormatDesc __format = cudaCreateChannelDesc<_Type>())
      : textureReference() {
    normalized = __normalized;
    filterMode = __filter;
    addressMode[0] = addressMode[1] = addressMode[2] = __address;
    channelDesc = __format;
    __readMode = _Mode;
  }
};

template <class _Type, int _Shape = cudaSurfaceType1D>
struct __attribute__((device_builtin_surface_type)) surface : surfaceReference {};

}  // namespace __smelt_retired

#endif

// Without a format, memory is bound with the reference's, and an array with its own.

inline cudaError_t cudaBindTexture(size_t* offset, const textureReference& reference,
                                   const void* texels, const cudaChannelFormatDesc& format,
                                   size_t bytes = UINT_MAX) {
  return cudaBindTexture(offset, &reference, texels, &format, bytes);
}

inline cudaError_t cudaBindTexture(size_t* offset, const textureReference& reference,
                                   const void* texels, size_t bytes = UINT_MAX) {
  return cudaBindTexture(offset, &reference, texels, &reference.channelDesc, bytes);
}

inline cudaError_t cudaBindTexture2D(size_t* offset, const textureReference& reference,
                                     const void* texels, const cudaChannelFormatDesc& format,
                                     size_t width, size_t height, size_t pitch) {
  return cudaBindTexture2D(offset, &reference, texels, &format, width, height, pitch);
}

inline cudaError_t cudaBindTexture2D(size_t* offset, const textureReference& reference,
                                     const void* texels, size_t width, size_t height,
                                     size_t pitch) {
  return cudaBindTexture2D(offset, &reference, texels, &reference.channelDesc, width, height,
                           pitch);
}

#define __SMELT_BIND_ARRAY(name, Reference, Array)                   \
  inline cudaError_t name(const Reference& reference, Array array,   \
                          const cudaChannelFormatDesc& format) {     \
    return name(&reference, array, &format);                         \
  }                                                                  \
  inline cudaError_t name(const Reference& reference, Array array) { \
    return name(&reference, array, NULL);                            \
  }
__SMELT_BIND_ARRAY(cudaBindTextureToArray, textureReference, cudaArray_const_t)
__SMELT_BIND_ARRAY(cudaBindTextureToMipmappedArray, textureReference, cudaMipmappedArray_const_t)
__SMELT_BIND_ARRAY(cudaBindSurfaceToArray, surfaceReference, cudaArray_const_t)
#undef __SMELT_BIND_ARRAY

inline cudaError_t cudaUnbindTexture(const textureReference& reference) {
  return cudaUnbindTexture(&reference);
}

inline cudaError_t cudaGetTextureAlignmentOffset(size_t* offset,
                                                 const textureReference& reference) {
  return cudaGetTextureAlignmentOffset(offset, &reference);
}

}  // extern "C++"
