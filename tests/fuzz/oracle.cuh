// As much of CUDA as the generated programs use, in plain C++ and from CUDA's documentation. The
// host's compiler includes this before a program, so that no part of Smelt has a say in its result.
#pragma once

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fibers.h"

#define __global__
#define __device__
#define __constant__
#define __shared__ static
#define __noinline__
#define __launch_bounds__(threads)
#define __align__(bytes) __attribute__((aligned(bytes)))

using oracle::blockDim;
using oracle::blockIdx;
using oracle::dynamicShared;
using oracle::gridDim;
using oracle::threadIdx;

template <class T>
struct alignas(2 * sizeof(T)) Vector2 {
  T x, y;
};
template <class T>
struct alignas(4 * sizeof(T)) Vector4 {
  T x, y, z, w;
};
using uchar2 = Vector2<unsigned char>;
using uchar4 = Vector4<unsigned char>;
using short2 = Vector2<short>;
using ushort4 = Vector4<unsigned short>;
using int2 = Vector2<int>;
using uint3 = oracle::Index;
using uint4 = Vector4<unsigned>;
using ulonglong2 = Vector2<unsigned long long>;

enum cudaError_t { cudaSuccess };
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };

inline const char* cudaGetErrorString(cudaError_t) { return ""; }
inline cudaError_t cudaGetLastError() { return cudaSuccess; }
inline cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  *pointer = malloc(bytes);
  return cudaSuccess;
}
inline cudaError_t cudaMallocManaged(void** pointer, size_t bytes) {
  return cudaMalloc(pointer, bytes);
}
inline cudaError_t cudaFree(void* pointer) {
  free(pointer);
  return cudaSuccess;
}
inline cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind) {
  memcpy(to, from, bytes);
  return cudaSuccess;
}

template <class To, class From>
To sameBits(From from) {
  To to = 0;
  memcpy(&to, &from, sizeof from < sizeof to ? sizeof from : sizeof to);
  return to;
}

template <class T>
T __ldg(const T* pointer) {
  return *pointer;
}
inline unsigned __float_as_uint(float a) { return sameBits<unsigned>(a); }
inline long long __double_as_longlong(double a) { return sameBits<long long>(a); }
inline float __fmul_rn(float a, float b) { return a * b; }
inline double __dmul_rn(double a, double b) { return a * b; }

inline int __popcll(uint64_t a) { return __builtin_popcountll(a); }
inline int __popc(unsigned a) { return __popcll(a); }
inline int __clzll(uint64_t a) { return a == 0 ? 64 : __builtin_clzll(a); }
inline int __clz(unsigned a) { return __clzll(a) - 32; }
inline int __ffsll(uint64_t a) { return a == 0 ? 0 : __builtin_ctzll(a) + 1; }
inline int __ffs(unsigned a) { return __ffsll(a); }
inline uint64_t __brevll(uint64_t a) {
  uint64_t reversed = 0;
  for (int bit = 0; bit < 64; ++bit) reversed |= (a >> bit & 1) << (63 - bit);
  return reversed;
}
inline unsigned __brev(unsigned a) { return __brevll(a) >> 32; }
inline unsigned __umulhi(unsigned a, unsigned b) { return uint64_t(a) * b >> 32; }
inline int __mulhi(int a, int b) { return int64_t(a) * b >> 32; }
inline uint64_t __umul64hi(uint64_t a, uint64_t b) { return (unsigned __int128)a * b >> 64; }
inline int64_t __mul64hi(int64_t a, int64_t b) { return (__int128)a * b >> 64; }
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return (uint64_t(high) << 32 | low) << shift % 32 >> 32;
}
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  unsigned result = 0;
  for (int byte = 0; byte < 4; ++byte)
    result |= ((uint64_t(high) << 32 | low) >> (selectors >> 4 * byte & 7) * 8 & 0xff) << 8 * byte;
  return result;
}

// Only one thread runs at a time, and sums wrap.
#define ATOMIC(name, result) \
  template <class T>         \
  T name(T* at, T by) {      \
    const T old = *at;       \
    *at = result;            \
    return old;              \
  }
ATOMIC(atomicAdd, old + by)
ATOMIC(atomicSub, old - by)
ATOMIC(atomicExch, by)
ATOMIC(atomicMin, by < old ? by : old)
ATOMIC(atomicMax, by > old ? by : old)
ATOMIC(atomicAnd, (old & by))
ATOMIC(atomicOr, old | by)
ATOMIC(atomicXor, old ^ by)
ATOMIC(atomicInc, old >= by ? 0 : old + 1)
ATOMIC(atomicDec, old == 0 || old > by ? by : old - 1)
inline int atomicAdd(int* at, int by) { return atomicAdd((unsigned*)at, unsigned(by)); }
template <class T>
T atomicCAS(T* at, T expected, T value) {
  return atomicExch(at, *at == expected ? value : *at);
}

#define __syncthreads() oracle::barrier(__LINE__, false)
#define __syncthreads_count(vote) oracle::barrier(__LINE__, vote)
#define __syncthreads_or(vote) (oracle::barrier(__LINE__, vote) != 0)
#define __syncthreads_and(vote) (oracle::barrier(__LINE__, !(vote)) == 0)

inline void __threadfence() {}
inline void __syncwarp(unsigned mask) { oracle::gather(__LINE__, mask, 0); }

/// Folds the values of the mask's lanes, which `step` gets with their numbers.
template <class Step>
unsigned foldLanes(int operation, unsigned mask, unsigned value, unsigned result, Step step) {
  const oracle::Lanes& lanes = oracle::gather(operation, mask, value);
  for (unsigned lane = 0; lane < 32; ++lane) {
    if (lanes.present >> lane & 1) result = step(result, unsigned(lanes.values[lane]), lane);
  }
  return result;
}

#define FOLD(name, Value, first, next)                                                     \
  inline unsigned name(unsigned mask, Value own) {                                         \
    return foldLanes(__LINE__, mask, own, first,                                           \
                     [&](unsigned sofar, unsigned value, unsigned lane) { return next; }); \
  }
FOLD(__ballot_sync, bool, 0, sofar | value << lane)
FOLD(__any_sync, bool, 0, sofar | value)
FOLD(__all_sync, bool, 1, (sofar & value))
FOLD(__match_any_sync, unsigned, 0, sofar | unsigned(value == own) << lane)
FOLD(__reduce_add_sync, unsigned, 0, sofar + value)
FOLD(__reduce_xor_sync, unsigned, 0, sofar ^ value)
FOLD(__reduce_min_sync, unsigned, own, value < sofar ? value : sofar)
FOLD(__reduce_max_sync, unsigned, own, value > sofar ? value : sofar)

// A lane whose source lies outside its own group of `width` lanes keeps its value.
#define SHUFFLE(name, from)                                                                    \
  template <class T>                                                                           \
  T name(unsigned mask, T value, unsigned n, unsigned width = 32) {                            \
    const uint64_t* values = oracle::gather(__LINE__, mask, sameBits<uint64_t>(value)).values; \
    const unsigned lane = oracle::lane(), source = from;                                       \
    return source / width == lane / width ? sameBits<T>(values[source]) : value;               \
  }
SHUFFLE(__shfl_sync, lane - lane % width + n % width)
SHUFFLE(__shfl_up_sync, lane - n)
SHUFFLE(__shfl_down_sync, lane + n)
SHUFFLE(__shfl_xor_sync, lane ^ n)
