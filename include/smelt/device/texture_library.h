// The texture and surface routines of the device library. The library includes this file too, so
// that the two cannot disagree.
#pragma once

#include "attributes.h"

/// Where a fetch leaves its channels: as floats' bits, or as integers widened to 32 bits.
struct __smelt_texel {
  unsigned __words[4];
  unsigned __count;  ///< How many the caller wants.
  bool __isFloat;    ///< If not, the texture is neither filtered nor converted.
};

/// The level of detail, in 256ths, of a fetch that names none.
enum { __smelt_base_lod = -(1 << 20) };

// Each takes the texture object, coordinates, and then a layer and a level of detail if it has
// them.
#define __SMELT_SAMPLE(name, ...) \
  __SMELT_LIBRARY_WITH_POINTER void __smelt_##name(__smelt_texel*, unsigned long long, __VA_ARGS__)
__SMELT_SAMPLE(fetch_texel, int);
__SMELT_SAMPLE(sample_line, float, int, int);
__SMELT_SAMPLE(sample_plane, float, float, int, int);
__SMELT_SAMPLE(sample_volume, float, float, float, int);
__SMELT_SAMPLE(sample_cube, float, float, float, int, int);
__SMELT_SAMPLE(gather_texels, float, float, int __channel);
#undef __SMELT_SAMPLE

__SMELT_LIBRARY int __smelt_lod(float);
/// From the change of each coordinate along the screen's x, and then along its y.
__SMELT_LIBRARY_WITH_POINTER int __smelt_lod_of_gradients(unsigned long long, float, float, float,
                                                          float, float, float);
/// The same, after the direction that is sampled.
__SMELT_LIBRARY_WITH_POINTER int __smelt_lod_of_cube_gradients(unsigned long long, float, float,
                                                               float, float, float, float, float,
                                                               float, float);

/// The address of `__bytes` bytes of a surface. Null outside it, unless `__clamps`.
__SMELT_LIBRARY_WITH_POINTER void* __smelt_surface_address(unsigned long long, int __byte, int __y,
                                                           int __z, unsigned __bytes,
                                                           bool __clamps);
