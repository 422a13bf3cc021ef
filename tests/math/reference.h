// The true values of the functions that MPFR lacks, or defines otherwise than CUDA.
#pragma once

#include <initializer_list>

#include "real.h"

namespace reference {

Real rsqrt(double x);
Real length(std::initializer_list<double> coordinates);
Real fma(double a, double b, double c, mpfr_rnd_t mode);

Real erfcx(const Real& x);
Real erfinv(double y);
Real erfcinv(double y);
Real normcdf(double x);
Real normcdfinv(double p);
Real lgamma(double x);

Real jn(int order, double x);
Real yn(int order, double x);
/// The modified Bessel function of order 0 or 1.
Real besselI(int order, double x);

Real scalbn(double x, double exponent);
Real ilogb(double x);
/// The three low bits of the quotient that remquo gives, with its sign.
Real quotientBits(double x, double y);

}  // namespace reference
