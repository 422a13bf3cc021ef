// Copies to, from and between arrays; surfaces; and the statuses of bad requests.
#include <cstdio>
#include <numeric>

#include "common.h"

// These names are free for a program to use.
struct texture {
  int id;
};
__device__ int surface = 7;

constexpr int width = 7, height = 4, rowBytes = width * 4;
const cudaChannelFormatDesc words = cudaCreateChannelDesc<unsigned>();

#define SHOW(...) printf("%d %s\n", __VA_ARGS__, #__VA_ARGS__)

cudaError_t allocate(cudaExtent size, unsigned flags, cudaChannelFormatDesc format = words) {
  cudaArray_t array;
  return cudaMalloc3DArray(&array, &format, size, flags);
}

cudaArray_t newArray(cudaExtent size, unsigned flags = 0, cudaChannelFormatDesc format = words) {
  cudaArray_t array;
  cudaMalloc3DArray(&array, &format, size, flags | cudaArraySurfaceLoadStore);
  fill(array);
  return array;
}

void print(const char* name, cudaArray_t array) {
  const Buffer<unsigned> copy(width * height);
  cudaMemcpy2DFromArray(copy.data, rowBytes, array, 0, 0, rowBytes, height, cudaMemcpyDefault);
  printf("%s %08x\n", name, copy.hash());
}

void testCopies() {
  const cudaArray_t first = newArray({width, height, 0}), second = newArray({width, height, 0});
  unsigned char bytes[256];
  std::iota(bytes, bytes + 256, 0);
  cudaMemcpy2DToArray(first, 4, 1, bytes, 40, 12, 2, cudaMemcpyHostToDevice);
  print("rectangle", first);
  cudaMemcpyToArray(first, 20, 0, bytes + 9, 76, cudaMemcpyHostToDevice);
  print("run", first);
  cudaMemcpyArrayToArray(second, 4, 0, first, 12, 1, 60);
  print("run between", second);
  cudaMemcpy2DArrayToArray(second, 16, 2, first, 0, 0, 12, 2);
  print("rectangle between", second);
  cudaMemcpyFromArray(bytes, second, 8, 1, 40, cudaMemcpyDeviceToHost);
  printf("read %d %d %d\n", bytes[0], bytes[39], bytes[40]);

  cudaMemcpy3DParms copy = {};
  copy.srcArray = newArray({5, 5, 5});
  copy.srcPos = {1, 2, 3};
  copy.dstArray = first;
  copy.dstPos = {2, 1, 0};
  copy.extent = {4, 3, 1};
  copy.kind = cudaMemcpyDeviceToDevice;
  SHOW(cudaMemcpy3D(&copy));
  print("box", first);
  copy.extent.width = 5;
  SHOW(cudaMemcpy3D(&copy));

  const Buffer<unsigned> source(std::vector<unsigned>(8, 5));
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMemcpy2DToArrayAsync(first, 0, 0, source.data, 16, 16, 2, cudaMemcpyDeviceToDevice, stream);
  cudaStreamEndCapture(stream, &graph);
  print("captured", first);
  cudaGraphInstantiateWithFlags(&executable, graph, 0);
  cudaGraphLaunch(executable, stream);
  print("replayed", first);

  SHOW(cudaMemcpy2DToArray(first, 4, 0, bytes, 32, 28, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArray(first, 0, 0, bytes, 16, 28, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArray(first, 0, 0, bytes, 32, 28, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyToArray(first, 8, 1, bytes, 80, cudaMemcpyHostToDevice));
}

__global__ void useSurfaces(cudaSurfaceObject_t plane, cudaSurfaceObject_t volume,
                            cudaSurfaceObject_t layers, unsigned* results) {
  const int x = int(threadIdx.x) - 2, y = int(threadIdx.y) - 2;
  unsigned sum = surf2Dread<unsigned>(plane, x * 4, y, cudaBoundaryModeClamp);
  sum = sum * 31 + surf2Dread<unsigned char>(plane, x * 3, y, cudaBoundaryModeZero);
  sum = sum * 31 + surf3Dread<ushort2>(volume, x * 4, 1, y, cudaBoundaryModeClamp).y;
  uint2 pair;
  surf2DLayeredread(&pair, layers, x * 8, y, 1, cudaBoundaryModeZero);
  results[threadIdx.y * blockDim.x + threadIdx.x] = sum * 31 + pair.y;
}

__global__ void writeSurface(cudaSurfaceObject_t plane, texture tag) {
  const int x = int(threadIdx.x) - 2, y = int(threadIdx.y) - 2;
  surf2Dwrite(short(x * y + surface + tag.id), plane, x * 4 + 2, y, cudaBoundaryModeZero);
}

void testSurfaces() {
  const cudaArray_t arrays[] = {newArray({width, height, 0}), newArray({4, 3, 5}),
                                newArray({6, 3, 2}, cudaArrayLayered)};
  cudaSurfaceObject_t surfaces[3];
  for (int i = 0; i < 3; ++i) {
    const cudaResourceDesc resource = resourceOf(arrays[i]);
    cudaCreateSurfaceObject(&surfaces[i], &resource);
  }
  const Buffer<unsigned> results(12 * 8);
  useSurfaces<<<1, dim3(12, 8)>>>(surfaces[0], surfaces[1], surfaces[2], results.data);
  printf("surface reads %08x\n", results.hash());
  writeSurface<<<1, dim3(12, 8)>>>(surfaces[0], {3});
  print("surface writes", arrays[0]);
  cudaResourceDesc resource;
  cudaGetSurfaceObjectResourceDesc(&resource, surfaces[1]);
  SHOW(resource.res.array.array == arrays[1]);
}

cudaError_t create(cudaResourceDesc resource, int filter = 0, int readMode = 0) {
  cudaTextureDesc sampler = {};
  sampler.filterMode = cudaTextureFilterMode(filter);
  sampler.readMode = cudaTextureReadMode(readMode);
  cudaTextureObject_t object;
  return cudaCreateTextureObject(&object, &resource, &sampler, nullptr);
}

cudaResourceDesc rows(void* start, size_t pitch) {
  cudaResourceDesc resource = {cudaResourceTypePitch2D};
  resource.res.pitch2D = {start, words, 4, 4, pitch};
  return resource;
}

void testStatuses() {
  SHOW(allocate({4, 4, 0}, 0, cudaCreateChannelDesc<float3>()));
  SHOW(allocate({4, 4, 0}, 0, cudaCreateChannelDesc(8, 16, 0, 0, cudaChannelFormatKindSigned)));
  SHOW(allocate({4, 0, 4}, 0));
  SHOW(allocate({4, 4, 0}, cudaArrayLayered));
  SHOW(allocate({4, 5, 6}, cudaArrayCubemap));
  SHOW(allocate({4, 4, 4}, cudaArrayTextureGather));
  SHOW(allocate({1 << 20, 0, 0}, 0));
  const Buffer<char> memory(1024);
  SHOW(create(rows(memory.data, 32)));
  SHOW(create(rows(memory.data, 36)));
  SHOW(create(rows(memory.data + 32, 32)));
  SHOW(create(rows(memory.data, 32), cudaFilterModeLinear));
  SHOW(create(rows(memory.data, 32), cudaFilterModePoint, cudaReadModeNormalizedFloat));
  SHOW(create(resourceOf(nullptr)));
}

int main() {
  testCopies();
  testSurfaces();
  testStatuses();
}
