#include "digits.h"

#include <algorithm>
#include <cmath>

namespace {

struct Segment {
  float left, top, right, bottom;
};

/// Of a digit that is 2 wide and 4 high, about its centre: clockwise from the top, then the middle.
constexpr Segment segments[] = {{-1, -2, 1, -2}, {1, -2, 1, 0},   {1, 0, 1, 2}, {-1, 2, 1, 2},
                                {-1, 0, -1, 2},  {-1, -2, -1, 0}, {-1, 0, 1, 0}};

/// A bit for each segment that a digit lights.
constexpr int litSegments[digitCount] = {0x3f, 0x06, 0x5b, 0x4f, 0x66,
                                         0x6d, 0x7d, 0x07, 0x7f, 0x6f};

float distanceToDigit(int digit, float x, float y) {
  float nearest = INFINITY;
  int bit = 1;
  for (const Segment& segment : segments) {
    if ((litSegments[digit] & bit) != 0) {
      const float dx = x - std::clamp(x, segment.left, segment.right);
      const float dy = y - std::clamp(y, segment.top, segment.bottom);
      nearest = std::min(nearest, dx * dx + dy * dy);
    }
    bit *= 2;
  }
  return std::sqrt(nearest);
}

void drawDigit(int digit, Random& random, std::vector<float>& pixels) {
  const float centreX = random.between(11, 16);
  const float centreY = random.between(11.5F, 15.5F);
  const float scale = random.between(3.5F, 4.8F);
  const float slant = random.between(-0.25F, 0.25F);
  const float halfStroke = random.between(1.2F, 2);
  for (int row = 0; row < imageSide; row++) {
    for (int column = 0; column < imageSide; column++) {
      const float y = (row - centreY) / scale;
      const float x = (column - centreX) / scale + slant * y;
      const float ink = std::clamp(halfStroke - distanceToDigit(digit, x, y) * scale, 0.0F, 1.0F);
      pixels.push_back(ink + random.between(-0.3F, 0.3F));
    }
  }
}

}  // namespace

Batch drawDigits(int count, Random& random) {
  Batch batch;
  for (int i = 0; i < count; i++) {
    batch.labels.push_back(random.below(digitCount));
    drawDigit(batch.labels.back(), random, batch.pixels);
  }
  return batch;
}
