// Runs a function of three doubles on the device, once for each set of operands.
#pragma once

#include <stdexcept>

#include "operands.h"

/// The bits of each result.
using Results = std::vector<uint64_t>;

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <class T>
using Word = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

template <class Compute>
__host__ __device__ uint64_t bitsOfResult(Compute compute, Operands x) {
  const auto result = compute(bitCast<double>(x.a), bitCast<double>(x.b), bitCast<double>(x.c));
  return bitCast<Word<decltype(result)>>(result);
}

template <class Compute>
__global__ void computeEach(Compute compute, const Operands* input, uint64_t* output,
                            size_t count) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) output[i] = bitsOfResult(compute, input[i]);
}

template <class Compute>
Results onDevice(Compute compute, const std::vector<Operands>& operands) {
  const size_t count = operands.size();
  Operands* input = nullptr;
  uint64_t* output = nullptr;
  check(cudaMalloc(&input, count * sizeof *input));
  check(cudaMalloc(&output, count * sizeof *output));
  check(cudaMemcpy(input, operands.data(), count * sizeof *input, cudaMemcpyHostToDevice));
  computeEach<<<(count + 127) / 128, 128>>>(compute, input, output, count);
  check(cudaGetLastError());
  Results results(count);
  check(cudaMemcpy(results.data(), output, count * sizeof *output, cudaMemcpyDeviceToHost));
  cudaFree(input);
  cudaFree(output);
  return results;
}
