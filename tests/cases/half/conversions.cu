// Conversions of half, bfloat16 and the 8-bit formats: of every 16-bit value, and in each rounding
// mode of numbers on and beside ties.
#include <cuda_fp8.h>

#include "values.h"

// clang-format off
#define MODES(X, name, x) X(name##_rn(x)) X(name##_rz(x)) X(name##_ru(x)) X(name##_rd(x))
#define FP8(X, kind) \
  X(__nv_cvt_halfraw_to_fp8(h, __NV_NOSAT, kind) | (__hisnan(h) ? 0xff : 0)) \
  X(__nv_cvt_bfloat16raw_to_fp8(b, __NV_SATFINITE, kind) | (__hisnan(b) ? 0xff : 0)) \
  X(__half2(__nv_cvt_fp8x2_to_halfraw2(bits, kind)))
#define OF_EVERY_VALUE(X) \
  X(__half2float(h)) X(__float_as_uint(__bfloat162float(b)) | (__hisnan(b) ? ~0U : 0)) \
  MODES(X, __float2half, nearHalf) MODES(X, __float2bfloat16, nearBrain) \
  X(hrint(h)) X(hfloor(h)) X(hceil(h)) X(htrunc(h)) X(hsqrt(h)) X(hrcp(h)) \
  FP8(X, __NV_E4M3) FP8(X, __NV_E5M2)
#define INTEGERS(X, type, x) \
  MODES(X, __int2##type, n) MODES(X, __ll2##type, n) X(__uint2##type##_ru(n)) \
  X(__ull2##type##_rn(n)) X(__short2##type##_rd(n)) X(__ushort2##type##_rn(n)) \
  MODES(X, __##type##2int, x) X(__##type##2uint_rn(x)) X(__##type##2short_ru(x)) \
  X(__##type##2ushort_rz(x)) X(__##type##2ll_rd(x)) X(__##type##2ull_rn(x)) \
  X(__##type##2char_rz(x)) X(__##type##2uchar_rz(x)) X(bool(x)) X(long(x)) X(__double2##type(d))
#define OF_SAMPLES(X) \
  INTEGERS(X, half, h) INTEGERS(X, bfloat16, b) X(__half(b)) X(Brain(h)) \
  X(__nv_fp8_e4m3(d).__x) X(float(__nv_fp8_e5m2(int(n)))) X(int(__nv_fp8_e4m3(b))) \
  X(float4(__nv_fp8x4_e4m3(__half2(h, -h), __half2(__half(b), h))).z)
// clang-format on

__global__ void ofEveryValue(u64* table) {
  const unsigned short bits = threadNumber();
  const __half h = __ushort_as_half(bits);
  const Brain b = __ushort_as_bfloat16(bits);
  // Exact values and ties, or a float's last bit to either side of them.
  const unsigned nudge = bits % 3 - 1;
  const float nearHalf = __uint_as_float(
      (bits & 0x8000U) << 16 | ((99U << 23) + (bits & 0x7fffU) * 3 * 4096 + bits / 2 % 3 - 1));
  const float nearBrain = __uint_as_float((unsigned(bits) << 16) + (bits % 5 > 0) * 0x8000 + nudge);
  Column column = columnOf(table);
  OF_EVERY_VALUE(EVALUATE)
}

struct Sample {
  u64 n;
  double d;
  __half h;
  Brain b;
};

__global__ void ofSamples(const Sample* samples, u64* table) {
  const auto [n, d, h, b] = samples[threadNumber()];
  Column column = columnOf(table);
  OF_SAMPLES(EVALUATE)
}

/// A few digits at any place, and then perhaps a bit that is too small for a float to hold.
Sample drawSample() {
  const u64 choice = randomBits();
  const u64 digits = randomBits() >> (choice % 2 == 0 ? 52 : 55);
  const u64 n = (digits << (choice >> 8) % 3 * ((choice >> 16) % 27)) + (choice >> 24) % 3 - 1;
  const u64 exponent = choice % 7 < 2 ? (choice >> 32) % 300 + 873 : (choice >> 32) % 48 + 995;
  const u64 fraction = digits << (choice % 2 == 0 ? 53 : 56) >> 12;
  const u64 real = ((choice >> 63 << 11 | exponent) << 52 | fraction) + choice % 3 - 1;
  Sample sample = {choice >> 62 & 1 ? n : -n};
  memcpy(&sample.d, &real, sizeof real);
  draw(sample.h);
  draw(sample.b);
  return sample;
}

int main(int argc, char**) {
  Table every({OF_EVERY_VALUE(NAME)}, 65536);
  ofEveryValue<<<256, 256>>>(every.device());
  every.print("", argc > 1);

  std::vector<Sample> samples(4096);
  for (Sample& sample : samples) sample = drawSample();
  Table some({OF_SAMPLES(NAME)}, samples.size());
  ofSamples<<<samples.size() / 64, 64>>>(upload(samples), some.device());
  some.print("", argc > 1);
  return cudaGetLastError() != cudaSuccess;
}
