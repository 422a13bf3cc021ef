// What the sweep knows of one math function in one precision.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "real.h"

/// Floats are held as doubles too.
using Arguments = std::array<double, 4>;

/// The error that CUDA documents at one argument.
struct Bound {
  enum class Kind { Ulps, Absolute, None };
  Kind kind;
  double limit;
};

inline Bound ulps(double limit) { return {Bound::Kind::Ulps, limit}; }
inline Bound absolute(double limit) { return {Bound::Kind::Absolute, limit}; }
inline Bound noBound() { return {Bound::Kind::None, 0}; }

/// Where most samples fall. The rest cover every number.
struct Domain {
  enum class Shape { Signed, Positive, Power, WithExponent, WithOrder };
  int arity;
  double reach;
  Shape shape = Shape::Signed;
};

struct Function {
  std::string name;
  bool isFloat;
  Domain domain;
  /// Reads `count` first arguments, then as many second ones, and so on.
  std::function<void(const void* arguments, void* results, unsigned count)> launch;
  Real (*reference)(double a, double b, double c, double d);
  Bound (*bound)(double a, double b);
  mpfr_rnd_t mode = MPFR_RNDN;
  bool onHost = false;
};

std::vector<Function> allFunctions();
