// Correctly rounded half, half2 and bfloat16 arithmetic and conversions, compared bit for bit.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cstdio>

static unsigned long long seed = 8738;
static unsigned lcg() { return (seed = seed * 6364136223846793005ull + 1) >> 32; }

static unsigned fnv(const void* p, size_t bytes) {
  unsigned h = 2166136261u;
  for (size_t i = 0; i < bytes; i++) h = (h ^ ((const unsigned char*)p)[i]) * 16777619u;
  return h;
}

template <class T, size_t N>
static T* upload(const T (&host)[N]) {
  T* dev;
  cudaMalloc(&dev, sizeof host);
  cudaMemcpy(dev, host, sizeof host, cudaMemcpyHostToDevice);
  return dev;
}

constexpr int N = 64, OPS = 8;

__device__ unsigned pack(__half a, __half b) {
  return __half_as_ushort(a) | unsigned(__half_as_ushort(b)) << 16;
}
__device__ unsigned pack(__half2 v) { return pack(__low2half(v), __high2half(v)); }
__device__ unsigned pack(__nv_bfloat16 a, __nv_bfloat16 b) {
  return __bfloat16_as_ushort(a) | unsigned(__bfloat16_as_ushort(b)) << 16;
}

__global__ void arithmetic(const float* in, const __half2* pairs, unsigned (*out)[N]) {
  int t = threadIdx.x;
  float x = in[t], y = in[(t + 9) % N];
  __half a = __float2half(x), b = __float2half_rz(y);
  __half2 p = pairs[t], q = __halves2half2(a, b);
  out[0][t] = pack(a, b);
  out[1][t] = pack(__float2half_ru(x), __float2half_rd(x));
  out[2][t] = pack(__hadd_rn(a, b), __hmul_rn(a, b));
  out[3][t] = pack(__hfma2(p, q, __lowhigh2highlow(p)));
  out[4][t] = pack(__hmax2(__hneg2(p), q)) ^ pack(__hgt2(p, q));
  out[5][t] = pack(__int2half_rn(2041 + t), __float2half(65490.0f + t)) + __half2int_rn(a);
  __nv_bfloat16 c = __float2bfloat16(x), d = __float2bfloat16_rz(y);
  out[6][t] = pack(c, d);
  out[7][t] = pack(__hmul_rn(c, d), __hfma(c, d, c));
}

int main() {
  // Magnitudes lie in [0.5, 16.5), so no result is subnormal.
  auto sample = [] {
    float magnitude = 0.5f + (lcg() >> 14) / 16384.0f;
    return lcg() & 1 ? magnitude : -magnitude;
  };
  float in[N];
  __half2 pairs[N];
  for (int i = 0; i < N; i++) {
    in[i] = sample();
    float low = sample(), high = sample();
    pairs[i] = __floats2half2_rn(low, high);
  }
  unsigned out[OPS][N] = {};
  auto dOut = upload(out);
  arithmetic<<<1, N>>>(upload(in), upload(pairs), dOut);
  cudaMemcpy(out, dOut, sizeof out, cudaMemcpyDeviceToHost);
  const char* names[OPS] = {"convert",  "directed", "addmul", "fma2",
                            "compare2", "limits",   "bf16",   "bf16fma"};
  for (int k = 0; k < OPS; k++)
    printf("%s %08x %08x\n", names[k], out[k][10], fnv(out[k], sizeof out[k]));
  return cudaGetLastError() != cudaSuccess;
}
