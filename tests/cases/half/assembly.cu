// Inline PTX on halves and bfloat16s, which reaches the compiler without the headers' help.
#include "values.h"

#define INSTRUCTION(name, Result, constraint, text, ...) \
  const Result name = [&] {                              \
    Result##_raw raw;                                    \
    asm(text : constraint : __VA_ARGS__);                \
    return Result(raw);                                  \
  }();
#define ONE(name, text, ...) INSTRUCTION(name, __half, "=h"(raw.x), text, __VA_ARGS__)
#define BRAIN(name, text, ...) INSTRUCTION(name, __nv_bfloat16, "=h"(raw.x), text, __VA_ARGS__)

// clang-format off
#define RESULTS(X) \
  X(sum) X(least) X(whole) X(down) X(fromDouble) X(fromInteger) X(brainUp) X(brainFma) X(pairFma) \
  X(atTheTop)
// clang-format on

__global__ void evaluate(const __half2* halves, const Brain2* brains, u64* table) {
  const unsigned* words = reinterpret_cast<const unsigned*>(halves) + 3 * threadNumber();
  const unsigned short a = words[0], b = words[1];
  const __nv_bfloat162_raw p = brains[2 * threadNumber()], q = brains[2 * threadNumber() + 1];
  const float f = __uint_as_float(words[2] % 0x18000000 + 0x31000000);
  const double d = __hiloint2double(words[2] % 0x3000000 + 0x3e200000 & ~255U, a % 2);

  ONE(sum, "add.f16 %0, %1, %2;", "h"(a), "h"(b))
  ONE(least, "{.reg .b16 t; abs.f16 t, %1; min.f16 %0, t, %2;}", "h"(a), "h"(__half_as_ushort(1.5)))
  ONE(whole, "cvt.rmi.f16.f16 %0, %1;", "h"(a))
  ONE(down, "cvt.rm.f16.f32 %0, %1;", "f"(a % 2 ? f : -f))
  ONE(fromDouble, "cvt.rn.f16.f64 %0, %1;", "d"(d))
  ONE(fromInteger, "cvt.rn.f16.s32 %0, %1;", "r"(int(words[0]) >> 14))
  BRAIN(brainUp, "cvt.rp.bf16.f32 %0, %1;", "f"(f))
  BRAIN(brainFma, "fma.rn.bf16 %0, %1, %2, %3;", "h"(p.x), "h"(p.y), "h"(q.x))
  // The product is too large for a float, but the sum often fits.
  const unsigned short large = 0x7f00 | a % 128, factor = 0x4000 | b % 128, lowest = 0xff7f;
  BRAIN(atTheTop, "fma.rn.bf16 %0, %1, %2, %3;", "h"(large), "h"(factor), "h"(lowest))
  unsigned pair;
  asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(pair) : "r"(words[0]), "r"(words[1]), "r"(words[2]));
  const __half2 pairFma(__ushort_as_half(pair), __ushort_as_half(pair >> 16));

  Column column = columnOf(table);
  RESULTS(EVALUATE)
}

int main(int argc, char**) {
  constexpr unsigned count = 8192;
  const __half2* halves = upload(drawPairs<__half2>(3 * count));
  const Brain2* brains = upload(drawPairs<Brain2>(2 * count));
  Table table({RESULTS(NAME)}, count);
  evaluate<<<count / 64, 64>>>(halves, brains, table.device());
  table.print("", argc > 1);
  return cudaGetLastError() != cudaSuccess;
}
