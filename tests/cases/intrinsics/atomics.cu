// Every atomic function, in global and shared memory: what it returns and stores when a thread has
// the word to itself, and what is left when a whole block contends for one.
#include "table.h"

// Here `a` is the word's first value and `b` the operand. Their order does not matter to these.
// clang-format off
#define EACH_SIGN(X, name) X(int, name(word, b)) X(unsigned, name(word, b))
#define EACH_INTEGER(X, name) EACH_SIGN(X, name) X(long long, name(word, b)) X(u64, name(word, b))
#define COMMUTING(X) \
  EACH_SIGN(X, atomicAdd) X(u64, atomicAdd(word, b)) X(float, atomicAdd(word, b)) \
  X(double, atomicAdd(word, b)) EACH_SIGN(X, atomicSub) \
  EACH_INTEGER(X, atomicMin) EACH_INTEGER(X, atomicMax) EACH_INTEGER(X, atomicXor) \
  EACH_INTEGER(X, atomicAnd) EACH_INTEGER(X, atomicOr) \
  X(unsigned, atomicInc(word, 40)) X(unsigned, atomicDec(word, 40)) \
  X(int, atomicAdd_block(word, b)) X(float, atomicAdd_block(word, b)) \
  X(u64, atomicMax_block(word, b)) X(unsigned, atomicInc_block(word, 7)) \
  X(int, atomicAdd_system(word, b)) X(double, atomicAdd_system(word, b)) \
  X(int, atomicMin_system(word, b)) X(u64, atomicXor_system(word, b)) \
  X(unsigned short, addBySwapping(word, b)) X(int, addBySwapping(word, b)) \
  X(u64, addBySwapping(word, b))
#define OTHERS(X) \
  EACH_SIGN(X, atomicExch) X(u64, atomicExch(word, b)) X(float, atomicExch(word, b)) \
  X(unsigned, atomicInc(word, b)) X(unsigned, atomicDec(word, b)) \
  X(int, atomicCAS(word, b, ~a)) X(unsigned, atomicCAS(word, b, ~a)) \
  X(u64, atomicCAS(word, b, ~a)) X(unsigned short, atomicCAS(word, b, T(~a))) \
  X(int, atomicExch_block(word, b)) X(u64, atomicCAS_system(word, b, ~a))
// clang-format on

constexpr unsigned blocks = 3, threads = 64;

template <class T>
__device__ T addBySwapping(T* word, T addend) {
  T expected = 0, seen;
  while ((seen = atomicCAS(word, expected, T(u64(expected) + addend))) != expected) expected = seen;
  return seen;
}

/// Floats get values whose sums are exact in any order.
template <class T>
__device__ T operand(u64 bits) {
  return T(0.5) != 0 ? T(short(bits)) / 4 : T(bits);
}

template <class T, class Operation>
__device__ u64 alone(void* words, ulonglong2 bits, Operation operation) {
  T* word = static_cast<T*>(words) + threadIdx.x;
  *word = operand<T>(bits.x);
  const T returned = operation(word, operand<T>(bits.x), operand<T>(bits.y));
  return bitsOf(returned) * 3 + bitsOf(*word);
}

template <class T, class Operation>
__device__ u64 contended(void* words, ulonglong2 bits, Operation operation) {
  T* word = static_cast<T*>(words) + threadIdx.x % 13;
  if (threadIdx.x < 13) *word = operand<T>(bits.x);
  __syncthreads();
  operation(word, 0, operand<T>(bits.y));
  __syncthreads();
  return bitsOf(*word);
}

#define APPLY(how, Type, call)                                               \
  {                                                                          \
    using T = Type;                                                          \
    column.add(how<T>(words, bits, [](T* word, T a, T b) { return call; })); \
    __syncthreads();                                                         \
  }
#define ALONE(Type, call) APPLY(alone, Type, call)
#define CONTENDED(Type, call) APPLY(contended, Type, call)

template <bool inShared, bool contend>
__global__ void evaluate(const ulonglong2* operands, u64* global, u64* table) {
  __shared__ u64 shared[threads];
  const unsigned thread = blockIdx.x * threads + threadIdx.x;
  const ulonglong2 bits = operands[thread];
  u64* words = inShared ? shared : global + blockIdx.x * threads;
  Column column(table, thread, blocks * threads);
  if constexpr (contend) {
    COMMUTING(CONTENDED)
  } else {
    COMMUTING(ALONE)
    OTHERS(ALONE)
  }
}

template <bool inShared, bool contend>
void run(const char* title, const ulonglong2* operands, bool everyResult) {
  std::vector<const char*> names = {COMMUTING(NAME)};
  if (!contend) names.insert(names.end(), {OTHERS(NAME)});
  Table table(names, blocks * threads);
  u64* global = upload(std::vector<u64>(blocks * threads));
  evaluate<inShared, contend><<<blocks, threads>>>(operands, global, table.device());
  table.print(title, everyResult);
}

int main(int argc, char**) {
  const u64 edges[] = {0, 1, 39, 40, 0x7fffffff, 0x80000000, 1ULL << 63, ~0ULL};
  std::vector<ulonglong2> pairs;
  for (const u64 a : edges)
    for (const u64 b : edges) pairs.push_back({a, b});
  while (pairs.size() < blocks * threads) pairs.push_back({randomBits(), randomBits()});
  const ulonglong2* operands = upload(pairs);
  run<false, false>("global, alone: ", operands, argc > 1);
  run<true, false>("shared, alone: ", operands, argc > 1);
  run<false, true>("global, contended: ", operands, argc > 1);
  run<true, true>("shared, contended: ", operands, argc > 1);
  return cudaGetLastError() != cudaSuccess;
}
