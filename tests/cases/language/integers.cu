// Integers of every width, with the same result as on the host.
#include "compare.h"

using Wide = unsigned __int128;

BOTH Wide wideOf(uint64_t x) { return (Wide(mix(x)) << 64 | x) >> (x >> 5 & 127); }
BOTH uint64_t fold(Wide x) { return mix(uint64_t(x >> 64)) + uint64_t(x); }

template <class T>
struct Arithmetic {
  BOTH static uint64_t run(uint64_t x) {
    const T a = T(x), b = T(T(mix(x)) >> (x >> 58) % (8 * sizeof(T))) | 2;
    const T divisor = b == T(-1) ? T(3) : b;
    uint64_t sum = 0;
    for (const T each :
         {T(a / divisor), T(a % divisor), T(a / 7), T(a % T(-9)), T(a >> 3), a < b ? a : b}) {
      sum = mix(sum + uint64_t(each));
    }
    return sum;
  }
};

struct WideArithmetic {
  BOTH static uint64_t run(uint64_t x) {
    const Wide a = wideOf(x), b = wideOf(x * 3) | 1;
    const auto negative = -__int128(a >> 1);
    return fold(a * b) + 3 * fold(a / b) + 5 * fold(a % b) +
           7 * fold(negative / __int128(b >> 1 | 1)) + 11 * fold(negative >> (x & 127)) +
           13 * fold(a << (x >> 9 & 127)) + (a < b) + 2 * (negative < -5);
  }
};

struct WideLoop {
  BOTH static uint64_t run(uint64_t x) {
    Wide value = x & 1 ? wideOf(x) : 0;
    unsigned zeros = 0;
    for (unsigned i = 0; i < x % 9; ++i) {
      zeros += value == 0;
      value = -value << 40;
    }
    return fold(value) + zeros;
  }
};

struct WideConversions {
  BOTH static uint64_t run(uint64_t x) {
    const Wide a = wideOf(x) >> 2;
    return fold(Wide(double(a))) + 3 * fold(Wide(float(a))) +
           5 * fold(__int128(double(-__int128(a)) / 3));
  }
};

/// LLVM replaces such a loop by a formula in 33 or 65 bits.
struct ClosedForms {
  BOTH static uint64_t run(uint64_t x) {
    unsigned squares = 0;
    uint64_t triangle = 0;
    for (unsigned i = 0; i < x % 3000; ++i) squares += i * i;
    for (uint64_t i = 0; i < x % 2000; ++i) triangle += i;
    return triangle << 32 | squares;
  }
};

int main() {
  compare<Arithmetic<int8_t>>("int8");
  compare<Arithmetic<uint8_t>>("uint8");
  compare<Arithmetic<int16_t>>("int16");
  compare<Arithmetic<uint16_t>>("uint16");
  compare<Arithmetic<int32_t>>("int32");
  compare<Arithmetic<uint32_t>>("uint32");
  compare<Arithmetic<int64_t>>("int64");
  compare<Arithmetic<uint64_t>>("uint64");
  compare<WideArithmetic>("int128");
  compare<WideLoop>("int128 in a loop");
  compare<WideConversions>("int128 and floats");
  compare<ClosedForms>("closed forms");
}
