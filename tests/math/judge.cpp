#include "judge.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <cstring>

namespace {

/// Numbers the values of a type in order, with both zeros at 0.
template <class Bits, class T>
int64_t rankOf(T x) {
  const T magnitude = std::fabs(x);
  Bits bits = 0;
  std::memcpy(&bits, &magnitude, sizeof bits);
  return x < 0 ? -int64_t(bits) : int64_t(bits);
}

class Comparison {
 public:
  Comparison(const Function& function, double result, bool flushes)
      : function_(function), result_(result), flushes_(flushes) {}

  double expected(const Arguments& arguments) const { return roundedValue(truth(arguments)); }

  double error(const Arguments& arguments, Bound::Kind kind) const {
    double least = errorAt(arguments, kind);
    for (int chosen = 1; flushes_ && least > 0 && chosen < 1 << function_.domain.arity; chosen++) {
      Arguments flushed = arguments;
      for (int i = 0; i < function_.domain.arity; i++)
        if (chosen >> i & 1 && isSubnormal(flushed[i])) flushed[i] *= 0;
      if (flushed == arguments) continue;
      if (function_.bound(flushed[0], flushed[1]).kind == Bound::Kind::None) return 0;
      least = std::min(least, errorAt(flushed, kind));
    }
    return least;
  }

 private:
  Real truth(const Arguments& x) const { return function_.reference(x[0], x[1], x[2], x[3]); }
  double leastNormal() const { return function_.isFloat ? FLT_MIN : DBL_MIN; }
  bool isSubnormal(double x) const { return x != 0 && std::fabs(x) < leastNormal(); }

  double roundedValue(const Real& x) const {
    return function_.isFloat ? mpfr_get_flt(x.get(), function_.mode)
                             : mpfr_get_d(x.get(), function_.mode);
  }

  double steps(double from, double to) const {
    const int64_t a = function_.isFloat ? rankOf<uint32_t>(float(from)) : rankOf<uint64_t>(from);
    const int64_t b = function_.isFloat ? rankOf<uint32_t>(float(to)) : rankOf<uint64_t>(to);
    return double(uint64_t(std::max(a, b)) - uint64_t(std::min(a, b)));
  }

  double errorAt(const Arguments& arguments, Bound::Kind kind) const {
    const Real value = truth(arguments);
    const double expected = roundedValue(value);
    if (std::isnan(expected) || std::isnan(result_))
      return std::isnan(expected) == std::isnan(result_) ? 0 : INFINITY;
    if (kind == Bound::Kind::Absolute)
      return result_ == expected ? 0 : std::fabs((value - result_).toDouble());
    if (std::signbit(expected) != std::signbit(result_)) return INFINITY;
    // A true zero or infinity is a special case of the standard, and allows no error.
    if (!mpfr_regular_p(value.get())) return result_ == expected ? 0 : INFINITY;
    // A flushed result stands for any number up to the least normal one.
    if (flushes_ && result_ == 0)
      return steps(std::max(std::fabs(expected), leastNormal()), leastNormal());
    return steps(expected, result_);
  }

  const Function& function_;
  double result_;
  bool flushes_;
};

std::string hexadecimal(double x) {
  char text[32];
  std::snprintf(text, sizeof text, "%a", x);
  return text;
}

std::string describe(const Arguments& arguments, int arity, double result, double expected) {
  std::string text = "at";
  for (int i = 0; i < arity; i++) text += " " + hexadecimal(arguments[i]);
  return text + " gave " + hexadecimal(result) + " for " + hexadecimal(expected);
}

}  // namespace

Verdict judge(const Function& function, const std::vector<Arguments>& samples,
              const std::vector<double>& results, bool flushes) {
  Verdict verdict;
  double worstExcess = 0;
  for (size_t i = 0; i < samples.size(); i++) {
    const Bound bound = function.bound(samples[i][0], samples[i][1]);
    if (bound.kind == Bound::Kind::None) continue;
    const Comparison comparison(function, results[i], flushes);
    const double error = comparison.error(samples[i], bound.kind);
    double& largest = bound.kind == Bound::Kind::Ulps ? verdict.ulps : verdict.absolute;
    largest = std::max(largest, error);
    verdict.judged++;
    if (error <= bound.limit) continue;
    verdict.failed++;
    if (error - bound.limit <= worstExcess) continue;
    worstExcess = error - bound.limit;
    verdict.worstFailure =
        describe(samples[i], function.domain.arity, results[i], comparison.expected(samples[i]));
  }
  return verdict;
}
