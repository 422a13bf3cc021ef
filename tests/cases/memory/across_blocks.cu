// Data that crosses blocks within one launch, null pointers, and memory read as another type.
#include <cstdio>

constexpr int blocks = 60, threads = 64;

struct Part {
  double sum;
  float4 corner;
  short tag;
};

__device__ unsigned finished;

// The last block to finish gathers what the others left, ordered by nothing but a fence.
__global__ void gather(Part* parts, volatile long long* marks, double* result) {
  __shared__ bool isLast;
  if (threadIdx.x == 0) {
    const float number = blockIdx.x;
    parts[blockIdx.x] = {number * 0.5, make_float4(number, 1, 2, 3), short(blockIdx.x * 3)};
    marks[blockIdx.x] = (long long)blockIdx.x << 33;
    __threadfence();
    isLast = atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (!isLast || threadIdx.x >= gridDim.x) return;
  __threadfence();
  const Part part = parts[threadIdx.x];
  atomicAdd(result, part.sum + part.corner.x + part.corner.w + part.tag + marks[threadIdx.x]);
}

// All four pointers are the same one.
__global__ void pun(float* real, unsigned* word, unsigned short* halves, Part* whole, int rounds) {
  for (int i = 0; i < rounds; ++i) {
    *real = *real + 1.0f;
    *word ^= 1u << 22;
    halves[0] += 3;
    whole->tag += short(*real);
  }
}

// No thread may follow a null pointer, though all have the same one.
__global__ void follow(double* const* optional, double* result) {
  if (optional != nullptr && *optional != nullptr) *result += **optional;
}

int main() {
  Part* parts;
  long long* marks;
  double* result;
  cudaMalloc(&parts, blocks * sizeof(Part));
  cudaMalloc(&marks, blocks * sizeof(long long));
  cudaMalloc(&result, sizeof(double));
  for (int round = 0; round < 3; ++round) {
    cudaMemset(parts, 0xff, blocks * sizeof(Part));
    cudaMemset(result, 0, sizeof(double));
    gather<<<blocks - round, threads>>>(parts, marks, result);
    double sum;
    cudaMemcpy(&sum, result, sizeof sum, cudaMemcpyDeviceToHost);
    printf("gathered %.1f\n", sum);
  }

  cudaMemset(parts, 0, sizeof(Part));
  follow<<<1, 1>>>(nullptr, result);
  follow<<<1, 1>>>((double**)parts, result);
  pun<<<1, 1>>>((float*)parts, (unsigned*)parts, (unsigned short*)parts, parts, 9);
  Part part;
  unsigned word;
  cudaMemcpy(&part, parts, sizeof part, cudaMemcpyDeviceToHost);
  cudaMemcpy(&word, parts, sizeof word, cudaMemcpyDeviceToHost);
  printf("punned %08x %d %s\n", word, part.tag, cudaGetErrorName(cudaGetLastError()));
}
