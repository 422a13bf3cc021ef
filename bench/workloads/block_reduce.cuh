// A reduction over a block, by shuffles.
#pragma once

struct Sum {
  __device__ float operator()(float a, float b) const { return a + b; }
};

template <class Operation>
__device__ float reduceWarp(float value, Operation operation) {
  for (int distance = 16; distance > 0; distance /= 2)
    value = operation(value, __shfl_xor_sync(0xffffffff, value, distance));
  return value;
}

/// Every thread gets the result. The block is whole warps.
template <class Operation>
__device__ float reduceBlock(float value, float identity, Operation operation) {
  __shared__ float ofWarps[32];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  value = reduceWarp(value, operation);
  if (lane == 0) ofWarps[warp] = value;
  __syncthreads();
  return reduceWarp(lane < blockDim.x / 32 ? ofWarps[lane] : identity, operation);
}
