// A 2D array written through a surface, then sampled with every address mode and linear filtering.
#include <cstdio>

static unsigned long long seed = 9783;
static unsigned lcg() { return (seed = seed * 6364136223846793005ull + 1) >> 32; }

static unsigned fnv(const void* p, size_t bytes) {
  unsigned h = 2166136261u;
  for (size_t i = 0; i < bytes; i++) h = (h ^ ((const unsigned char*)p)[i]) * 16777619u;
  return h;
}

constexpr int W = 16, H = 8, SIDE = 24;

__global__ void brighten(cudaSurfaceObject_t surface) {
  int x = threadIdx.x, y = threadIdx.y;
  float v = surf2Dread<float>(surface, x * sizeof(float), y);
  surf2Dwrite(v + 16 * ((x ^ y) & 3), surface, x * sizeof(float), y);
}

__global__ void sample(cudaTextureObject_t texture, float2 shift, float2 scale, int* out) {
  float x = int(threadIdx.x) - 4 + shift.x, y = int(threadIdx.y) - 8 + shift.y;
  out[threadIdx.y * SIDE + threadIdx.x] =
      __float2int_rn(tex2D<float>(texture, x * scale.x, y * scale.y));
}

static void report(const char* name, const cudaResourceDesc& resource, cudaTextureAddressMode mode,
                   bool normalized, bool linear) {
  cudaTextureDesc desc = {};
  desc.addressMode[0] = desc.addressMode[1] = mode;
  desc.filterMode = linear ? cudaFilterModeLinear : cudaFilterModePoint;
  desc.normalizedCoords = normalized;
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &desc, nullptr);
  int out[SIDE * SIDE], *dOut;
  cudaMalloc(&dOut, sizeof out);
  // Texels are multiples of 16 and weights multiples of 1/8, so filtered values are integers.
  float2 shift = linear ? make_float2(0.75f, 1.0f) : make_float2(0.5f, 0.5f);
  float2 scale = normalized ? make_float2(1.0f / W, 1.0f / H) : make_float2(1, 1);
  sample<<<1, dim3(SIDE, SIDE)>>>(texture, shift, scale, dOut);
  cudaMemcpy(out, dOut, sizeof out, cudaMemcpyDeviceToHost);
  printf("%s %d %d %08x\n", name, out[1], out[10 * SIDE + 9], fnv(out, sizeof out));
  cudaDestroyTextureObject(texture);
  cudaFree(dOut);
}

int main() {
  float texels[H][W];
  for (auto& row : texels)
    for (float& v : row) v = 16 * (lcg() % 12);
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array;
  cudaMallocArray(&array, &format, W, H, cudaArraySurfaceLoadStore);
  cudaMemcpy2DToArray(array, 0, 0, texels, sizeof texels[0], sizeof texels[0], H,
                      cudaMemcpyHostToDevice);
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  cudaSurfaceObject_t surface;
  cudaCreateSurfaceObject(&surface, &resource);
  brighten<<<1, dim3(W, H)>>>(surface);
  report("clamp", resource, cudaAddressModeClamp, false, false);
  report("border", resource, cudaAddressModeBorder, false, false);
  report("wrap", resource, cudaAddressModeWrap, true, false);
  report("mirror", resource, cudaAddressModeMirror, true, false);
  report("linear clamp", resource, cudaAddressModeClamp, false, true);
  report("linear wrap", resource, cudaAddressModeWrap, true, true);
  cudaDestroySurfaceObject(surface);
  cudaFreeArray(array);
  return cudaGetLastError() != cudaSuccess;
}
