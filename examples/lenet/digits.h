// The data: pictures of digits, made up as they are needed.
#pragma once

#include <random>
#include <vector>

constexpr int imageSide = 28;
constexpr int digitCount = 10;

/// The same numbers with every C++ library, which std::uniform_real_distribution does not give.
class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(engine_() >> 8) * 0x1p-24F;
  }
  int below(int limit) { return static_cast<int>(engine_() % limit); }

 private:
  std::mt19937 engine_;
};

struct Batch {
  std::vector<float> pixels;  ///< Image after image, row after row.
  std::vector<int> labels;
};

/// Digits of seven segments, each moved, scaled, slanted and speckled in a way of its own.
Batch drawDigits(int count, Random& random);
