// Every format, address mode and filter in two dimensions, to the bit.
#include <cmath>
#include <cstdio>

#include "common.h"

constexpr int width = 13, height = 6, samples = 512;

template <class T>
__global__ void sample(cudaTextureObject_t texture, const float2* points, T* results) {
  results[threadIdx.x] = tex2D<T>(texture, points[threadIdx.x].x, points[threadIdx.x].y);
}

template <class T>
unsigned sweep(cudaArray_t array, cudaTextureDesc sampler) {
  std::vector<float2> points(samples);
  const float2 size = sampler.normalizedCoords ? float2{1, 1} : float2{width, height};
  for (float2& point : points) point = {between(-1, 2) * size.x, between(-1, 2) * size.y};
  const float special[] = {0, 1, -1e-30f, 1e30f, -INFINITY, NAN, 1e-40f, 3.0f / width};
  for (int i = 0; i < 8; ++i) points[i].x = points[i + 8].y = special[i];
  const cudaTextureObject_t texture = textureOf(array, sampler);
  const Buffer<float2> input(points);
  const Buffer<T> results(samples);
  sample<<<1, samples>>>(texture, input.data, results.data);
  cudaDestroyTextureObject(texture);
  return results.hash();
}

/// Prints a hash for each filter and kind of coordinates, over all address modes.
template <class T>
void test(const char* name, cudaChannelFormatDesc format, cudaTextureReadMode mode, bool filters) {
  cudaArray_t array;
  cudaMallocArray(&array, &format, width, height);
  fill(array);
  printf("%s", name);
  for (int variant = 0; variant < (filters ? 4 : 2); ++variant) {
    unsigned hash = 0;
    for (int address = 0; address < 4; ++address) {
      cudaTextureDesc sampler = {};
      sampler.addressMode[0] = cudaTextureAddressMode(address);
      sampler.addressMode[1] = cudaTextureAddressMode(3 - address);
      sampler.normalizedCoords = variant % 2;
      sampler.filterMode = cudaTextureFilterMode(variant / 2);
      sampler.readMode = mode;
      for (float& channel : sampler.borderColor) channel = between(-1, 1);
      hash = hash * 31 + sweep<T>(array, sampler);
    }
    printf(" %08x", hash);
  }
  printf("\n");
  cudaFreeArray(array);
}

int main() {
  const auto element = cudaReadModeElementType, normalized = cudaReadModeNormalizedFloat;
  test<float>("float", cudaCreateChannelDesc<float>(), element, true);
  test<float>("half", cudaCreateChannelDescHalf(), element, true);
  test<float>("unit char", cudaCreateChannelDesc<signed char>(), normalized, true);
  test<float>("unit ushort", cudaCreateChannelDesc<unsigned short>(), normalized, true);
  test<float4>("float4", cudaCreateChannelDesc<float4>(), element, true);
  test<float4>("two of four", cudaCreateChannelDesc<float2>(), element, true);
  test<float4>("half4", cudaCreateChannelDescHalf4(), element, true);
  test<float4>("unit uchar4", cudaCreateChannelDesc<uchar4>(), normalized, true);
  test<float4>("unit short4", cudaCreateChannelDesc<short4>(), normalized, true);
  test<int2>("int2", cudaCreateChannelDesc<int2>(), element, false);
  test<int2>("char2", cudaCreateChannelDesc<char2>(), element, false);
  test<unsigned short>("ushort", cudaCreateChannelDesc<unsigned short>(), element, false);
  return cudaGetLastError() != cudaSuccess;
}
