// Levels of detail, in 256ths. Those from gradients use the approximations of NVIDIA's devices.
#include "addressing.h"

namespace smelt::texture {
namespace {

using Vector = float __attribute__((ext_vector_type(3)));

/// Beyond any level, whatever the bias.
constexpr float lodLimit = 1024;

INLINE float longestOf(Vector v) { return atLeast(atLeast(abs(v.x), abs(v.y)), abs(v.z)); }

INLINE float roughLength(Vector v) {
  const float low = atMost(abs(v.x), abs(v.y));
  const float high = atLeast(abs(v.x), abs(v.y));
  return longestOf(v) + clamp(abs(v.z), low, high) * (11.0F / 32) + atMost(low, abs(v.z)) * 0.25F;
}

/// From the longest of a pixel's sides and diagonals, which are given in texels.
INLINE int lodOfFootprint(Vector dx, Vector dy) {
  const float diagonal = atLeast(roughLength(dx + dy), roughLength(dx - dy)) * (11.0F / 16);
  const float longest = atLeast(atLeast(roughLength(dx), roughLength(dy)), diagonal);
  return __smelt_lod(__nv_log2f(longest) + 0.5F / wholeWeight);
}

INLINE Vector onUnitCube(Vector direction) { return direction * (1 / longestOf(direction)); }

}  // namespace

EXPORT int __smelt_lod(float level) {
  return int(clamp(flush(level), -lodLimit, lodLimit) * wholeWeight);
}

EXPORT int __smelt_lod_of_gradients(unsigned long long object, float xByX, float yByX, float zByX,
                                    float xByY, float yByY, float zByY) {
  const auto& size = textureAt(object).levels[0].size;
  const Vector texels = {float(read(size[0])), float(read(size[1])), float(read(size[2]))};
  return lodOfFootprint(Vector{xByX, yByX, zByX} * texels, Vector{xByY, yByY, zByY} * texels);
}

EXPORT int __smelt_lod_of_cube_gradients(unsigned long long object, float x, float y, float z,
                                         float xByX, float yByX, float zByX, float xByY, float yByY,
                                         float zByY) {
  const float texels = float(read(textureAt(object).levels[0].size[0])) * 0.5F;
  const Vector direction = {x, y, z};
  const Vector centre = onUnitCube(direction);
  return lodOfFootprint((onUnitCube(direction + Vector{xByX, yByX, zByX}) - centre) * texels,
                        (onUnitCube(direction + Vector{xByY, yByY, zByY}) - centre) * texels);
}

}  // namespace smelt::texture
