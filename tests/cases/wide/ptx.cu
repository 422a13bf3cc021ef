// Inline PTX for lane registers, bit fields, lop3, carry chains, predicates and a shuffle scan.
#include <cstdio>

static unsigned long long seed = 9849;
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

constexpr int N = 64, OPS = 7;

__device__ unsigned scanStep(unsigned value, int distance) {
  asm volatile(
      "{\n"
      "  .reg .u32 below;\n"
      "  .reg .pred valid;\n"
      "  shfl.sync.up.b32 below|valid, %0, %1, 0, 0xffffffff;\n"
      "  @valid add.u32 %0, %0, below;\n"
      "}"
      : "+r"(value)
      : "r"(distance));
  return value;
}

template <int Table>
__device__ unsigned lop3(unsigned a, unsigned b, unsigned c) {
  unsigned r;
  asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(r) : "r"(a), "r"(b), "r"(c), "n"(Table));
  return r;
}

__global__ void run(const unsigned* in, unsigned (*out)[N]) {
  int t = threadIdx.x;
  unsigned a = in[t], b = in[t + 1], c = in[t + 2], lane, lower, field, r;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lower));
  out[0][t] = __popc(__ballot_sync(0xffffffffu, a & 1) & lower) * 32 + lane;

  asm("bfe.s32 %0, %1, %2, 7;" : "=r"(field) : "r"(a), "r"(lane % 25));
  asm("bfi.b32 %0, %1, %2, 4, 12;" : "=r"(r) : "r"(field), "r"(b));
  out[1][t] = r;
  out[2][t] = lop3<0xe8>(a, b, c) + lop3<0xca>(a, b, c);

  unsigned low = a, middle = b, high = 0;
  asm("mad.lo.cc.u32 %0, %3, %4, %0;\n"
      "madc.hi.cc.u32 %1, %3, %4, %1;\n"
      "addc.u32 %2, %2, 0;"
      : "+r"(low), "+r"(middle), "+r"(high)
      : "r"(c), "r"(~b));
  out[3][t] = low + middle * 3 + high * 5;

  asm("prmt.b32 %0, %1, %2, 0x8c27;" : "=r"(r) : "r"(a), "r"(b));
  out[4][t] = r;
  asm("{ .reg .pred p; setp.lt.s32 p, %1, %2; selp.b32 %0, %3, 77, p; }"
      : "=r"(r)
      : "r"(a), "r"(b), "r"(c));
  out[5][t] = r;

  r = a % 100;
  for (int d = 1; d < 32; d *= 2) r = scanStep(r, d);
  out[6][t] = r;
}

int main() {
  unsigned in[N + 2], out[OPS][N] = {};
  for (unsigned& v : in) v = lcg();
  auto dOut = upload(out);
  run<<<1, N>>>(upload(in), dOut);
  cudaMemcpy(out, dOut, sizeof out, cudaMemcpyDeviceToHost);
  const char* names[OPS] = {"rank", "field", "lop3", "carry", "prmt", "select", "scan"};
  for (int k = 0; k < OPS; k++)
    printf("%s %08x %08x\n", names[k], out[k][45], fnv(out[k], sizeof out[k]));
  return cudaGetLastError() != cudaSuccess;
}
