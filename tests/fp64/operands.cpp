#include "operands.h"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <random>

namespace {

constexpr uint64_t signBit = uint64_t{1} << 63;

double real(uint64_t bits) { return bitCast<double>(bits); }
uint64_t bitsOf(double x) { return bitCast<uint64_t>(x); }

class Source {
 public:
  explicit Source(uint64_t seed) : engine_(seed) {}

  Operands next() {
    const uint64_t a = number(exponent());
    const uint64_t b = number(below(2) == 0 ? exponent() : near(fieldOf(a), 60));
    const double product = real(a) * real(b);
    switch (below(10)) {
      case 0:
        return {engine_(), engine_(), engine_()};
      case 1:  // Integers, and floats in the low half.
        return {pattern() >> below(64) ^ -below(2), b, a};
      case 2:  // A sum that cancels.
        return {a, nudge(a ^ signBit), b};
      case 3:  // A multiply-add that cancels.
        return {a, b, nudge(bitsOf(-product))};
      case 4:  // Quotients that are exact, or nearly.
        return {nudge(bitsOf(product)), b, a};
      case 5:  // Such roots.
        return {nudge(bitsOf(real(a) * real(a))), b, a};
      case 6:  // Products at the ends of the range.
        return {a, number(near(end() + 1023 - fieldOf(a), 56)), number(near(end(), 56))};
      case 7:  // Such quotients.
        return {a, number(near(fieldOf(a) + 1023 - end(), 56)), b};
      default:
        return {a, b, number(near(fieldOf(bitsOf(product)), 110))};
    }
  }

 private:
  static int fieldOf(uint64_t bits) { return static_cast<int>(bits >> 52 & 0x7ff); }

  uint64_t below(uint64_t limit) { return engine_() % limit; }
  int end() { return below(2) == 0 ? 0 : 2046; }
  uint64_t nudge(uint64_t bits) { return bits + below(5) - 2; }

  int near(int field, int reach) {
    return std::clamp(field - reach + static_cast<int>(below((2 * reach) + 1)), 0, 2047);
  }

  /// Near the ends of double and of float, among the integers, or anywhere.
  int exponent() {
    constexpr std::array<std::array<int, 2>, 7> areas = {{{0, 4},
                                                          {2044, 4},
                                                          {1023 - 138, 16},
                                                          {1023 + 127, 2},
                                                          {1023, 4},
                                                          {1055, 35},
                                                          {1023, 1024}}};
    const auto& area = areas[below(areas.size())];
    return near(area[0], area[1]);
  }

  /// Runs of zeros and of ones make ties and long carries.
  uint64_t pattern() {
    const uint64_t word = engine_();
    const uint64_t low = ~uint64_t{0} >> below(64);
    const uint64_t run = low ^ (~uint64_t{0} >> below(64));
    const std::array choices = {word, word, word & ~low, word | low, word & ~run, run, ~run};
    return choices[below(choices.size())];
  }

  uint64_t number(int field) {
    return (engine_() & signBit) | static_cast<uint64_t>(field) << 52 | pattern() >> 12;
  }

  std::mt19937_64 engine_;
};

}  // namespace

std::vector<Operands> specialOperands() {
  std::vector<uint64_t> values;
  for (const double x :
       {0.0, DBL_TRUE_MIN, DBL_MIN - DBL_TRUE_MIN, DBL_MIN, 0x1p-150, 0x1p-53, 0.5, 1.0,
        1 + DBL_EPSILON, 2.5, 0x1p31, 0x1p63, 0x1.ffffffp127, DBL_MAX, HUGE_VAL, std::nan("")}) {
    values.insert(values.end(), {bitsOf(x), bitsOf(-x)});
  }
  std::vector<Operands> triples;
  for (const uint64_t a : values) {
    for (const uint64_t b : values) {
      for (const uint64_t c : values) triples.push_back({a, b, c});
    }
  }
  // The special floats, in the low half.
  for (const uint64_t a : {0x7f800000U, 0xff800000U, 0x80000000U, 0x007fffffU, 0x7f7fffffU}) {
    triples.push_back({a, 0, 0});
  }
  return triples;
}

std::vector<Operands> randomOperands(uint64_t seed, size_t count) {
  Source source(seed);
  std::vector<Operands> triples(count);
  for (Operands& triple : triples) triple = source.next();
  return triples;
}
