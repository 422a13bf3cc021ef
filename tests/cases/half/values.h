// Operands for the tests of 16-bit numbers, and the bits of their results.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "../intrinsics/table.h"

using Brain = __nv_bfloat16;
using Brain2 = __nv_bfloat162;

// CUDA leaves the bits of a NaN open.
inline __host__ __device__ u64 bitsOf(__half x) {
  const unsigned bits = __half_as_ushort(x);
  return (bits & 0x7fff) > 0x7c00 ? 0xffff : bits;
}
inline __host__ __device__ u64 bitsOf(Brain x) {
  const unsigned bits = __bfloat16_as_ushort(x);
  return (bits & 0x7fff) > 0x7f80 ? 0xffff : bits;
}
inline __host__ __device__ u64 bitsOf(__half2 x) { return bitsOf(x.x) | bitsOf(x.y) << 16; }
inline __host__ __device__ u64 bitsOf(Brain2 x) { return bitsOf(x.x) | bitsOf(x.y) << 16; }

/// Often has few digits, so that ties are common.
inline unsigned short randomBits16() {
  const u64 bits = randomBits();
  return bits >> 16 & (bits % 3 == 0 ? bits >> 32 | 0xfc00 : 0xffff);
}

inline void draw(__half& x) {
  constexpr unsigned short edges[] = {0, 1, 0x3ff, 0x400, 0x3c00, 0x7bff, 0x7c00, 0x7e00};
  const u64 choice = randomBits();
  x = __ushort_as_half(choice % 5 == 0 ? edges[choice >> 61] | (choice & 0x8000) : randomBits16());
}

/// Stays far from the subnormals, which a device may flush as it does those of float.
inline void draw(Brain& x) {
  constexpr unsigned short edges[] = {0, 0x3f80, 0x7f80, 0x7fc0};
  const u64 choice = randomBits();
  const unsigned ordinary = (randomBits16() & 0x9fff) + 0x3000;
  x = __ushort_as_bfloat16(choice % 9 == 0 ? edges[choice >> 62] | (choice & 0x8000) : ordinary);
}

template <class Pair>
std::vector<Pair> drawPairs(size_t count) {
  std::vector<Pair> pairs(count);
  for (Pair& pair : pairs) {
    draw(pair.x);
    draw(pair.y);
  }
  return pairs;
}

inline __device__ unsigned threadNumber() { return blockIdx.x * blockDim.x + threadIdx.x; }
inline __device__ Column columnOf(u64* table) {
  return Column(table, threadNumber(), gridDim.x * blockDim.x);
}
