// Lines, volumes, layers, cubes, mipmaps, gathers and plain memory, to the bit.
#include <cstdio>

#include "common.h"

constexpr int samples = 256;
enum Fetch { Line, Volume, LineLayer, PlaneLayer, CubeLayer, Level, Gradient, Gather, Index };

template <Fetch fetch>
__global__ void sample(cudaTextureObject_t t, const float4* points, float* results) {
  const float4 p = points[threadIdx.x];
  const int layer = int(threadIdx.x % 6) - 1;
  float& result = results[threadIdx.x];
  if (fetch == Line) tex1D(&result, t, p.x);
  if (fetch == Volume) result = tex3D<float>(t, p.x, p.y, p.z);
  if (fetch == LineLayer) result = tex1DLayered<float>(t, p.x, layer);
  if (fetch == PlaneLayer) result = tex2DLayered<float>(t, p.x, p.y, layer);
  if (fetch == CubeLayer) result = texCubemapLayered<float>(t, p.x, p.y, p.z, layer);
  if (fetch == Level) result = tex2DLod<float>(t, p.x, p.y, p.w * 3);
  if (fetch == Gradient) {
    const float step = (1 << threadIdx.x % 5) / 16.0f;
    result = tex2DGrad<float>(t, p.x, p.y, {step, 0}, {0, step / 2});
  }
  if (fetch == Gather) {
    const float4 four = tex2Dgather<float4>(t, p.x, p.y, 1);
    result = layer < 1 ? four.x : layer < 2 ? four.y : layer < 3 ? four.z : four.w;
  }
  if (fetch == Index) result = tex1Dfetch<float>(t, int(threadIdx.x) - 20);
}

template <Fetch fetch>
void test(const char* name, const cudaResourceDesc& resource) {
  printf("%s", name);
  for (int variant = 0; variant < 4; ++variant) {
    cudaTextureDesc sampler = {};
    for (auto& mode : sampler.addressMode) mode = cudaTextureAddressMode(variant);
    sampler.normalizedCoords = fetch != Index;
    sampler.filterMode = cudaTextureFilterMode(variant != 1);
    sampler.mipmapFilterMode = cudaTextureFilterMode(fetch == Level && variant != 2);
    sampler.mipmapLevelBias = variant / 16.0f;
    sampler.maxMipmapLevelClamp = variant + 1.5f;
    std::vector<float4> points(samples);
    for (float4& p : points) p = {between(-1, 2), between(-1, 2), between(-1, 2), between(-1, 2)};
    const cudaTextureObject_t texture = textureOf(resource, sampler);
    const Buffer<float4> input(points);
    const Buffer<float> results(samples);
    sample<fetch><<<1, samples>>>(texture, input.data, results.data);
    printf(" %08x", results.hash());
    cudaDestroyTextureObject(texture);
  }
  printf("\n");
}

template <class T = float>
cudaResourceDesc array(cudaExtent size, unsigned flags = 0) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  cudaArray_t array;
  cudaMalloc3DArray(&array, &format, size, flags);
  fill(array);
  return resourceOf(array);
}

cudaResourceDesc mipmap(cudaExtent size, unsigned levels) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
  cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, size, levels);
  for (unsigned level = 0; level < levels; ++level) {
    cudaArray_t array;
    cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level);
    fill(array);
  }
  return resource;
}

int main() {
  test<Line>("line", array({11, 0, 0}));
  test<Line>("long line", array({70001, 0, 0}));
  test<Volume>("volume", array({5, 6, 7}));
  test<LineLayer>("line layers", array({9, 0, 3}, cudaArrayLayered));
  test<PlaneLayer>("plane layers", array({9, 4, 3}, cudaArrayLayered));
  test<CubeLayer>("cubes", array({4, 4, 12}, cudaArrayLayered | cudaArrayCubemap));
  test<Level>("levels", mipmap({13, 10, 0}, 4));
  test<Gradient>("gradients", mipmap({16, 16, 0}, 5));
  test<Gather>("gather", array<float2>({7, 5, 0}, cudaArrayTextureGather));

  std::vector<float> values(200);
  for (float& value : values) value = between(0, 100);
  const Buffer<float> memory(values);
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {memory.data, cudaCreateChannelDesc<float>(), 190 * sizeof(float)};
  test<Index>("linear", resource);
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {memory.data, cudaCreateChannelDesc<float>(), 11, 12, 64};
  test<Level>("pitched", resource);
  return cudaGetLastError() != cudaSuccess;
}
