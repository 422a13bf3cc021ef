// The C++ face of the math library: which overload a call picks, on the device and on the host.
// Each line gives the size of the result and its value, to a few digits.
// flags: --expt-relaxed-constexpr
#include <math_constants.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <limits>

// clang-format off
#define STANDARD(X) \
  X(sqrt(f)) X(sqrt(d)) X(sqrt(n)) X(std::sqrt(f)) X(std::sqrt(n)) X(std::exp(f)) X(log(n)) \
  X(log2(n)) X(std::log1p(f)) X(floor(f)) X(floor(n)) X(round(f)) X(std::lround(f)) X(fabs(-f)) \
  X(fabs(-n)) X(abs(-f)) X(abs(-d)) X(abs(-n)) X(std::abs(-f)) X(std::abs(-long(n))) \
  X(pow(f, f)) X(pow(f, d)) X(pow(d, n)) X(pow(n, n)) X(pow(n, f)) X(powf(n, 2)) \
  X(std::pow(d, 3)) X(atan2(f, n)) X(fmod(d, f)) X(fmod(f, 0.5F)) X(fmax(f, d)) X(fmin(f, 2.F)) \
  X(fmax(f, n)) X(std::fma(f, f, f)) X(fma(f, d, n)) X(std::hypot(f, f)) X(copysign(f, -d)) \
  X(ldexp(f, n)) X(std::erf(f)) X(std::tgamma(f)) X(min(f, d)) X(max(f, 2.F)) X(min(n, 2U)) \
  X(max(short(n), short(2))) X(std::min(f, 2.F)) X(std::max(d, 2.0)) X(std::clamp(n, 0, 2)) \
  X(isnan(f)) X(isinf(d)) X(isfinite(f)) X(signbit(-d)) X(std::isnan(d)) X(std::isfinite(f)) \
  X(std::isinf(f * INFINITY)) X(std::signbit(f)) X(std::numeric_limits<float>::max())
#define ADDED(X) \
  X(rsqrt(f)) X(rsqrt(d)) X(rsqrtf(n)) X(rcbrt(f)) X(exp10(f)) X(sinpi(f)) X(cospi(d)) \
  X(erfcx(f)) X(erfinv(1 / f)) X(erfcinv(f)) X(normcdf(f)) X(normcdfinv(1 / d)) X(j0(d)) \
  X(CUDART_PI_F) X(CUDART_PI) X(CUDART_SQRT_HALF_F) X(CUDART_L2E)
#define ON_DEVICE(X) \
  X(j0(f)) X(yn(2, f)) X(cyl_bessel_i1(f)) X(rhypotf(f, n)) X(norm3df(f, n, 1)) X(fdividef(f, n)) \
  X(normf(3, floats)) X(rnormf(3, floats)) X(norm(3, doubles)) X(rnorm(3, doubles)) \
  X(isnan(nanf(""))) X(__powf(f, n)) X(__tanf(f - 1)) X(__expf(f)) X(__log2f(f)) \
  X(CUDART_MAX_NORMAL_F) X(CUDART_MIN_DENORM) X(isnan(CUDART_NAN_F)) X(CUDART_INF) X(pow(f, n))
// clang-format on

struct Result {
  unsigned size;
  double value;
};

#define EVALUATE(...) *results++ = {sizeof(__VA_ARGS__), double(__VA_ARGS__)};
#define NAME(...) #__VA_ARGS__,
#define COUNT(...) 1 +

// Three kernels, since a software driver takes far longer over one large one.
#define KERNEL(name, LIST)                                          \
  __global__ void name(float f, double d, int n, Result* results) { \
    [[maybe_unused]] const float floats[] = {f, 2, -f};             \
    [[maybe_unused]] const double doubles[] = {d, 2, -d};           \
    LIST(EVALUATE)                                                  \
  }
KERNEL(evaluateStandard, STANDARD)
KERNEL(evaluateAdded, ADDED)
KERNEL(evaluateDeviceOnly, ON_DEVICE)

void evaluateOnHost(float f, double d, int n, Result* results) {
  STANDARD(EVALUATE)
  ADDED(EVALUATE)
}

int main() {
  const char* names[] = {STANDARD(NAME) ADDED(NAME) ON_DEVICE(NAME)};
  constexpr size_t count = sizeof names / sizeof *names;
  Result onDevice[count] = {}, onHost[count] = {}, *results = nullptr;
  cudaMalloc(&results, sizeof onDevice);
  evaluateStandard<<<1, 1>>>(1.8125F, 2.6875, 3, results);
  evaluateAdded<<<1, 1>>>(1.8125F, 2.6875, 3, results + STANDARD(COUNT) 0);
  evaluateDeviceOnly<<<1, 1>>>(1.8125F, 2.6875, 3, results + STANDARD(COUNT) ADDED(COUNT) 0);
  cudaMemcpy(onDevice, results, sizeof onDevice, cudaMemcpyDeviceToHost);
  evaluateOnHost(1.8125F, 2.6875, 3, onHost);
  for (size_t k = 0; k < count; k++) {
    printf("%s: %u %.4g", names[k], onDevice[k].size, onDevice[k].value);
    if (onHost[k].size != 0) printf(", host %u %.4g", onHost[k].size, onHost[k].value);
    printf("\n");
  }
  return cudaGetLastError() != cudaSuccess;
}
