#include "runtime/core/textures/limits.h"

#include <algorithm>

#include "image/texture_abi.h"
#include "runtime/core/heap.h"

namespace smelt::runtime {

void addTextureLimits(cudaDeviceProp& properties) {
  constexpr int widest = image::maxTextureSide;
  constexpr int side = 32768;
  constexpr int layers = 2048;
  const auto set = [](int* limits, std::initializer_list<int> values) {
    std::ranges::copy(values, limits);
  };
  properties.textureAlignment = properties.surfaceAlignment = Heap::alignment;
  properties.texturePitchAlignment = texturePitchAlignment;
  properties.maxTexture1D = widest;
  properties.maxTexture1DLinear = maxLinearTexels;
  properties.maxTexture1DMipmap = properties.maxSurface1D = side;
  properties.maxTextureCubemap = properties.maxSurfaceCubemap = side;
  set(properties.maxTexture2DLinear, {widest, 65000, 2097120});
  set(properties.maxTexture3DAlt, {8192, 8192, side});
  for (int* limits : {properties.maxTexture2DMipmap, properties.maxTexture2DGather})
    set(limits, {side, side});
  for (int* limits : {properties.maxTexture2D, properties.maxSurface2D})
    set(limits, {widest, 65536});
  for (int* limits : {properties.maxTexture3D, properties.maxSurface3D})
    set(limits, {16384, 16384, 16384});
  for (int* limits : {properties.maxTexture1DLayered, properties.maxSurface1DLayered})
    set(limits, {side, layers});
  for (int* limits : {properties.maxTexture2DLayered, properties.maxSurface2DLayered})
    set(limits, {side, side, layers});
  for (int* limits : {properties.maxTextureCubemapLayered, properties.maxSurfaceCubemapLayered})
    set(limits, {side, 2046});
}

const cudaDeviceProp& textureLimits() {
  static const cudaDeviceProp limits = [] {
    cudaDeviceProp properties{};
    addTextureLimits(properties);
    return properties;
  }();
  return limits;
}

}  // namespace smelt::runtime
