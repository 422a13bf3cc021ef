// Raw XORWOW and Philox integers from saved states, and a batched cuFFT circular correlation.
// flags: -lcufft
#include <cufft.h>
#include <curand_kernel.h>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#define CHECK(call) ((call) == 0 ? void() : (printf("failed at line %d\n", __LINE__), exit(1)))

static unsigned fnv(const void* p, size_t bytes) {
  unsigned h = 2166136261u;
  for (size_t i = 0; i < bytes; i++) h = (h ^ ((const unsigned char*)p)[i]) * 16777619u;
  return h;
}

constexpr int LEN = 60, BATCH = 2, N = LEN * BATCH;

__global__ void setup(curandState* states, unsigned long long seed) {
  curand_init(seed, threadIdx.x, 3, &states[threadIdx.x]);
}

__global__ void draw(curandState* states, unsigned* raw, cufftComplex* signal) {
  int t = threadIdx.x;
  curandState local = states[t];
  curandStatePhilox4_32_10_t philox;
  curand_init(curand(&local), t, 0, &philox);
  raw[t] = curand(&local);
  raw[N + t] = curand(&philox);
  signal[t] = make_cuFloatComplex(int(raw[t] % 7) - 3, int(raw[N + t] % 7) - 3);
  states[t] = local;
}

__global__ void correlate(cufftComplex* spectra) {
  int k = threadIdx.x;
  spectra[k] = cuCmulf(spectra[k], cuConjf(spectra[LEN + k]));
}

int main() {
  curandState* states;
  unsigned raw[2 * N], *dRaw;
  cufftComplex host[N], *signal;
  cudaMalloc(&states, N * sizeof *states);
  cudaMalloc(&dRaw, sizeof raw);
  cudaMalloc(&signal, sizeof host);
  setup<<<1, N>>>(states, 0x123456789abcull);
  for (int round = 0; round < 2; round++) {
    draw<<<1, N>>>(states, dRaw, signal);
    cudaMemcpy(raw, dRaw, sizeof raw, cudaMemcpyDeviceToHost);
    printf("xorwow %08x %08x philox %08x %08x\n", raw[0], fnv(raw, sizeof raw / 2), raw[N],
           fnv(raw + N, sizeof raw / 2));
  }

  cufftHandle plan;
  CHECK(cufftPlan1d(&plan, LEN, CUFFT_C2C, BATCH));
  CHECK(cufftExecC2C(plan, signal, signal, CUFFT_FORWARD));
  cudaMemcpy(host, signal, sizeof host, cudaMemcpyDeviceToHost);
  // Bins at multiples of a quarter of the length have integer values.
  for (int k = 0; k < LEN; k += LEN / 4)
    printf("bin %d: %ld %ld\n", k, lrintf(host[k].x), lrintf(host[k].y));

  correlate<<<1, LEN>>>(signal);
  CHECK(cufftExecC2C(plan, signal, signal, CUFFT_INVERSE));
  cudaMemcpy(host, signal, sizeof host, cudaMemcpyDeviceToHost);
  int rounded[2 * N];
  for (int i = 0; i < N; i++) {
    rounded[2 * i] = lrintf(host[i].x / LEN);
    rounded[2 * i + 1] = lrintf(host[i].y / LEN);
  }
  printf("correlation %d %d %08x\n", rounded[2], rounded[3], fnv(rounded, sizeof rounded));
  CHECK(cufftDestroy(plan));
  return cudaGetLastError() != cudaSuccess;
}
