// What several files share.
#pragma once

#include <cooperative_groups.h>

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

namespace cg = cooperative_groups;

// Each file has its own.
__constant__ int bias;

struct Pair {
  int first, second;

  ANYWHERE int sum() const { return first + second; }
  __device__ int mine() const { return threadIdx.x == 0 ? first : second; }
};

ANYWHERE inline int rank() { return cg::this_thread_block().thread_rank(); }

template <typename T, typename Operation>
__global__ void apply(T* values, Operation operation) {
  values[threadIdx.x] = operation(values[threadIdx.x]);
}

static __global__ void addBias(int* values) { values[threadIdx.x] += bias; }

__global__ void negate(int* values, int count = 4);
void addOtherBias(int* values);
