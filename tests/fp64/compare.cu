// Compares each operation on doubles with the host's FPU, bit for bit; any NaN matches any other.
//
//   compare kernels|routines COUNT [OPERATION...]
//
// `kernels` runs on the current device, and `routines` runs the device library's source on the
// host. Prints each operation's name, operands tried and mismatches. Exits with 1 if there are any.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <limits>
#include <stdexcept>

#include "on_device.h"
#include "routines.h"

namespace {

using Evaluate = std::function<Results(const std::vector<Operands>&)>;

struct Operation {
  std::string name;
  Evaluate onHost, onDevice;
  bool (*isNan)(uint64_t);
};

template <class Compute>
Results onHost(Compute compute, const std::vector<Operands>& operands) {
  Results results(operands.size());
  std::transform(operands.begin(), operands.end(), results.begin(), compute);
  return results;
}

template <class Compute>
Operation operation(const char* name, Compute compute) {
  using Result = decltype(compute(0, 0, 0));
  return {name,
          [=](const std::vector<Operands>& operands) {
            return onHost([=](Operands x) { return bitsOfResult(compute, x); }, operands);
          },
          [=](const std::vector<Operands>& operands) { return onDevice(compute, operands); },
          [](uint64_t bits) { return std::isnan(bitCast<Result>(Word<Result>(bits))); }};
}

/// On the host, what C++ leaves undefined is spelled out.
template <class Integer>
__host__ __device__ Integer toInteger(double x) {
#ifndef __CUDA_ARCH__
  using Limits = std::numeric_limits<Integer>;
  if (x != x) return 0;
  if (x <= double(Limits::min())) return Limits::min();
  if (x >= double(Limits::max())) return Limits::max();
#endif
  return Integer(x);
}

/// The host's C library may treat the zeros as equal, and signalling NaNs as errors.
__host__ __device__ double extreme(double a, double b, bool isMinimum) {
#ifdef __CUDA_ARCH__
  return isMinimum ? fmin(a, b) : fmax(a, b);
#else
  if (a != a || b != b) return a != a ? b : a;
  return (a == b ? std::signbit(a) : a < b) == isMinimum ? a : b;
#endif
}

template <class... Tests>
__host__ __device__ unsigned asMask(Tests... tests) {
  unsigned mask = 0;
  ((mask = 2 * mask + bool(tests)), ...);
  return mask;
}

template <class T>
__host__ __device__ T lowBits(double x) {
  return T(bitCast<uint64_t>(x));
}

#define OPERATION(name, ...) \
  operation(#name, [] __host__ __device__(double a, double b, double c) { return __VA_ARGS__; })

std::vector<Operation> allOperations() {
  return {
      OPERATION(add, a + b),
      OPERATION(subtract, a - b),
      OPERATION(multiply, a * b),
      OPERATION(divide, a / b),
      OPERATION(sqrt, sqrt(a)),
      OPERATION(fma, fma(a, b, c)),
      OPERATION(minnum, extreme(a, b, true)),
      OPERATION(maxnum, extreme(a, b, false)),
      OPERATION(floor, floor(a)),
      OPERATION(ceil, ceil(a)),
      OPERATION(trunc, trunc(a)),
      OPERATION(rint, rint(a)),
      OPERATION(round, round(a)),
      OPERATION(to_i32, toInteger<int32_t>(a)),
      OPERATION(to_u32, toInteger<uint32_t>(a)),
      OPERATION(to_i64, toInteger<int64_t>(a)),
      OPERATION(to_u64, toInteger<uint64_t>(a)),
      OPERATION(to_f32, float(a)),
      OPERATION(from_i32, double(lowBits<int32_t>(a))),
      OPERATION(from_u32, double(lowBits<uint32_t>(a))),
      OPERATION(from_i64, double(lowBits<int64_t>(a))),
      OPERATION(from_u64, double(lowBits<uint64_t>(a))),
      OPERATION(from_f32, double(bitCast<float>(lowBits<uint32_t>(a)))),
      OPERATION(compare,
                asMask(a == b, (a < b), (a > b), a <= c, a >= c, b != c, !(b < c), !(b >= c),
                       __builtin_islessgreater(a, c), __builtin_isunordered(a, b))),
      OPERATION(classify, asMask(isnan(a), isinf(a), isfinite(b), signbit(b), __builtin_isnormal(c),
                                 __builtin_issubnormal(a), __builtin_isfpclass(b, 0x154))),
      OPERATION(signs, copysign(a, -b)),
      OPERATION(from_narrow, double(lowBits<int8_t>(a)) + double(lowBits<uint16_t>(b))),
      OPERATION(to_narrow, int(int16_t(fabs(a) < 32768 ? a : -1))),
      OPERATION(from_i128, double(__int128(lowBits<int64_t>(a)) * lowBits<int64_t>(b))),
  };
}

size_t countMismatches(const Operation& operation, const std::vector<Operands>& operands,
                       bool usesKernels) {
  const Results expected = operation.onHost(operands);
  const Results found =
      usesKernels ? operation.onDevice(operands) : onHost(routineNamed(operation.name), operands);
  size_t count = 0;
  for (size_t i = 0; i < operands.size(); i++) {
    if (found[i] == expected[i] || (operation.isNan(found[i]) && operation.isNan(expected[i])))
      continue;
    if (count++ > 0) continue;
    const auto [a, b, c] = operands[i];
    std::fprintf(stderr, "%s of %a %a %a gave %#llx for %#llx\n", operation.name.c_str(),
                 bitCast<double>(a), bitCast<double>(b), bitCast<double>(c),
                 (unsigned long long)found[i], (unsigned long long)expected[i]);
  }
  return count;
}

bool compare(bool usesKernels, size_t count, const std::vector<std::string>& names) {
  std::vector<Operation> operations = allOperations();
  std::erase_if(operations, [&](const Operation& each) {
    return (!usesKernels && routineNamed(each.name) == nullptr) ||
           (!names.empty() && std::ranges::count(names, each.name) == 0);
  });
  constexpr size_t batchSize = 1 << 18;
  std::vector<size_t> mismatches(operations.size());
  size_t tried = 0;
  const auto tryAll = [&](const std::vector<Operands>& operands) {
    for (size_t i = 0; i < operations.size(); i++)
      mismatches[i] += countMismatches(operations[i], operands, usesKernels);
    tried += operands.size();
  };
  tryAll(specialOperands());
  for (size_t done = 0; done < count; done += batchSize)
    tryAll(randomOperands(done, std::min(batchSize, count - done)));
  for (size_t i = 0; i < operations.size(); i++)
    std::printf("%s\t%zu\t%zu\n", operations[i].name.c_str(), tried, mismatches[i]);
  return std::ranges::all_of(mismatches, [](size_t each) { return each == 0; });
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::string where = argc >= 3 ? argv[1] : "";
    if (where != "kernels" && where != "routines")
      throw std::runtime_error("usage: compare kernels|routines COUNT [OPERATION...]");
    return compare(where == "kernels", std::stoul(argv[2]), {argv + 3, argv + argc}) ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "compare: %s\n", error.what());
    return 2;
  }
}
