// Seeded operands that crowd where binary64 arithmetic goes wrong.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

/// The bits of three doubles. A conversion reads the first as its own type.
struct Operands {
  uint64_t a, b, c;
};

template <class To, class From>
constexpr To bitCast(From x) {
  return __builtin_bit_cast(To, x);
}

/// Every triple of some special values.
std::vector<Operands> specialOperands();

std::vector<Operands> randomOperands(uint64_t seed, size_t count);
