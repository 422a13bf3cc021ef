// Numbers of 128 bits, in which the sweep computes the true value of each function.
#pragma once

#include <mpfr.h>

class Real {
 public:
  Real(double value = 0, mpfr_prec_t bits = 128) {
    mpfr_init2(value_, bits);
    mpfr_set_d(value_, value, MPFR_RNDN);
  }
  Real(const Real& other) {
    mpfr_init2(value_, mpfr_get_prec(other.value_));
    mpfr_set(value_, other.value_, MPFR_RNDN);
  }
  Real& operator=(Real other) {
    mpfr_swap(value_, other.value_);
    return *this;
  }
  ~Real() { mpfr_clear(value_); }

  mpfr_ptr get() { return value_; }
  mpfr_srcptr get() const { return value_; }
  double toDouble() const { return mpfr_get_d(value_, MPFR_RNDN); }

 private:
  mpfr_t value_;
};

/// Calls an MPFR function, such as mpfr_add.
template <class Operation, class... Operands>
Real rounded(mpfr_rnd_t mode, Operation operation, const Operands&... operands) {
  Real result;
  operation(result.get(), Real(operands).get()..., mode);
  return result;
}

template <class Operation, class... Operands>
Real exact(Operation operation, const Operands&... operands) {
  return rounded(MPFR_RNDN, operation, operands...);
}

inline Real operator-(const Real& a) { return exact(mpfr_neg, a); }
inline Real operator+(const Real& a, const Real& b) { return exact(mpfr_add, a, b); }
inline Real operator-(const Real& a, const Real& b) { return exact(mpfr_sub, a, b); }
inline Real operator*(const Real& a, const Real& b) { return exact(mpfr_mul, a, b); }
inline Real operator/(const Real& a, const Real& b) { return exact(mpfr_div, a, b); }
