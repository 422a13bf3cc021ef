// The status of memory calls that are wrong, empty or unusual.
#include "show.h"

__device__ int table[4] = {1, 2, 3, 4};
__global__ void touch() { ++table[0]; }

static char *device, *pinned;
alignas(4096) static char host[8192];

static void allocation() {
  void* p = host;
  size_t pitch = 1;
  SHOW(cudaMalloc(nullptr, 16));
  SHOW(cudaMalloc(&p, 0));
  printf("null %d\n", p == nullptr);
  SHOW(cudaMalloc(&p, size_t(1) << 50));
  SHOW(cudaMalloc(&p, ~size_t(0)));
  SHOW(cudaMallocPitch(&p, &pitch, 0, 4));
  SHOW(cudaMallocPitch(&p, nullptr, 4, 4));
  SHOW(cudaMallocHost(&p, 0));
  SHOW(cudaHostAlloc(&p, 16, 0x80));
  SHOW(cudaFree(nullptr));
  SHOW(cudaFree(device + 16));
  SHOW(cudaFree(host));
  SHOW(cudaFree(pinned));
  SHOW(cudaFreeHost(nullptr));
  SHOW(cudaFreeHost(device));
  SHOW(cudaFreeHost(host));
  cudaMalloc(&p, 16);
  SHOW(cudaFree(p));
  SHOW(cudaFree(p));
}

static void copies() {
  SHOW(cudaMemcpy(device, host, 1000, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 1001, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, device + 500, 501, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, device, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyKind(7)));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(device, device + 8, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, device + 8, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(host, host + 8, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(pinned, device, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(pinned, device, 101, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy2D(device, 8, host, 16, 12, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 8, host, 16, 12, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 500, host, 16, 12, 3, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 0, host, 0, 0, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpyPeer(device, 0, device + 8, 0, 4));
  SHOW(cudaMemcpyPeer(device, 99, device + 8, 0, 4));
  SHOW(cudaMemset(device, 0, 1001));
  SHOW(cudaMemset(host, 0, 4));
  SHOW(cudaMemset(pinned, 0, 4));
  SHOW(cudaMemset(nullptr, 0, 0));
  SHOW(cudaMemset2D(device, 8, 0, 12, 2));
  SHOW(cudaMemset2D(device, 8, 0, 12, 1));

  cudaMemcpy3DParms box = {};
  SHOW(cudaMemcpy3D(nullptr));
  box.srcPtr = make_cudaPitchedPtr(host, 16, 16, 4);
  box.dstPtr = make_cudaPitchedPtr(device, 16, 16, 4);
  box.kind = cudaMemcpyHostToDevice;
  SHOW((box.extent = make_cudaExtent(16, 4, 0), cudaMemcpy3D(&box)));
  SHOW((box.extent = make_cudaExtent(17, 4, 2), cudaMemcpy3D(&box)));
  SHOW((box.extent = make_cudaExtent(16, 5, 2), cudaMemcpy3D(&box)));
  SHOW((box.extent = make_cudaExtent(16, 4, 20), cudaMemcpy3D(&box)));
}

static void symbols() {
  void* p = nullptr;
  size_t bytes = 0;
  SHOW(cudaGetSymbolSize(&bytes, table));
  printf("size %zu\n", bytes);
  SHOW(cudaGetSymbolAddress(&p, host));
  SHOW(cudaMemcpyToSymbol(host, host, 4));
  SHOW(cudaMemcpyToSymbol(table, host, 20));
  SHOW(cudaMemcpyToSymbol(table, host, 4, 16));
  SHOW(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyFromSymbol(host, table, 4, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpyFromSymbol(device, table, 4, 12, cudaMemcpyDeviceToDevice));
}

static void describe(const char* name, const void* pointer) {
  cudaPointerAttributes is = {};
  const cudaError_t status = cudaPointerGetAttributes(&is, pointer);
  printf("%s: %d type %d device %d host pointer %d\n", name, status, is.type, is.device,
         is.hostPointer == pointer);
}

static void hostMemory() {
  unsigned flags = 0;
  void* p = nullptr;
  describe("device", device + 3);
  describe("pinned", pinned + 3);
  describe("ordinary", host);
  SHOW(cudaHostGetFlags(&flags, pinned));
  printf("flags %u\n", flags);
  SHOW(cudaHostGetFlags(&flags, host));
  SHOW(cudaHostGetDevicePointer(&p, host, 0));
  SHOW(cudaHostGetDevicePointer(&p, pinned, 1));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostRegister(host, 0, 0));
  SHOW(cudaHostRegister(host, 4096, 0));
  describe("registered", host + 3);
  SHOW(cudaHostRegister(host, 4096, 0));
  SHOW(cudaHostRegister(pinned, 16, 0));
  SHOW(cudaHostUnregister(host + 16));
  SHOW(cudaHostUnregister(host));
}

int main() {
  cudaMalloc(&device, 1000);
  cudaMallocHost(&pinned, 100);
  touch<<<1, 1>>>();
  allocation();
  copies();
  symbols();
  hostMemory();
  SHOW(cudaDeviceSynchronize());
}
