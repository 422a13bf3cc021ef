// Every function of the sweep: how to call it, its true value, and the bound that the CUDA C++
// Programming Guide gives for it.
#include <cmath>

#include "device.h"
#include "function.h"
#include "reference.h"

namespace {

template <class T, class Call>
__global__ void applyToEach(Call call, const T* arguments, T* results, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const T* own = arguments + i;
  results[i] = call(own[0], own[count], own[2 * count], own[3 * count]);
}

template <class T, class Call>
auto onDevice(Call call) {
  return [call](const void* arguments, void* results, unsigned count) {
    applyToEach<<<(count + 127) / 128, 128>>>(call, static_cast<const T*>(arguments),
                                              static_cast<T*>(results), count);
  };
}

template <class T>
auto onHost(T (*call)(T)) {
  return [call](const void* arguments, void* results, unsigned count) {
    for (unsigned i = 0; i < count; i++)
      static_cast<T*>(results)[i] = call(static_cast<const T*>(arguments)[i]);
  };
}

using Table = std::vector<Function>;
using Shape = Domain::Shape;

template <class T>
constexpr bool isFloat = sizeof(T) == 4;

Domain upTo(double reach, int arity = 1) { return {arity, reach}; }
Domain positive(double reach) { return {1, reach, Shape::Positive}; }

}  // namespace

// The arguments are named a, b, c and d, in the call, the true value and the bound.
#define STATEMENTS(name, body, truth, domain, bound)                                     \
  table.push_back({name, isFloat<T>, domain,                                             \
                   onDevice<T>([] __device__(T a, T b, T c, T d) -> T { body; }),        \
                   [](double a, double b, double c, double d) -> Real { return truth; }, \
                   [](double a, double b) { return bound; }})
#define EXPRESSION(name, value, truth, domain, bound) \
  STATEMENTS(name, return value, truth, domain, bound)
#define BY_TYPE(forFloat, forDouble) (isFloat<T> ? T(forFloat) : T(forDouble))
#define ULPS(forFloat, forDouble) ulps(isFloat<T> ? (forFloat) : (forDouble))
#define CALL(name, arguments, truth, domain, bound) \
  EXPRESSION(#name, BY_TYPE(name##f arguments, name arguments), truth, domain, bound)
#define UNARY(name, domain, bound) CALL(name, (a), exact(mpfr_##name, a), domain, bound)

/// Repeats the last row for the host, whose C library lacks the function.
#define ALSO_ON_HOST(function)                                                               \
  table.push_back(table.back());                                                             \
  table.back().name = #function " on the host";                                              \
  table.back().launch = onHost<T>([](T a) { return BY_TYPE(function##f(a), function(a)); }); \
  table.back().onHost = true

template <class T>
void addRoots(Table& table) {
  using reference::length;
  UNARY(sqrt, positive(8), ulps(0));
  UNARY(cbrt, upTo(16), ulps(1));
  CALL(rsqrt, (a), reference::rsqrt(a), positive(8), ULPS(2, 1));
  ALSO_ON_HOST(rsqrt);
  CALL(rcbrt, (a), 1 / exact(mpfr_cbrt, a), upTo(16), ulps(1));
  ALSO_ON_HOST(rcbrt);
  CALL(hypot, (a, b), length({a, b}), upTo(8, 2), ULPS(3, 2));
  CALL(rhypot, (a, b), 1 / length({a, b}), upTo(8, 2), ULPS(2, 1));
  CALL(norm3d, (a, b, c), length({a, b, c}), upTo(8, 3), ULPS(3, 2));
  CALL(rnorm3d, (a, b, c), 1 / length({a, b, c}), upTo(8, 3), ULPS(2, 1));
  CALL(norm4d, (a, b, c, d), length({a, b, c, d}), upTo(8, 4), ULPS(3, 2));
  CALL(rnorm4d, (a, b, c, d), 1 / length({a, b, c, d}), upTo(8, 4), ULPS(2, 1));
}

template <class T>
void addExponentials(Table& table) {
  const Domain finite = upTo(isFloat<T> ? 105 : 750);
  UNARY(exp, finite, ULPS(2, 1));
  UNARY(exp2, upTo(finite.reach * 1.45), ULPS(2, 1));
  UNARY(exp10, upTo(finite.reach * 0.44), ULPS(2, 1));
  UNARY(expm1, finite, ulps(1));
  UNARY(log, positive(4), ulps(1));
  UNARY(log2, positive(4), ulps(1));
  UNARY(log10, positive(4), ULPS(2, 1));
  UNARY(log1p, upTo(2), ulps(1));
  const Domain powers{2, 8, Shape::Power};
  CALL(pow, (a, b), exact(mpfr_pow, a, b), powers, ULPS(4, 2));
  UNARY(sinh, finite, ULPS(3, 2));
  UNARY(cosh, finite, ULPS(2, 1));
  UNARY(tanh, upTo(20), ULPS(2, 1));
  UNARY(asinh, upTo(16), ulps(3));
  UNARY(acosh, positive(16), ULPS(4, 3));
  UNARY(atanh, upTo(1), ULPS(3, 2));
}

template <class T>
void addTrigonometry(Table& table) {
  UNARY(sin, upTo(100), ulps(2));
  UNARY(cos, upTo(100), ulps(2));
  UNARY(tan, upTo(100), ULPS(4, 2));
  UNARY(sinpi, upTo(4), ULPS(1, 2));
  ALSO_ON_HOST(sinpi);
  UNARY(cospi, upTo(4), ULPS(1, 2));
  ALSO_ON_HOST(cospi);
  STATEMENTS("sincos, sine", sincos(a, &b, &c); return b, exact(mpfr_sin, a), upTo(100), ulps(2));
  STATEMENTS("sincos, cosine", sincos(a, &b, &c); return c, exact(mpfr_cos, a), upTo(100), ulps(2));
  STATEMENTS("sincospi, sine", sincospi(a, &b, &c);
             return b, exact(mpfr_sinpi, a), upTo(4), ULPS(1, 2));
  STATEMENTS("sincospi, cosine", sincospi(a, &b, &c);
             return c, exact(mpfr_cospi, a), upTo(4), ULPS(1, 2));
  UNARY(asin, upTo(1), ulps(2));
  UNARY(acos, upTo(1), ulps(2));
  UNARY(atan, upTo(8), ulps(2));
  CALL(atan2, (a, b), exact(mpfr_atan2, a, b), upTo(8, 2), ULPS(3, 2));
}

/// CUDA gives no bound among the zeros of lgamma on the negative axis.
template <class T>
Bound lgammaBound(double x) {
  if (isFloat<T>) return x > -10.001 && x < -2.264 ? noBound() : ulps(6);
  return x > -23.0001 && x < -2.2637 ? noBound() : ulps(4);
}

template <class T>
void addStatistics(Table& table) {
  const Domain gaussian = upTo(isFloat<T> ? 10.1 : 27.3);
  UNARY(erf, upTo(6), ulps(2));
  UNARY(erfc, gaussian, ULPS(4, 5));
  CALL(erfcx, (a), reference::erfcx(a), gaussian, ulps(4));
  ALSO_ON_HOST(erfcx);
  CALL(erfinv, (a), reference::erfinv(a), upTo(1), ULPS(2, 5));
  ALSO_ON_HOST(erfinv);
  CALL(erfcinv, (a), reference::erfcinv(a), positive(2), ULPS(4, 6));
  ALSO_ON_HOST(erfcinv);
  CALL(normcdf, (a), reference::normcdf(a), upTo(gaussian.reach * 1.42), ulps(5));
  ALSO_ON_HOST(normcdf);
  CALL(normcdfinv, (a), reference::normcdfinv(a), positive(1), ULPS(5, 8));
  ALSO_ON_HOST(normcdfinv);
  CALL(lgamma, (a), reference::lgamma(a), upTo(40), lgammaBound<T>(a));
  CALL(tgamma, (a), exact(mpfr_gamma, a), upTo(isFloat<T> ? 42 : 185), ULPS(5, 10));
}

template <class T>
Bound oscillationBound() {
  return absolute(isFloat<T> ? 2.2e-6 : 5e-12);
}

template <class T>
Bound besselBound(double x) {
  return std::fabs(x) < 8 ? ULPS(9, 7) : oscillationBound<T>();
}

template <class T>
Bound ynBound(int order, double x) {
  if (order < 2) return besselBound<T>(x);
  if (isFloat<T>) return x < order ? ulps(std::ceil(2 + 2.5 * order)) : oscillationBound<T>();
  return x > 1.5 * order ? oscillationBound<T>() : noBound();
}

template <class T>
void addBessel(Table& table) {
  UNARY(j0, upTo(16), besselBound<T>(a));
  UNARY(j1, upTo(16), besselBound<T>(a));
  UNARY(y0, positive(16), besselBound<T>(a));
  UNARY(y1, positive(16), besselBound<T>(a));
  const Domain withOrder{2, 200, Shape::WithOrder};
  CALL(jn, (int(b), a), reference::jn(b, a), withOrder, oscillationBound<T>());
  CALL(yn, (int(b), a), reference::yn(b, a), withOrder, ynBound<T>(b, a));
  const Domain finite = upTo(isFloat<T> ? 93 : 715);
  CALL(cyl_bessel_i0, (a), reference::besselI(0, a), finite, ulps(6));
  CALL(cyl_bessel_i1, (a), reference::besselI(1, a), finite, ulps(6));
}

/// The C library's own results are exact here, and need no more precision.
#define AS_ON_HOST(name, arguments, domain) \
  CALL(name, arguments, std::name arguments, domain, ulps(0))

/// CUDA leaves the sign open when both arguments are zeros.
static Bound unlessBothZero(double a, double b) { return a == 0 && b == 0 ? noBound() : ulps(0); }

template <class T>
void addExact(Table& table) {
  const Domain one = upTo(100), two = upTo(100, 2);
  AS_ON_HOST(floor, (a), one);
  AS_ON_HOST(ceil, (a), one);
  AS_ON_HOST(trunc, (a), one);
  AS_ON_HOST(round, (a), one);
  AS_ON_HOST(rint, (a), one);
  AS_ON_HOST(nearbyint, (a), one);
  AS_ON_HOST(logb, (a), one);
  AS_ON_HOST(fabs, (a), one);
  AS_ON_HOST(copysign, (a, b), two);
  CALL(fmin, (a, b), exact(mpfr_min, a, b), two, unlessBothZero(a, b));
  CALL(fmax, (a, b), exact(mpfr_max, a, b), two, unlessBothZero(a, b));
  CALL(fdim, (a, b), exact(mpfr_dim, a, b), two, ulps(0));
  CALL(fmod, (a, b), exact(mpfr_fmod, a, b), two, ulps(0));
  CALL(remainder, (a, b), exact(mpfr_remainder, a, b), two, ulps(0));
  CALL(nextafter, (a, b), std::nextafter(T(a), T(b)), two, ulps(0));
  CALL(fma, (a, b, c), reference::fma(a, b, c, MPFR_RNDN), upTo(8, 3), ulps(0));
  EXPRESSION("a / b", a / b, Real(a) / b, two, ulps(0));
}

static double fractionOf(double x) {
  int exponent = 0;
  return std::frexp(x, &exponent);
}

static double exponentOf(double x) { return std::isfinite(x) && x != 0 ? std::ilogb(x) + 1 : 0; }

template <class T>
void addParts(Table& table) {
  const Domain one = upTo(100), two = upTo(100, 2), scaled{2, 8, Shape::WithExponent};
  CALL(ilogb, (a), reference::ilogb(a), one, ulps(0));
  CALL(ldexp, (a, int(b)), reference::scalbn(a, b), scaled, ulps(0));
  CALL(scalbn, (a, int(b)), reference::scalbn(a, b), scaled, ulps(0));
  CALL(scalbln, (a, long(b)), reference::scalbn(a, b), scaled, ulps(0));
  CALL(lrint, (a), std::rint(a) + 0.0, one, std::fabs(a) < 0x1p63 ? ulps(0) : noBound());
  CALL(lround, (a), std::round(a) + 0.0, one, std::fabs(a) < 0x1p63 ? ulps(0) : noBound());
  STATEMENTS("frexp, fraction", int n; return frexp(a, &n), fractionOf(a), one, ulps(0));
  STATEMENTS("frexp, exponent", int n; frexp(a, &n); return n, exponentOf(a), one, ulps(0));
  STATEMENTS("modf, fraction", return modf(a, &b), std::modf(a, &b), one, ulps(0));
  STATEMENTS("modf, whole", modf(a, &b); return b, std::trunc(a), one, ulps(0));
  STATEMENTS("remquo, quotient", int n; T rest = remquo(a, b, &n);
             return rest == rest ? n % 8 : 0, reference::quotientBits(a, b), two, ulps(0));
}

#define IN_MODE(name, arguments, truth, arity, suffix, rounding)                             \
  EXPRESSION("__" #name "_" #suffix,                                                         \
             BY_TYPE(__f##name##_##suffix arguments, __d##name##_##suffix arguments), truth, \
             upTo(8, arity), ulps(0));                                                       \
  table.back().mode = rounding
#define ROUNDING_MODE(suffix, rounding)                                                    \
  IN_MODE(add, (a, b), rounded(rounding, mpfr_add, a, b), 2, suffix, rounding);            \
  IN_MODE(sub, (a, b), rounded(rounding, mpfr_sub, a, b), 2, suffix, rounding);            \
  IN_MODE(mul, (a, b), rounded(rounding, mpfr_mul, a, b), 2, suffix, rounding);            \
  IN_MODE(div, (a, b), rounded(rounding, mpfr_div, a, b), 2, suffix, rounding);            \
  IN_MODE(rcp, (a), rounded(rounding, mpfr_div, 1.0, a), 1, suffix, rounding);             \
  IN_MODE(sqrt, (a), rounded(rounding, mpfr_sqrt, a), 1, suffix, rounding);                \
  EXPRESSION("__fma_" #suffix, BY_TYPE(__fmaf_##suffix(a, b, c), __fma_##suffix(a, b, c)), \
             reference::fma(a, b, c, rounding), upTo(8, 3), ulps(0));                      \
  table.back().mode = rounding

template <class T>
void addRoundingModes(Table& table) {
  ROUNDING_MODE(rn, MPFR_RNDN);
  ROUNDING_MODE(rz, MPFR_RNDZ);
  ROUNDING_MODE(ru, MPFR_RNDU);
  ROUNDING_MODE(rd, MPFR_RNDD);
}

// The fast intrinsics may flush subnormals, so their bounds cover normal numbers alone.

static bool isModerate(double x) { return std::fabs(x) >= 0x1p-126 && std::fabs(x) <= 0x1p126; }

static bool runsOn(const char* family) { return deviceName().rfind(family, 0) == 0; }

static Bound fastDivisionBound(double a, double b) {
  return isModerate(a) && isModerate(b) && isModerate(a / b) ? ulps(2) : noBound();
}

static Bound fastExpBound(double x, double slope, double reach) {
  // These are the device's own exp2. Vulkan and Metal allow 3 ulps, and lavapipe needs them.
  static const int least = runsOn("llvmpipe") || runsOn("Apple") ? 3 : 2;
  return std::fabs(x) < reach ? ulps(least + std::floor(std::fabs(slope * x))) : noBound();
}

static Bound fastLogBound(double x, double log2OfError, double elsewhere) {
  if (x >= 0.5 && x <= 2) return absolute(std::exp2(log2OfError));
  return x >= 0x1p-126 ? ulps(elsewhere) : noBound();
}

static Bound fastSineBound(double x, double log2OfError) {
  return isModerate(x) && std::fabs(x) <= M_PI ? absolute(std::exp2(log2OfError)) : noBound();
}

#define FAST(name, domain, bound) \
  EXPRESSION("__" #name, __##name##f(a), exact(mpfr_##name, a), domain, bound)

void addFloatIntrinsics(Table& table) {
  using T = float;
  EXPRESSION("__rsqrt_rn", __frsqrt_rn(a), reference::rsqrt(a), positive(8), ulps(0));
  EXPRESSION("__fma_ieee_rn", __fmaf_ieee_rn(a, b, c), reference::fma(a, b, c, MPFR_RNDN),
             upTo(8, 3), ulps(0));
  EXPRESSION("__saturate", __saturatef(a), a > 0 ? std::fmin(a, 1.0) : 0, upTo(2), ulps(0));
  EXPRESSION("__fdivide", __fdividef(a, b), Real(a) / b, upTo(8, 2), fastDivisionBound(a, b));
  FAST(exp, upTo(87), fastExpBound(a, 1.173, 87));
  FAST(exp10, upTo(37), fastExpBound(a, 2.97, 37));
  FAST(log, positive(4), fastLogBound(a, -21.41, 3));
  FAST(log2, positive(4), fastLogBound(a, -22, 2));
  FAST(log10, positive(4), fastLogBound(a, -24, 3));
  FAST(sin, upTo(M_PI), fastSineBound(a, -21.41));
  FAST(cos, upTo(M_PI), fastSineBound(a, -21.19));
}

template <class T>
static void addAll(Table& table) {
  addRoots<T>(table);
  addExponentials<T>(table);
  addTrigonometry<T>(table);
  addStatistics<T>(table);
  addBessel<T>(table);
  addExact<T>(table);
  addParts<T>(table);
  addRoundingModes<T>(table);
}

std::vector<Function> allFunctions() {
  Table table;
  addAll<float>(table);
  addFloatIntrinsics(table);
  addAll<double>(table);
  return table;
}
