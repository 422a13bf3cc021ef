// Texture and surface references. CUDA 12 retired them, so nvcc cannot record this case: its
// output follows from CUDA's documented rules.
#include <cstdio>

#include "common.h"

texture<float, 1, cudaReadModeElementType> numbers;
static texture<float, 2> picture;
static texture<int> unused;
namespace shades {
texture<uchar2, cudaTextureType1D, cudaReadModeNormalizedFloat> pairs;
}
surface<void, 2> canvas;

__device__ float fetchFrom(texture<float> byValue, int index) { return tex1Dfetch(byValue, index); }

__global__ void readNumbers(float* results) {
  const int i = threadIdx.x;
  results[i] = i % 2 ? tex1Dfetch(numbers, i) : fetchFrom(numbers, i);
}

__global__ void readPairs(float* results) {
  results[threadIdx.x] = tex1Dfetch(shades::pairs, threadIdx.x).y;
}

__global__ void paint(float*) { surf2Dwrite(threadIdx.x * 10.0f, canvas, threadIdx.x * 4, 0); }

__global__ void readPicture(float* results) {
  results[threadIdx.x] = tex2D(picture, threadIdx.x + 0.75f, 0.5f);
}

void show(const char* name, void (*kernel)(float*)) {
  const Buffer<float> results(4);
  kernel<<<1, 4>>>(results.data);
  printf("%s", name);
  for (const float value : results.read()) printf(" %g", value);
  printf("\n");
}

int main() {
  const Buffer<float> memory({1, 2, 3, 4, 5, 6, 7, 8});
  show("never bound", readNumbers);
  cudaBindTexture(nullptr, numbers, memory.data, 3 * sizeof(float));
  show("three", readNumbers);
  size_t offset = 1;
  cudaBindTexture(&offset, numbers, memory.data + 1);
  show("from the second", readNumbers);
  printf("offset %zu\n", offset);
  cudaUnbindTexture(numbers);
  show("unbound", readNumbers);

  const Buffer<uchar2> bytes({{1, 0}, {2, 51}, {3, 102}, {4, 255}});
  cudaBindTexture(nullptr, shades::pairs, bytes.data);
  show("normalised", readPairs);

  cudaArray_t array;
  cudaMallocArray(&array, &picture.channelDesc, 4, 1, cudaArraySurfaceLoadStore);
  cudaBindSurfaceToArray(canvas, array);
  paint<<<1, 4>>>(nullptr);
  cudaBindTextureToArray(picture, array);
  show("point", readPicture);
  picture.filterMode = cudaFilterModeLinear;
  show("linear, set while bound", readPicture);
  picture.addressMode[0] = cudaAddressModeBorder;
  cudaBindTexture2D(nullptr, picture, memory.data, 4, 1, 32);
  show("pitched, with a border", readPicture);

  printf("unused %d\n", cudaBindTexture(nullptr, unused, memory.data));
  printf("last error %d\n", cudaGetLastError());
  unused.filterMode = cudaFilterModeLinear;
  printf("filtered integers %d\n", cudaBindTexture(nullptr, unused, memory.data));
  printf("another format %d\n", cudaBindTextureToArray(picture, array, unused.channelDesc));
  printf("no reference %d\n", cudaUnbindTexture(textureReference()));
}
