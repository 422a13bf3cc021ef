// Copies and fills at awkward offsets, sizes and pitches, between every kind of memory.
#include <cstring>
#include <vector>

#include "show.h"

constexpr size_t bytes = 9'000'001;

__global__ void scramble(unsigned char* data, size_t count) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) data[i] = data[i] * 5 + i / 7;
}

static void show(const char* name, const void* data, size_t count = bytes) {
  std::vector<char> copy(count);
  const cudaError_t status = cudaMemcpy(copy.data(), data, count, cudaMemcpyDefault);
  printf("%s: %d %d %08x\n", name, cudaGetLastError(), status, checksum(copy.data(), count));
}

static void linear(unsigned char* first, unsigned char* second, unsigned char* pinned,
                   unsigned char* host) {
  cudaMemcpy(first, host, bytes, cudaMemcpyHostToDevice);
  show("upload", first);
  cudaMemset(second, 0x1ab, bytes);
  cudaMemcpy(second + 3, first + 10, bytes - 11, cudaMemcpyDeviceToDevice);
  show("device to device", second);
  for (size_t start = 0; start < 5; ++start) {
    for (size_t count : {1, 2, 3, 4, 7, 64, 65, 67, 130}) {
      cudaMemset(first + start * 4097 + count * 16, int(start + count), count);
    }
  }
  show("ragged fills", first, 30000);

  cudaMemcpy(pinned, second, bytes, cudaMemcpyDeviceToHost);
  printf("pinned download %08x\n", checksum(pinned, bytes));
  cudaMemset(pinned + 1, 9, 1001);
  printf("pinned fill %08x\n", checksum(pinned, 2000));
  scramble<<<8, 256>>>(pinned + 5, 2000);
  unsigned char* mapped;
  cudaHostGetDevicePointer(&mapped, pinned + 4000, 0);
  scramble<<<8, 256>>>(mapped, 2000);
  cudaMemcpy(host, pinned, 8000, cudaMemcpyHostToHost);
  printf("kernels on pinned memory %08x\n", checksum(host, 8000));

  // The source of an asynchronous copy from ordinary memory may change as soon as it returns.
  for (int i = 0; i < 300; ++i) {
    const int value = i * i;
    cudaMemcpyAsync(first + i * sizeof value, &value, sizeof value, cudaMemcpyHostToDevice);
    scramble<<<1, 4>>>(first + i * sizeof value, sizeof value);
  }
  show("small uploads", first, 1200);
}

static void pitched(unsigned char* host) {
  constexpr size_t width = 1001, height = 3000;
  unsigned char* rows;
  size_t pitch;
  cudaMallocPitch(&rows, &pitch, width, height);
  printf("pitch %zu\n", pitch);
  cudaMemset(rows, 0, pitch * height);
  cudaMemcpy2D(rows, pitch, host + 1, 2003, width, height, cudaMemcpyHostToDevice);
  cudaMemset2D(rows + 5 * pitch + 3, pitch, 7, 301, 100);
  cudaMemset2D(rows + 999, pitch, 8, 1, height);
  cudaMemcpy2D(rows + 500, pitch, rows + 10, pitch, 33, height, cudaMemcpyDeviceToDevice);
  show("rows", rows, pitch * height);
  cudaMemcpy2D(host + 2, 1500, rows + 1, pitch, width - 1, height, cudaMemcpyDeviceToHost);
  printf("rows back %08x\n", checksum(host, bytes));
  cudaFree(rows);
}

static void boxes(unsigned char* host) {
  cudaPitchedPtr volume;
  cudaMalloc3D(&volume, make_cudaExtent(50, 20, 10));
  printf("volume %zu %zu %zu\n", volume.pitch, volume.xsize, volume.ysize);
  cudaMemset3D(volume, 1, make_cudaExtent(volume.pitch, 20, 10));
  cudaMemset3D(volume, 2, make_cudaExtent(13, 7, 4));
  cudaMemcpy3DParms box = {};
  box.srcPtr = make_cudaPitchedPtr(host, 70, 70, 30);
  box.srcPos = make_cudaPos(3, 4, 5);
  box.dstPtr = volume;
  box.dstPos = make_cudaPos(9, 2, 1);
  box.extent = make_cudaExtent(31, 11, 6);
  box.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&box);
  show("box", volume.ptr, volume.pitch * 200);

  cudaMemcpy3DPeerParms across = {};
  across.srcPtr = volume;
  across.extent = make_cudaExtent(50, 20, 10);
  cudaMalloc3D(&across.dstPtr, across.extent);
  cudaMemcpy3DPeer(&across);

  box = {};
  box.srcPtr = across.dstPtr;
  box.dstPtr = make_cudaPitchedPtr(host, 50, 50, 20);
  box.extent = make_cudaExtent(50, 20, 10);
  box.kind = cudaMemcpyDeviceToHost;
  cudaMemcpy3D(&box);
  printf("box back %08x\n", checksum(host, 11000));
}

int main() {
  std::vector<unsigned char> host(bytes);
  for (size_t i = 0; i < bytes; ++i) host[i] = i * 2654435761u >> 13;
  unsigned char *first, *second, *pinned;
  cudaMalloc(&first, bytes);
  cudaMalloc(&second, bytes);
  cudaHostAlloc(&pinned, bytes, cudaHostAllocMapped);
  linear(first, second, pinned, host.data());
  pitched(host.data());
  boxes(host.data());
  SHOW(cudaDeviceSynchronize());
}
