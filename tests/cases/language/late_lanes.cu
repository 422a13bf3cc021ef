// Lanes that others must wait for, although lockstep would run them afterwards.
#include "compare.h"

constexpr unsigned threads = 64, all = 0xffffffff;

__global__ void inLaterRound(unsigned* out, unsigned rounds) {
  unsigned value = threadIdx.x;
  for (unsigned round = 0; round < rounds; ++round) {
    if (threadIdx.x % 2 == round) value = __shfl_xor_sync(all, value, 1);
  }
  out[threadIdx.x] = value;
}

__global__ void furtherOn(unsigned* out, unsigned low) {
  const unsigned t = threadIdx.x;
  if (t % 32 < low) out[t] = __ballot_sync(all, true);
  atomicAdd(&out[t], 1);
  if (t % 32 >= low) out[t] += __ballot_sync(all, t % 2);
}

/// In each round the upper half hands its sums over, and exits.
__global__ void writeAndExit(unsigned* out, unsigned first) {
  __shared__ unsigned passed[threads];
  const unsigned t = threadIdx.x;
  unsigned sum = first + t;
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (t >= half) {
      passed[t] = sum;
      return;
    }
    __syncthreads();
    sum += passed[t + half];
  }
  out[0] = sum;
}

/// The second warp skips one barrier, and meets the first from the next.
__global__ void skipBarrier(unsigned* out, unsigned step) {
  __shared__ unsigned passed[threads];
  const unsigned t = threadIdx.x;
  passed[t] = t;
  if (t < 32) {
    __syncthreads();
    out[t] = passed[t + 32] + step;
  }
  __syncthreads();
}

template <class Expected>
void run(const char* name, void (*kernel)(unsigned*, unsigned), unsigned number,
         Expected expected) {
  unsigned* out = zeros<unsigned>(threads);
  kernel<<<1, threads>>>(out, number);
  const std::vector<unsigned> results = download(out, threads);
  unsigned right = 0;
  for (unsigned t = 0; t < threads; ++t) right += results[t] == expected(t);
  printf("%s: %u of %u right\n", name, right, threads);
}

int main() {
  run("in a later round", inLaterRound, 2, [](unsigned t) { return t ^ 1; });
  run("further on", furtherOn, 8, [](unsigned) { return 0xaaaaaaffU + 1; });
  run("write and exit", writeAndExit, 1, [](unsigned t) { return t == 0 ? 64U * 65 / 2 : 0; });
  run("skip a barrier", skipBarrier, 1, [](unsigned t) { return t < 32 ? t + 33 : 0; });
}
