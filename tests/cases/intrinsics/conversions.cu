// Conversions in each rounding mode: ties, the ends of each range, infinities and NaN. Subnormals
// are left out, since a Vulkan device may flush them.
#include <cmath>

#include "table.h"

// clang-format off
#define MODES(X, name, x) X(name##_rn(x)) X(name##_rz(x)) X(name##_ru(x)) X(name##_rd(x))
#define TO_INTEGERS(X, from, x) \
  MODES(X, from##2int, x) MODES(X, from##2uint, x) MODES(X, from##2ll, x) MODES(X, from##2ull, x)
#define CONVERSIONS(X) \
  TO_INTEGERS(X, __float, f) TO_INTEGERS(X, __double, d) MODES(X, __double2float, d) \
  MODES(X, __int2float, n) MODES(X, __uint2float, n) X(__int2double_rn(n)) X(__uint2double_rn(n)) \
  MODES(X, __ll2float, n) MODES(X, __ull2float, n) \
  MODES(X, __ll2double, n) MODES(X, __ull2double, n) \
  X(lrintf(f)) X(llrintf(f)) X(lroundf(f)) X(llroundf(f)) \
  X(lrint(d)) X(llrint(d)) X(lround(d)) X(llround(d)) X(ilogbf(f)) X(ilogb(d)) X(__saturatef(f)) \
  X(__float_as_int(f)) X(__float_as_uint(f)) X(__int_as_float(n)) X(__uint_as_float(n)) \
  X(__double_as_longlong(d)) X(__longlong_as_double(n)) \
  X(__double2hiint(d)) X(__double2loint(d)) X(__hiloint2double(n, n >> 32))
// clang-format on

struct Operands {
  float f;
  double d;
  u64 n;
};

__global__ void evaluate(const Operands* operands, u64* table) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const auto [f, d, n] = operands[thread];
  Column column(table, thread, gridDim.x * blockDim.x);
  CONVERSIONS(EVALUATE)
}

template <class T>
std::vector<T> reals(size_t count) {
  std::vector<T> values = {0, T(1e-30), 3.5, 0x1p23 - 0.5, T(0x1p31 - 0.5), T(0x1p32 - 0.5)};
  for (const T edge : {0.5, 1.0, 1.5, 2.5, 0x1p23, 0x1p24 + 1, 0x1p31, 0x1p32, 0x1p52, 0x1p63,
                       0x1p64, 0x1.fffffep127})
    values.insert(values.end(), {std::nextafter(edge, T(0)), edge, std::nextafter(edge, 2 * edge)});
  values.insert(values.end(), {T(1e300), T(INFINITY)});
  while (values.size() < count / 2)
    values.push_back(T(std::ldexp(double(randomBits()), int(values.size() % 72) - 68)));
  for (size_t k = 0; k < count / 2; k++) values.push_back(-values[k]);
  values.back() = NAN;
  return values;
}

/// Includes the ties between neighbouring floats and doubles.
std::vector<u64> integers(size_t count) {
  std::vector<u64> values;
  for (const int bit : {0, 24, 25, 31, 32, 53, 54, 63})
    for (const int offset : {-1, 0, 1, 2, 3, 128, 384, 1024})
      values.push_back((1ULL << bit) + offset);
  values.insert(values.end(), {(1ULL << 62) + (1ULL << 38), (1ULL << 62) + (1ULL << 38) + 1});
  while (values.size() < count / 2) values.push_back(randomBits() >> values.size() % 48);
  for (size_t k = 0; k < count / 2; k++) values.push_back(-values[k]);
  return values;
}

int main(int argc, char**) {
  constexpr unsigned count = 512;
  const std::vector<float> floats = reals<float>(count);
  const std::vector<double> doubles = reals<double>(count);
  const std::vector<u64> whole = integers(count);
  std::vector<Operands> operands;
  for (unsigned k = 0; k < count; k++) operands.push_back({floats[k], doubles[k], whole[k]});

  Table table({CONVERSIONS(NAME)}, count);
  evaluate<<<count / 64, 64>>>(upload(operands), table.device());
  table.print("", argc > 1);
  return cudaGetLastError() != cudaSuccess;
}
