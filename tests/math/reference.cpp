#include "reference.h"

#include <climits>
#include <cmath>
#include <utility>

namespace reference {
namespace {

Real rootOfPi() { return exact(mpfr_sqrt, exact(mpfr_const_pi)); }

/// Newton's method. `step` gives the residual over the derivative.
template <class Step>
Real solve(Real x, Step step) {
  for (;;) {
    const Real change = step(x);
    x = x - change;
    // The error that is left is about the square of the last change.
    if (!(std::fabs((change / x).toDouble()) > 0x1p-40)) return x;
  }
}

}  // namespace

Real rsqrt(double x) { return x == 0 ? Real(1 / x) : exact(mpfr_rec_sqrt, x); }

Real length(std::initializer_list<double> coordinates) {
  Real result;
  for (const double coordinate : coordinates) result = exact(mpfr_hypot, result, coordinate);
  return result;
}

Real fma(double a, double b, double c, mpfr_rnd_t mode) {
  // Wide enough to be exact, since the least addend still breaks a tie.
  Real result(0, 4096);
  mpfr_fma(result.get(), Real(a).get(), Real(b).get(), Real(c).get(), mode);
  return result;
}

Real erfcx(const Real& x) {
  if (x.toDouble() < 10) return exact(mpfr_exp, x * x) * exact(mpfr_erfc, x);
  // From 10 on, thirty terms of the asymptotic series give more than 90 bits.
  Real sum = 1;
  for (int k = 30; k > 0; k--) sum = 1 - sum * (k - 0.5) / (x * x);
  return sum / (x * rootOfPi());
}

Real erfinv(double y) {
  if (y == 0) return y;
  if (!(std::fabs(y) <= 0.5)) return erfcinv(1 - std::fabs(y)) * std::copysign(1.0, y);
  return solve(y, [y](const Real& x) {
    return (exact(mpfr_erf, x) - y) * exact(mpfr_exp, x * x) * rootOfPi() / 2;
  });
}

Real erfcinv(double y) {
  if (y > 1.5) return -erfcinv(2 - y);
  if (y >= 0.5) return erfinv(1 - y);
  if (!(y > 0)) return y == 0 ? INFINITY : NAN;
  return solve(std::sqrt(-std::log(y)), [y](const Real& x) {
    const Real scaled = erfcx(x);
    return (x * x - exact(mpfr_log, scaled / y)) * scaled * rootOfPi() / 2;
  });
}

Real normcdf(double x) { return exact(mpfr_erfc, -x / exact(mpfr_sqrt, 2.0)) / 2; }

Real normcdfinv(double p) { return 0 - exact(mpfr_sqrt, 2.0) * erfcinv(2 * p); }

Real lgamma(double x) {
  Real result;
  int sign = 0;
  mpfr_lgamma(result.get(), &sign, Real(x).get(), MPFR_RNDN);
  return result;
}

Real jn(int order, double x) {
  Real result;
  mpfr_jn(result.get(), order, Real(x).get(), MPFR_RNDN);
  return result;
}

// The recurrence is stable for this kind, and far quicker than mpfr_yn.
Real yn(int order, double x) {
  Real previous = exact(mpfr_y0, x);
  if (order == 0 || !mpfr_regular_p(previous.get())) return previous;
  Real current = exact(mpfr_y1, x);
  for (int k = 1; k < order; k++) previous = std::exchange(current, 2 * k * current / x - previous);
  return current;
}

Real besselI(int order, double x) {
  if (!(std::fabs(x) < 800)) return (order == 0 ? std::fabs(x) : x) * INFINITY;
  const Real quarterSquare = Real(x) * x / 4;
  Real sum = 1;
  for (int k = static_cast<int>(std::fabs(x)) + 30; k > 0; k--)
    sum = 1 + sum * quarterSquare / (k * (k + order));
  return order == 0 ? sum : sum * x / 2;
}

Real scalbn(double x, double exponent) { return x * exact(mpfr_exp2, exponent); }

Real ilogb(double x) {
  if (x == 0 || std::isnan(x)) return INT_MIN;
  return std::isinf(x) ? INT_MAX : std::ilogb(x);
}

Real quotientBits(double x, double y) {
  Real remainder;
  long quotient = 0;
  mpfr_remquo(remainder.get(), &quotient, Real(x).get(), Real(y).get(), MPFR_RNDN);
  return mpfr_nan_p(remainder.get()) ? 0 : static_cast<double>(quotient % 8);
}

}  // namespace reference
