// Barriers and warp operations that only some threads reach, and code that relies on lockstep.
#include "compare.h"

constexpr unsigned threads = 128;

__device__ unsigned valueOfThread() { return unsigned(mix(threadIdx.x + 1)) % 1000; }

__global__ void volatileReduction(unsigned* out) {
  __shared__ unsigned sums[threads];
  const unsigned t = threadIdx.x;
  sums[t] = valueOfThread();
  __syncthreads();
  if (t < 64) sums[t] += sums[t + 64];
  __syncthreads();
  if (t >= 32) return;
  volatile unsigned* shared = sums;
  for (unsigned step = 32; step > 0; step /= 2) shared[t] += shared[t + step];
  if (t == 0) out[0] = shared[0];
}

__global__ void volatileScan(unsigned* out) {
  __shared__ volatile unsigned sums[threads];
  const unsigned t = threadIdx.x;
  sums[t] = valueOfThread();
  for (unsigned step = 1; step < 32; step *= 2) {
    if (t % 32 >= step) sums[t] += sums[t - step];
  }
  out[t] = sums[t];
}

__global__ void volatileInGlobal(unsigned* out) {
  volatile unsigned* sums = out;
  const unsigned t = threadIdx.x;
  sums[t] = valueOfThread();
  for (unsigned step = 16; step > 0; step /= 2) {
    if (t % 32 < step) sums[t] += sums[t + step];
  }
}

__global__ void fencesOnly(unsigned* out) {
  __shared__ unsigned passed[threads];
  passed[threadIdx.x] = valueOfThread();
  __threadfence_block();
  out[threadIdx.x] = passed[threadIdx.x ^ 31];
}

__global__ void returnInLoop(unsigned* out) {
  __shared__ unsigned sums[threads];
  const unsigned t = threadIdx.x;
  sums[t] = valueOfThread();
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t >= half) return;
    out[t] = sums[t] += sums[t + half];
  }
}

__global__ void barrierInEachArm(unsigned* out) {
  __shared__ unsigned passed[threads];
  const unsigned t = threadIdx.x;
  if (t < 64) {
    passed[t] = valueOfThread();
    __syncthreads();
    out[t] = passed[t + 64];
  } else {
    passed[t] = t;
    __syncthreads();
    atomicAdd(&out[t], passed[t - 64]);
  }
}

/// The lanes that skip the branch read as 0, whatever they held before it.
__global__ void shuffleFromSkippingLanes(unsigned* out) {
  __shared__ unsigned sums[8];
  unsigned sum = valueOfThread();
  for (unsigned step = 16; step > 0; step /= 2) sum += __shfl_down_sync(0xffffffff, sum, step);
  if (threadIdx.x < 8) sums[threadIdx.x] = sum;
  __syncthreads();
  const unsigned members = __ballot_sync(0xffffffff, threadIdx.x < 8);
  if (threadIdx.x < 8) {
    sum = sums[7 - threadIdx.x];
    for (unsigned step = 16; step > 0; step /= 2) sum += __shfl_down_sync(members, sum, step);
  }
  if (threadIdx.x == 0) out[0] = sum;
}

__global__ void shuffleAcrossArms(unsigned* out) {
  const unsigned t = threadIdx.x;
  if (t % 3 == 0) {
    out[t] = __shfl_xor_sync(0xffffffff, valueOfThread(), 1);
  } else {
    atomicAdd(&out[t], __shfl_xor_sync(0xffffffff, t, 1));
  }
}

/// Lanes past the end of the block, or that have returned, read as 0.
__global__ void shuffleFromAbsentLanes(unsigned* out, unsigned count) {
  if (threadIdx.x >= count) return;
  unsigned sum = valueOfThread();
  for (unsigned step = 16; step > 0; step /= 2) sum += __shfl_down_sync(0xffffffff, sum, step);
  if (threadIdx.x % 32 == 0) out[threadIdx.x] = sum;
}

template <class... Arguments>
void run(const char* name, void (*kernel)(unsigned*, Arguments...), unsigned blockSize,
         Arguments... arguments) {
  unsigned* out = zeros<unsigned>(threads);
  kernel<<<1, blockSize>>>(out, arguments...);
  printDigest(name, out, threads);
}

int main() {
  run("volatile reduction", volatileReduction, threads);
  run("volatile scan", volatileScan, threads);
  run("volatile in global memory", volatileInGlobal, threads);
  run("fences only", fencesOnly, threads);
  run("return in a loop", returnInLoop, threads);
  run("barrier in each arm", barrierInEachArm, threads);
  run("shuffle across arms", shuffleAcrossArms, threads);
  run("shuffle past the block", shuffleFromAbsentLanes, 40, threads);
  run("shuffle from returned lanes", shuffleFromAbsentLanes, threads, 75U);
  run("shuffle from skipping lanes", shuffleFromSkippingLanes, threads);
}
