// From coordinates to texels and their weights, in the fixed point that NVIDIA's devices use.
#pragma once

#include "texels.h"

namespace smelt::texture {

/// A position has one bit more than a weight, with which to round it.
inline constexpr unsigned positionBits = image::textureFractionBits + 1;

INLINE int floorToInt(float x) { return int(__builtin_elementwise_floor(x)); }

/// Subnormals and NaN count as zero.
INLINE float flush(float x) { return abs(x) >= powerOfTwo<float>(1 - bias<float>) ? x : 0; }

/// One dimension of one level.
class Axis {
 public:
  INLINE Axis(Texture& texture, const image::TextureLevel& level, unsigned axis)
      : isNormalized_(read(texture.isNormalized)),
        mode_(read(texture.axes[axis].mode)),
        mask_(read(texture.axes[axis].coordinateMask)),
        size_(int(read(level.size[axis]))) {}

  struct Index {
    unsigned value;
    bool isBorder;
  };
  struct Neighbours {
    Index indices[2];
    unsigned upperWeight;
  };

  /// No more than two periods from the origin.
  INLINE int position(float x) const {
    x = flush(x);
    if (!isNormalized_)
      return floorToInt(clamp(x, -1.0F, 2.0F * image::maxTextureSide) * (1U << positionBits));
    const bool repeats = is(AddressMode::Wrap) || is(AddressMode::Mirror);
    x = repeats ? flush(x - 2 * trunc(x * 0.5F)) : clamp(x, -2.0F, 2.0F);
    const int fixed = floorToInt(x * (1U << image::textureCoordinateBits)) & int(mask_);
    return int(int64_t(fixed) * size_ >> (image::textureCoordinateBits - positionBits));
  }

  /// Without `blends`, the nearest texel has all the weight.
  INLINE Neighbours neighbours(int position, bool blends) const {
    const int centred = (position + 1 - int(wholeWeight)) >> 1;
    const int lower = blends ? centred >> image::textureFractionBits : position >> positionBits;
    // Clamping holds the position itself at the edge, which changes how weights are rounded.
    const bool isHeld = is(AddressMode::Clamp) && unsigned(lower) >= unsigned(size_ - 1);
    return {{resolve(lower), resolve(lower + 1)},
            blends && !isHeld ? unsigned(centred) % wholeWeight : 0};
  }

 private:
  INLINE bool is(AddressMode mode) const { return (unsigned(mode_) & unsigned(mode)) != 0; }

  INLINE Index resolve(int index) const {
    const int last = size_ - 1;
    const bool wraps = is(AddressMode::Wrap);
    const int mirrored = atMost(index, 2 * last + 1 - index);
    const int folded = is(AddressMode::Mirror) ? mirrored : index;
    const int clamped = clamp(folded, 0, last);
    // An index that wraps is just outside one edge, and goes to the other.
    const int inside = wraps && clamped != index ? last - clamped : clamped;
    return {unsigned(inside), is(AddressMode::Border) && inside != index};
  }

  bool isNormalized_;
  AddressMode mode_;
  unsigned mask_;
  int size_;
};

INLINE Tap tapAt(Texture& texture, const image::TextureLevel& level, Axis::Index x, Axis::Index y,
                 Axis::Index z) {
  return {addressOf(level, byteOf(texture, x.value), y.value, z.value),
          x.isBorder || y.isBorder || z.isBorder};
}

/// The part of `weight` that goes to the upper of two neighbours. A tie goes to it too.
INLINE unsigned upperShare(unsigned weight, unsigned fraction) {
  return (weight * fraction + wholeWeight / 2) / wholeWeight;
}

/// Four neighbours in one slice, with x running fastest.
struct Quad {
  Tap taps[4];
  unsigned weights[4];
};

/// Weights are rounded as they are split, along x and then along y, so that they keep their sum.
INLINE Quad quadAt(Texture& texture, const image::TextureLevel& level, Axis::Neighbours x,
                   Axis::Neighbours y, Axis::Index z, unsigned weight) {
  const unsigned right = upperShare(weight, x.upperWeight);
  const unsigned left = weight - right;
  const unsigned lowerLeft = upperShare(left, wholeWeight - y.upperWeight);
  const unsigned upperRight = upperShare(right, y.upperWeight);
  Quad quad = {{}, {lowerLeft, right - upperRight, left - lowerLeft, upperRight}};
  for (unsigned i = 0; i < 4; ++i)
    quad.taps[i] = tapAt(texture, level, x.indices[i % 2], y.indices[i / 2], z);
  return quad;
}

}  // namespace smelt::texture
