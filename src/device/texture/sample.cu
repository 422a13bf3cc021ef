// Texture fetches. Each is inlined with a constant count and type of channels, and shrinks to fit.
#include "blend.h"

namespace smelt::texture {
namespace {

/// Coordinates, of which the first `dimensions` count. Below three, `layer` is the third.
template <unsigned dimensions>
struct Point {
  float coordinates[3];
  unsigned layer;

  INLINE Axis::Neighbours neighbours(Texture& texture, const image::TextureLevel& level,
                                     unsigned axis, bool blends) const {
    if (axis < dimensions) {
      const Axis along(texture, level, axis);
      return along.neighbours(along.position(coordinates[axis]), blends);
    }
    const Axis::Index only = {axis == 2 ? atMost(layer, read(level.size[2]) - 1) : 0, false};
    return {{only, only}, 0};
  }

  INLINE Tap nearest(Texture& texture, const image::TextureLevel& level) const {
    const auto along = [&](unsigned axis) __attribute__((always_inline)) {
      return neighbours(texture, level, axis, false).indices[0];
    };
    return tapAt(texture, level, along(0), along(1), along(2));
  }
};

template <unsigned dimensions>
INLINE void addLevel(Blend (&blends)[maxChannels], unsigned channels, Texture& texture,
                     const image::TextureLevel& level, Point<dimensions> point, unsigned weight) {
  const bool blendsTexels = read(texture.blendsTexels);
  const Axis::Neighbours x = point.neighbours(texture, level, 0, blendsTexels);
  const Axis::Neighbours y = point.neighbours(texture, level, 1, blendsTexels);
  const Axis::Neighbours z = point.neighbours(texture, level, 2, blendsTexels);
  const unsigned upper = upperShare(weight, z.upperWeight);
#pragma nounroll
  for (unsigned slice = 0; slice < (dimensions == 3 ? 2 : 1); ++slice) {
    const Quad quad = quadAt(texture, level, x, y, slice == 0 ? z.indices[0] : z.indices[1],
                             slice == 0 ? weight - upper : upper);
#pragma unroll
    for (unsigned i = 0; i < maxChannels; ++i) {
      if (i < channels) blends[i].add(quad);
    }
  }
}

template <unsigned dimensions>
INLINE void filter(Texel& texel, Texture& texture, Point<dimensions> point, unsigned lod) {
  Blend blends[] = {{texture, 0}, {texture, 1}, {texture, 2}, {texture, 3}};
  unsigned level = lod / wholeWeight;
  unsigned weight = wholeWeight - lod % wholeWeight;
  unsigned rest = wholeWeight;
#pragma nounroll
  do {
    addLevel(blends, texel.__count, texture, texture.levels[level++], point, weight);
    weight = rest -= weight;
  } while (weight != 0);
#pragma unroll
  for (unsigned i = 0; i < maxChannels; ++i) {
    if (i < texel.__count) texel.__words[i] = blends[i].result();
  }
}

template <unsigned dimensions>
INLINE void sample(Texel& texel, Texture& texture, Point<dimensions> point, int wantedLod) {
  const int least = read(texture.minLod);
  const unsigned exact = wantedLod == __smelt_base_lod ? least
                                                       : clamp(wantedLod + read(texture.lodBias),
                                                               least, read(texture.maxLod));
  const unsigned nearest = (exact + wholeWeight / 2) / wholeWeight;
  const bool blendsLevels = read(texture.blendsLevels);
  const bool blendsTexels = read(texture.blendsTexels);
  if (texel.__isFloat && (blendsLevels || blendsTexels))
    filter(texel, texture, point, blendsLevels ? exact : nearest * wholeWeight);
  else
    readTexel(texel, texture, point.nearest(texture, texture.levels[nearest]));
}

/// A negative layer is the last one too.
INLINE unsigned clampLayer(Texture& texture, int layer) {
  return atMost(unsigned(layer), read(texture.lastLayer));
}

/// The faces are +x, -x, +y, -y, +z and -z. On an edge, the later axis wins.
INLINE Point<2> projectOnCube(float x, float y, float z, unsigned layer) {
  const bool isZ = abs(z) >= abs(x) && abs(z) >= abs(y);
  const bool isY = !isZ && abs(y) >= abs(x);
  const float major = isZ ? z : isY ? y : x;
  const bool isNegative = major < 0;
  const float across = isY ? x : isZ ? (isNegative ? -x : x) : (isNegative ? z : -z);
  const float down = isY ? (isNegative ? -z : z) : -y;
  const float scale = 1 / abs(major);
  return {{flush(across * scale) * 0.5F + 0.5F, flush(down * scale) * 0.5F + 0.5F},
          layer * image::cubeFaces +
              (isZ   ? 4
               : isY ? 2
                     : 0) +
              isNegative};
}

}  // namespace

EXPORT void __smelt_fetch_texel(Texel* texel, unsigned long long object, int index) {
  Texture& texture = textureAt(object);
  const image::TextureLevel& level = texture.levels[0];
  const Tap tap = {addressOf(level, byteOf(texture, index), 0, 0), false};
  for (unsigned& word : texel->__words) word = 0;
  if (unsigned(index) < read(level.size[0])) readTexel(*texel, texture, tap);
}

EXPORT void __smelt_sample_line(Texel* texel, unsigned long long object, float x, int layer,
                                int lod) {
  Texture& texture = textureAt(object);
  sample(*texel, texture, Point<1>{{x}, clampLayer(texture, layer)}, lod);
}

EXPORT void __smelt_sample_plane(Texel* texel, unsigned long long object, float x, float y,
                                 int layer, int lod) {
  Texture& texture = textureAt(object);
  sample(*texel, texture, Point<2>{{x, y}, clampLayer(texture, layer)}, lod);
}

EXPORT void __smelt_sample_volume(Texel* texel, unsigned long long object, float x, float y,
                                  float z, int lod) {
  sample(*texel, textureAt(object), Point<3>{{x, y, z}, 0}, lod);
}

EXPORT void __smelt_sample_cube(Texel* texel, unsigned long long object, float x, float y, float z,
                                int layer, int lod) {
  Texture& texture = textureAt(object);
  sample(*texel, texture, projectOnCube(x, y, z, clampLayer(texture, layer)), lod);
}

EXPORT void __smelt_gather_texels(Texel* texel, unsigned long long object, float x, float y,
                                  int channel) {
  Texture& texture = textureAt(object);
  const image::TextureLevel& level = texture.levels[0];
  const Point<2> point = {{x, y}, 0};
  const Quad quad = quadAt(texture, level, point.neighbours(texture, level, 0, true),
                           point.neighbours(texture, level, 1, true), {}, wholeWeight);
  const Tap order[] = {quad.taps[2], quad.taps[3], quad.taps[1], quad.taps[0]};
#pragma unroll
  for (unsigned i = 0; i < 4; ++i)
    texel->__words[i] = readChannel(texture, order[i], channel % maxChannels, texel->__isFloat);
}

}  // namespace smelt::texture
