// Each kind of shuffle, at each width and for each type, with operands in and out of range.
#include "table.h"

constexpr unsigned full = 0xffffffff;

// nvcc no longer has the forms without a mask. In a whole warp they mean the same.
#ifdef __SMELT__
#define OLD(name, ...) name(__VA_ARGS__)
#else
#define OLD(name, ...) name##_sync(full, __VA_ARGS__)
#endif

// clang-format off
#define KIND(X, name) \
  X(name##_sync(full, int(v), operand)) X(name##_sync(full, unsigned(v), operand, width)) \
  X(name##_sync(full, unsigned(v), 3, 8)) X(name##_sync(full, unsigned(v), 17, 16)) \
  X(name##_sync(full, float(v), operand % width, width)) X(name##_sync(full, double(v), 1)) \
  X(name##_sync(full, v, operand, width)) X(name##_sync(full, long(v), 16)) \
  X(name##_sync(full, short(v), 2)) X(OLD(name, int(v), 5)) X(OLD(name, float(v), operand, width))
#define SHUFFLES(X) \
  KIND(X, __shfl) KIND(X, __shfl_up) KIND(X, __shfl_down) KIND(X, __shfl_xor) \
  X(__shfl_sync(full, int(v), -operand, width)) X(__shfl_xor_sync(full, int(v), -operand, width))
// clang-format on

__global__ void evaluate(const u64* values, u64* table) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const u64 v = values[thread];
  const int operand = v >> 40 & 63, width = 1 << blockIdx.x;
  Column column(table, thread, gridDim.x * blockDim.x);
  SHUFFLES(EVALUATE)
}

int main(int argc, char**) {
  constexpr unsigned widths = 6, threads = 96;
  std::vector<u64> values(widths * threads);
  for (u64& value : values) value = randomBits();

  Table table({SHUFFLES(NAME)}, values.size());
  evaluate<<<widths, threads>>>(upload(values), table.device());
  table.print("", argc > 1);
  return cudaGetLastError() != cudaSuccess;
}
