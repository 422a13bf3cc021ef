// Loads and stores with cache hints, tests of a pointer's space, voting barriers and fences.
#include "table.h"

// clang-format off
#define LOAD(X, name) \
  X(name(at<signed char>(own))) X(name(at<unsigned short>(own))) X(name(at<int>(own))) \
  X(name(at<double>(own))) X(name(at<uchar4>(own)).z) X(name(at<float2>(own)).y) \
  X(name(at<int4>(own)).w) X(name(at<longlong2>(own)).y)
#define STORE(X, name) \
  X((name(at<char>(scratch), char(v)), scratch->x)) \
  X((name(at<float>(scratch), v % 99), scratch->x)) \
  X((name(at<int4>(scratch), make_int4(1, v, 3, v >> 9)), scratch->x ^ scratch->y))
#define EXPRESSIONS(X) \
  LOAD(X, __ldg) LOAD(X, __ldca) LOAD(X, __ldcg) LOAD(X, __ldcs) LOAD(X, __ldlu) LOAD(X, __ldcv) \
  STORE(X, __stwb) STORE(X, __stcg) STORE(X, __stcs) STORE(X, __stwt) \
  X(__isGlobal(pointer)) X(__isShared(pointer)) X(__isLocal(pointer)) X(*pointer) \
  X(__syncthreads_count(v & 8)) X(__syncthreads_count(v % 3)) \
  X(__syncthreads_or(v % 151 == 0)) X(__syncthreads_and(v % 151)) X(countRounds(v))
// clang-format on

constexpr unsigned blocks = 8, threads = 72;

template <class T>
__device__ T* at(ulonglong2* address) {
  return reinterpret_cast<T*>(address);
}

__device__ unsigned countRounds(u64 v) {
  unsigned rounds = 0;
  for (; __syncthreads_or(v & 1); v = v & 1 ? v >> 1 : 0) rounds++;
  return rounds;
}

__global__ void evaluate(ulonglong2* values, ulonglong2* scratches, u64* table) {
  __shared__ u64 shared[threads];
  const unsigned thread = blockIdx.x * threads + threadIdx.x;
  ulonglong2 *own = values + thread, *scratch = scratches + thread;
  const u64 v = own->x;
  u64 local = v + 1;
  shared[threadIdx.x] = v + 2;
  const u64* pointer = v % 3 == 0 ? &own->y : v % 3 == 1 ? &local : &shared[threadIdx.x];
  Column column(table, thread, blocks * threads);
  EXPRESSIONS(EVALUATE)
}

/// Each block publishes a value, and the last to finish adds them up.
__global__ void sumInLastBlock(const ulonglong2* values, u64* published, u64* table) {
  __stcg(&published[1 + blockIdx.x], values[blockIdx.x].y);
  __threadfence_block();
  __nanosleep(20);
  __threadfence_system();
  if (atomicAdd(published, 1) != gridDim.x - 1) return;
  __threadfence();
  for (unsigned block = 0; block < gridDim.x; block++) *table += __ldcg(&published[1 + block]);
}

int main(int argc, char**) {
  std::vector<ulonglong2> random(blocks * threads);
  for (ulonglong2& value : random) value = {randomBits(), randomBits()};
  ulonglong2* values = upload(random);

  Table table({EXPRESSIONS(NAME)}, random.size());
  evaluate<<<blocks, threads>>>(values, upload(random), table.device());
  table.print("", argc > 1);

  Table sum({"sum in the last block"}, 1);
  sumInLastBlock<<<random.size(), 1>>>(values, upload(std::vector<u64>(1 + random.size())),
                                       sum.device());
  sum.print("", argc > 1);
  return cudaGetLastError() != cudaSuccess;
}
