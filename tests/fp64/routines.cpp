#include "routines.h"

#include <cmath>
#include <map>

#pragma clang diagnostic ignored "-Wignored-attributes"
// NOLINTBEGIN(bugprone-suspicious-include): these very sources are under test
#include "device/fp64/arithmetic.cu"
#include "device/fp64/conversions.cu"
// NOLINTEND(bugprone-suspicious-include)

namespace {

/// Strays from the truth by up to 2.5 ulp, the most that Vulkan and Metal allow an estimate.
float roughly(double truth) {
  static int calls = 0;
  return bitCast<float>(bitCast<int>(static_cast<float>(truth)) + (++calls % 5) - 2);
}

template <class Result, class... Parameters>
uint64_t apply(Result (*routine)(Parameters...), Operands x) {
  if constexpr (sizeof...(Parameters) == 1) return routine(x.a);
  if constexpr (sizeof...(Parameters) == 2) return routine(x.a, x.b);
  if constexpr (sizeof...(Parameters) == 3) return routine(x.a, x.b, x.c);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the primitives' own names
float __smelt_approx_divide(float dividend, float divisor) {
  return roughly(static_cast<double>(dividend) / divisor);
}
float __smelt_approx_rsqrt(float x) { return roughly(1 / std::sqrt(static_cast<double>(x))); }
// NOLINTEND(bugprone-reserved-identifier)

Routine routineNamed(const std::string& name) {
#define ROUTINE(name)                                                     \
  {                                                                       \
    #name, [](Operands x) { return apply(smelt::__smelt_f64_##name, x); } \
  }
  static const std::map<std::string, Routine> routines = {
      ROUTINE(add),      ROUTINE(subtract), ROUTINE(multiply), ROUTINE(divide),   ROUTINE(sqrt),
      ROUTINE(fma),      ROUTINE(minnum),   ROUTINE(maxnum),   ROUTINE(floor),    ROUTINE(ceil),
      ROUTINE(trunc),    ROUTINE(rint),     ROUTINE(round),    ROUTINE(to_i32),   ROUTINE(to_u32),
      ROUTINE(to_i64),   ROUTINE(to_u64),   ROUTINE(to_f32),   ROUTINE(from_i32), ROUTINE(from_u32),
      ROUTINE(from_i64), ROUTINE(from_u64), ROUTINE(from_f32)};
  const auto found = routines.find(name);
  return found != routines.end() ? found->second : nullptr;
}
