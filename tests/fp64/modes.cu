// Shows what an fp64 mode does on the current device. Prints the bits of precision that each
// operation keeps, then whether each promise that all modes make is kept.
#include <cfloat>
#include <cstdio>
#include <random>

#include "on_device.h"

namespace {

enum class Error { Relative, OfOperands, Absolute };

/// Magnitudes from 2^-octaves to 2^octaves.
std::vector<Operands> spread(int octaves) {
  std::mt19937_64 engine(1);
  const auto next = [&] {
    const double magnitude = std::exp2(octaves * (double(engine()) * 0x1p-63 - 1));
    return bitCast<uint64_t>(engine() % 2 ? magnitude : -magnitude);
  };
  std::vector<Operands> operands(4096);
  for (Operands& each : operands) each = {next(), next(), next()};
  return operands;
}

template <class Compute>
void measure(const char* name, int octaves, Error kind, Compute compute) {
  const std::vector<Operands> operands = spread(octaves);
  const Results results = onDevice(compute, operands);
  double worst = 0x1p-53;
  for (size_t i = 0; i < operands.size(); i++) {
    const double a = bitCast<double>(operands[i].a), b = bitCast<double>(operands[i].b),
                 c = bitCast<double>(operands[i].c);
    const double truth = compute(a, b, c);
    const double scale = kind == Error::Relative     ? fabs(truth)
                         : kind == Error::OfOperands ? compute(fabs(a), fabs(b), fabs(c))
                                                     : fmax(1.0, fabs(truth));
    const double error = fabs(bitCast<double>(results[i]) - truth) / scale;
    worst = fmax(worst, error == error ? error : 1);
  }
  printf("precision\t%s\t%.1f\n", name, -log2(worst));
}

#define MEASURE(name, octaves, kind, ...) \
  measure(name, octaves, Error::kind,     \
          [] __host__ __device__(double a, double b, double c) { return __VA_ARGS__; })

void measureAll() {
  MEASURE("+", 40, OfOperands, a + b);
  MEASURE("*", 40, Relative, a * b);
  MEASURE("/", 40, Relative, a / b);
  MEASURE("fma", 30, OfOperands, a * b + c);
  MEASURE("sqrt", 80, Relative, sqrt(fabs(a)));
  MEASURE("rsqrt", 80, Relative, rsqrt(fabs(a)));
  MEASURE("exp", 2, Relative, exp(a));
  MEASURE("log", 80, Absolute, log(fabs(a)));
  MEASURE("sin", 2, Absolute, sin(a));
  MEASURE("cos", 2, Absolute, cos(a));
  // Floats narrow without loss, so these show the functions' own errors over a wide range.
  MEASURE("wide exp", 6, Relative, exp(double(float(a))));
  MEASURE("close log", 1, Relative, log(double(float(fabs(a)))));
  MEASURE("wide cos", 30, Absolute, cos(double(float(a))));
  MEASURE("pow", 1, Relative, pow(fabs(a), b));
  MEASURE("j0", 3, Absolute, j0(a));
}

/// Values that the compiler cannot see.
struct Inputs {
  double zero = 0, one = 1, third = 1.0 / 3, huge = DBL_MAX, tiny = DBL_TRUE_MIN;
  double infinite = HUGE_VAL, payload = bitCast<double>(uint64_t{0x7ff8000000001234});
  int count = 100;
};

__device__ bool same(double a, double b) {
  return __double_as_longlong(a) == __double_as_longlong(b);
}

__device__ bool keepsCopies(const Inputs& in) {
  const double sources[] = {in.third, in.huge, in.tiny, in.payload};
  bool kept = true;
#pragma unroll
  for (const double source : sources) {
    double x = source;
    for (int i = 0; i < in.count; i++) x = i * in.one > 1000 ? x * in.third : -x;
    kept &= same(x, source);
  }
  return kept;
}

__device__ bool keepsSentinels(const Inputs& in) {
  double best = DBL_MAX, unbeaten = DBL_MAX;
  for (int i = 0; i < in.count; i++) {
    const double distance = (i + 2) * in.one;
    best = fmin(best, distance);
    if (distance < 0) unbeaten = distance;
  }
  return best == 2 && same(unbeaten, DBL_MAX) && unbeaten == in.huge && unbeaten > 1e308 &&
         isfinite(in.huge * in.one) && in.huge - in.huge * in.one == 0;
}

__device__ bool equalsItselfFromMemory(const Inputs& in, volatile double* slot) {
  bool equal = true;
  for (int i = 0; i < 20 * in.count; i++) {
    const double x = (i % 2 ? i * in.third : -in.one) + ldexp(in.third, -(i % 70));
    *slot = x;
    equal &= *slot == x;
  }
  return equal;
}

__device__ bool handlesSpecials(const Inputs& in) {
  return same(in.infinite + in.third, HUGE_VAL) && same(in.infinite * -in.third, -HUGE_VAL) &&
         same(in.one / in.zero, HUGE_VAL) && same(in.third / in.infinite, 0) &&
         same(in.huge * in.huge, HUGE_VAL) && same(in.huge + in.huge, HUGE_VAL) &&
         same(sqrt(in.infinite), HUGE_VAL) && in.infinite * in.one == in.infinite &&
         isnan(in.infinite * in.zero) && isnan(sqrt(-in.one)) && !(in.payload + in.one >= 0) &&
         fmax(in.payload + in.one, in.one) == 1;
}

__device__ bool handlesSpecialArguments(const Inputs& in) {
  return same(exp(-in.infinite), 0) && same(exp(in.huge), HUGE_VAL) && exp(in.zero) == 1 &&
         same(log(in.zero), -HUGE_VAL) && same(log(in.one), 0) && isnan(log(-in.one)) &&
         isnan(exp(in.payload)) && isnan(cos(in.infinite)) && same(sin(-in.zero), -0.0) &&
         cos(in.zero) == 1 && same(rsqrt(in.zero), HUGE_VAL) && same(rsqrt(in.infinite), 0);
}

__device__ bool keepsSignsOfZero(const Inputs& in) {
  return same(-in.zero * in.third, -0.0) && same(-in.zero - in.zero * in.one, -0.0) &&
         same(in.third - in.third * in.one, 0.0) && same(sqrt(-in.zero), -0.0) &&
         same(in.zero / -in.third, -0.0) && same(fabs(-in.zero * in.one), 0.0);
}

__device__ bool keepsWholeNumbers(const Inputs& in) {
  const double x = -in.count * (3 * in.one);
  return int(x / 3) == -100 && floor(x / 7) == -43 && sqrt(x * x) == 300 && float(x) == -300.0F &&
         int(pow(2 * in.one, 10 * in.one)) == 1024;
}

__device__ bool castsBits(const Inputs& in) {
  const double x = in.one * -1.5;
  return __double2hiint(x) == int(0xbff80000) && __double2loint(x) == 0 &&
         __hiloint2double(__double2hiint(x) + 0x100000, 0) * in.one == -3;
}

__global__ void keepPromises(Inputs in, double* slot) {
#define REPORT(name, kept) printf("promise\t" name "\t%d\n", int(kept))
  REPORT("copies", keepsCopies(in));
  REPORT("sentinels", keepsSentinels(in));
  REPORT("guards", isfinite(in.one / (in.zero + 1e-300)) && in.zero * in.one < 1e-300);
  REPORT("memory", equalsItselfFromMemory(in, slot));
  REPORT("specials", handlesSpecials(in));
  REPORT("special arguments", handlesSpecialArguments(in));
  REPORT("zeros", keepsSignsOfZero(in));
  REPORT("whole numbers", keepsWholeNumbers(in));
  REPORT("bits", castsBits(in));
  REPORT("intrinsics", same(__dadd_rn(in.one, 0x1p-52), 1 + 0x1p-52));
  printf("printed\tthird\t%.6f\n", in.third * in.one);
}

/// Compares doubles, not their bits, so it ends only if `old` keeps its own.
__global__ void addByExchange(double* total, double amount) {
  double old = *total, assumed;
  do {
    assumed = old;
    old = __longlong_as_double(atomicCAS((unsigned long long*)total, __double_as_longlong(assumed),
                                         __double_as_longlong(assumed + amount)));
  } while (assumed != old);
}

}  // namespace

int main() {
  measureAll();
  double* slot = nullptr;
  check(cudaMalloc(&slot, sizeof *slot));
  keepPromises<<<1, 1>>>({}, slot);
  double total = 1.0 / 3;
  check(cudaMemcpy(slot, &total, sizeof total, cudaMemcpyHostToDevice));
  addByExchange<<<2, 32>>>(slot, 0.25);
  check(cudaMemcpy(&total, slot, sizeof total, cudaMemcpyDeviceToHost));
  check(cudaDeviceSynchronize());
  printf("promise\texchange\t%d\n", fabs(total - 49.0 / 3) < 1e-4);
}
