// After a barrier, a thread sees what others wrote through their copies of a restricted pointer.
// Unlike the other cases, this was not recorded with nvcc: in code like this, version 13.0
// keeps the values from before the barriers.
#include "compare.h"

__device__ unsigned takeFromNeighbour(unsigned* __restrict__ values) {
  const unsigned t = threadIdx.x;
  values[t] = t;
  __syncthreads();
  if (t % 2 == 0) values[t + 1] = 100;
  __syncthreads();
  return values[t];
}

__global__ void exchange(unsigned* __restrict__ out) {
  __shared__ unsigned values[4];
  const unsigned t = threadIdx.x;
  out[t] = takeFromNeighbour(values);
  __syncthreads();
  if (t % 2 == 1) out[t - 1] = 7;
  __syncthreads();
  out[t] *= 3;
}

int main() {
  unsigned* out = zeros<unsigned>(4);
  exchange<<<1, 4>>>(out);
  for (const unsigned value : download(out, 4)) printf("%u\n", value);
}
