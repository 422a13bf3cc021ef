#include "samples.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <random>

namespace {

using Shape = Domain::Shape;

/// Where a relative error is hardest to keep small: the zeros of j0, j1, y0 and y1 below 8.
constexpr std::array besselZeros = {2.404825557695773, 5.520078110286311,  3.8317059702075125,
                                    7.015586669815619, 0.8935769662791675, 3.957678419314858,
                                    7.086051060301773, 2.197141326031017,  5.429681040794135};

/// The double that lies nearest to a multiple of pi / 2.
constexpr double hardestAngle = 6381956970095103 * 0x1p797;

constexpr std::array<double, 7> orders = {0, 1, 2, 3, 10, 37, 128};

template <class T>
class Sampler {
 public:
  explicit Sampler(Domain domain) : domain_(domain) {}

  std::vector<Arguments> specialCombinations() {
    std::vector<Arguments> combinations(1);
    for (int position = 0; position < domain_.arity; position++) {
      std::vector<Arguments> longer;
      for (Arguments arguments : combinations) {
        for (const double value : specialValues(position)) {
          arguments[position] = T(value);
          longer.push_back(arguments);
        }
      }
      combinations = longer;
    }
    return combinations;
  }

  Arguments next() {
    const double drawn = number();
    const bool favoursPositive =
        domain_.shape == Shape::Positive || domain_.shape == Shape::WithOrder;
    const T a = T(favoursPositive && below(16) != 0 ? std::fabs(drawn) : drawn);
    const T b = T(partnerOf(a));
    // A product that all but cancels is what tries a fused multiply-add.
    const T c = T(below(3) == 0 ? near(-double(a) * b) : partnerOf(a));
    return {a, b, c, T(partnerOf(a))};
  }

 private:
  using Limits = std::numeric_limits<T>;

  std::vector<double> specialValues(int position) const {
    if (domain_.shape == Shape::WithExponent && position == 1)
      return {0, 1, -1, Limits::max_exponent, Limits::min_exponent - 2, 1e6, -1e6};
    if (domain_.shape == Shape::WithOrder && position == 1) return {orders.begin(), orders.end()};
    std::vector<double> values = {0, 1, INFINITY};
    if (domain_.arity <= 3)
      values.insert(values.end(), {Limits::denorm_min(), Limits::min(), Limits::max()});
    if (domain_.arity <= 2)
      values.insert(values.end(), {0.5, 1.5, 2, 3, 1 - Limits::epsilon() / 2, 1 + Limits::epsilon(),
                                   1 / Limits::epsilon() + 1, hardestAngle});
    for (size_t i = 0, count = values.size(); i < count; i++) values.push_back(-values[i]);
    values.push_back(NAN);
    return values;
  }

  // The standard distributions differ between libraries; the engine does not.
  int below(int end) { return int(engine_() % end); }
  double between(double low, double high) {
    return low + (high - low) * (double(engine_() >> 11) * 0x1p-53);
  }
  double withAnySign(double x) { return below(2) == 0 ? x : -x; }
  double near(double x) { return x + x * std::ldexp(between(-1, 1), -below(Limits::digits + 2)); }

  double anyBits() {
    const uint64_t bits = engine_();
    T value;
    std::memcpy(&value, &bits, sizeof value);
    return std::isnan(value) ? 0 : value;
  }

  double landmark() {
    switch (below(4)) {
      case 0:
        return besselZeros[below(besselZeros.size())];
      case 1:
        return std::rint(std::exp2(between(0, 34))) * M_PI_2;
      case 2:
        return 1;
      default:
        return std::ceil(between(0, 2 * domain_.reach)) / 2;
    }
  }

  double number() {
    switch (below(6)) {
      case 0:
        return anyBits();
      case 1:
        return withAnySign(domain_.reach * std::exp2(between(-40, 0)));
      case 2:
        return withAnySign(domain_.reach * std::exp2(between(-10, 0)));
      case 3:
        return withAnySign(near(landmark()));
      default:
        return between(-domain_.reach, domain_.reach);
    }
  }

  double partnerOf(double a) {
    if (domain_.shape == Shape::WithOrder) return orders[below(orders.size())];
    const double octaves = between(-1.2, 1.2) * Limits::max_exponent;
    if (domain_.shape == Shape::WithExponent) return std::rint(2 * octaves);
    if (domain_.shape == Shape::Power && below(3) != 0) {
      const double exponent = octaves / std::log2(std::fabs(a));
      return a < 0 ? std::rint(exponent) : exponent;
    }
    return below(3) == 0 ? withAnySign(near(a)) : number();
  }

  Domain domain_;
  std::mt19937_64 engine_;
};

template <class T>
std::vector<Arguments> samplesOf(Domain domain, unsigned count) {
  Sampler<T> sampler(domain);
  std::vector<Arguments> samples = sampler.specialCombinations();
  for (unsigned i = 0; i < count; i++) samples.push_back(sampler.next());
  return samples;
}

}  // namespace

std::vector<Arguments> makeSamples(const Function& function, unsigned count) {
  return function.isFloat ? samplesOf<float>(function.domain, count)
                          : samplesOf<double>(function.domain, count);
}
