// Intrinsics on the halves and bytes of a word, dot products, and three-way minima and maxima.
#include "table.h"

// clang-format off
#define UNARY(X, name) X(name##2(a)) X(name##4(a))
#define BINARY(X, name) X(name##2(a, b)) X(name##4(a, b))
#define BOTH_SIGNS(X, name) BINARY(X, name##s) BINARY(X, name##u)
#define COMPARISONS(X, name) \
  BINARY(X, name##eq) BINARY(X, name##ne) BOTH_SIGNS(X, name##ge) BOTH_SIGNS(X, name##gt) \
  BOTH_SIGNS(X, name##le) BOTH_SIGNS(X, name##lt)
#define DOT_PRODUCT(X, name, A, B) \
  X(name(a, b, c)) X(name(int(a), int(b), int(c))) \
  X(name(as<A>(a), as<B>(b), int(c))) X(name(as<u##A>(a), as<u##B>(b), c))
#define THREE_WAY(X, name) \
  X(name##_s32(a, b, c)) X(name##_u32(a, b, c)) X(name##_s16x2(a, b, c)) X(name##_u16x2(a, b, c)) \
  X(name##_s32_relu(a, b, c)) X(name##_s16x2_relu(a, b, c))
#define EXTREMES(X, name) \
  THREE_WAY(X, __vi##name##3) THREE_WAY(X, __viadd##name) \
  X(__vi##name##_s32_relu(a, b)) X(__vi##name##_s16x2_relu(a, b)) \
  X(__vib##name##_s32(a, b, &low)) X(low) X(__vib##name##_u32(a, b, &low)) X(low) \
  X(__vib##name##_s16x2(a, b, &high, &low)) X(2 * high + low) \
  X(__vib##name##_u16x2(a, b, &high, &low)) X(2 * high + low)
#define INTRINSICS(X) \
  UNARY(X, __vabs) UNARY(X, __vabsss) UNARY(X, __vneg) UNARY(X, __vnegss) \
  BINARY(X, __vadd) BINARY(X, __vaddss) BINARY(X, __vaddus) BINARY(X, __vhaddu) \
  BINARY(X, __vsub) BINARY(X, __vsubss) BINARY(X, __vsubus) \
  BOTH_SIGNS(X, __vabsdiff) BOTH_SIGNS(X, __vavg) BOTH_SIGNS(X, __vmax) BOTH_SIGNS(X, __vmin) \
  BOTH_SIGNS(X, __vsad) COMPARISONS(X, __vcmp) COMPARISONS(X, __vset) \
  DOT_PRODUCT(X, __dp4a, char4, char4) \
  DOT_PRODUCT(X, __dp2a_lo, short2, char4) DOT_PRODUCT(X, __dp2a_hi, short2, char4) \
  EXTREMES(X, min) EXTREMES(X, max)
// clang-format on

template <class Vector>
__device__ Vector as(unsigned word) {
  Vector lanes;
  memcpy(&lanes, &word, sizeof lanes);
  return lanes;
}

__global__ void evaluate(const uint3* operands, u64* table) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const auto [a, b, c] = operands[thread];
  bool high, low;
  Column column(table, thread, gridDim.x * blockDim.x);
  INTRINSICS(EVALUATE)
}

int main(int argc, char**) {
  const unsigned edges[] = {0,          0xffffffff, 0x80808080, 0x7f7f7f7f, 0x80008000, 0x7fff7fff,
                            0x00010001, 0x01ff807f, 0x8000ffff, 0x00017fff, 0xfffe8001, 0x80000000,
                            0x7fffffff, 0x0203fdfe, 0x81017e00, 0x00ff0100};
  std::vector<uint3> operands;
  const auto word = [] { return unsigned(randomBits()); };
  for (const unsigned a : edges)
    for (const unsigned b : edges) operands.push_back({a, b, edges[word() % 16]});
  for (int k = 0; k < 256; k++) operands.push_back({word(), word(), word()});

  Table table({INTRINSICS(NAME)}, operands.size());
  evaluate<<<operands.size() / 64, 64>>>(upload(operands), table.device());
  table.print("", argc > 1);
  return cudaGetLastError() != cudaSuccess;
}
