// Under fast math, some float functions are their intrinsics, and doubles stay as they are.
// flags: --use_fast_math
#include "table.h"

// clang-format off
#define SAME(X, name) X(name(x) == __##name(x))
#define EXPRESSIONS(X) \
  SAME(X, sinf) SAME(X, cosf) SAME(X, tanf) SAME(X, expf) SAME(X, exp10f) SAME(X, logf) \
  SAME(X, log2f) SAME(X, log10f) X(powf(x, x) == __powf(x, x)) X(std::exp(x) == __expf(x)) \
  X(fabsf(7 / x * x - 7) < 1e-5F) X(fabsf(sqrtf(x) * rsqrtf(x) - 1) < 1e-6F) \
  X(fabs(log(exp(double(x))) - x) < 1e-15) X(7 / double(x)) X(sqrt(double(x))) \
  X(__fdiv_rn(7, x)) X(__fsqrt_rn(x)) X(__frcp_rn(x)) X(__frsqrt_rn(x)) \
  X(__fadd_rn(__fmul_rn(x, x), -1)) X(isnan(logf(-x))) X(isinf(expf(1000 * x)))
// clang-format on

__global__ void evaluate(const float* values, u64* table) {
  const float x = values[threadIdx.x];
  Column column(table, threadIdx.x, blockDim.x);
  EXPRESSIONS(EVALUATE)
}

int main(int argc, char**) {
  std::vector<float> values(256);
  for (float& value : values) value = 0.25F + float(randomBits() >> 42) * 0x1p-22F;

  Table table({EXPRESSIONS(NAME)}, values.size());
  evaluate<<<1, values.size()>>>(upload(values), table.device());
  table.print("", argc > 1);
  return cudaGetLastError() != cudaSuccess;
}
