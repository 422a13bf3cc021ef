// Divides the tank's floor among the ranks, by recursive bisection.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "../vec3.h"

/// Squares on the floor. The work above each is kept in an array, with x fastest.
struct FloorGrid {
  Box domain;
  float side;
  int columns;
  int rows;

  FloorGrid(Box domain, float side)
      : domain(domain),
        side(side),
        columns(static_cast<int>(domain.size().x / side) + 2),
        rows(static_cast<int>(domain.size().y / side) + 2) {}

  size_t size() const { return static_cast<size_t>(columns) * rows; }

  HOST_DEVICE int squareUnder(Vec3 position) const {
    const Vec3 at = (1 / side) * (position - domain.low);
    return static_cast<int>(at.y) * columns + static_cast<int>(at.x);
  }
};

/// Cuts the domain into one region for each rank, which holds that rank's share of the work. The
/// cuts go across x and y in turn, whatever the flow does, so that regions change little by little.
class Bisection {
 public:
  Bisection(const FloorGrid& grid, const std::vector<unsigned>& work,
            const std::vector<double>& shares)
      : grid_(grid), work_(work), shares_(shares) {}

  std::vector<Box> regions() const {
    std::vector<Box> regions;
    divide(grid_.domain, 0, static_cast<int>(shares_.size()), true, regions);
    return regions;
  }

 private:
  void divide(Box box, int first, int end, bool acrossX, std::vector<Box>& regions) const {
    if (end - first == 1) return regions.push_back(box);
    const int middle = (first + end) / 2;
    const float cut = findCut(box, acrossX, shareOf(first, middle) / shareOf(first, end));
    Box below = box;
    Box above = box;
    (acrossX ? below.high.x : below.high.y) = cut;
    (acrossX ? above.low.x : above.low.y) = cut;
    divide(below, first, middle, !acrossX, regions);
    divide(above, middle, end, !acrossX, regions);
  }

  double shareOf(int first, int end) const {
    return std::accumulate(shares_.begin() + first, shares_.begin() + end, 0.0);
  }

  /// The coordinate below which lies `fraction` of the box's work.
  float findCut(Box box, bool acrossX, double fraction) const {
    const std::vector<double> strips = workInStrips(box, acrossX);
    const float origin = acrossX ? grid_.domain.low.x : grid_.domain.low.y;
    const float low = acrossX ? box.low.x : box.low.y;
    const float high = acrossX ? box.high.x : box.high.y;
    double wanted = fraction * std::accumulate(strips.begin(), strips.end(), 0.0);
    for (size_t strip = 0; strip < strips.size(); ++strip) {
      if (strips[strip] > wanted) {
        const float from = std::max(low, origin + strip * grid_.side);
        const float to = std::min(high, origin + (strip + 1) * grid_.side);
        return std::clamp(static_cast<float>(from + (to - from) * wanted / strips[strip]), low,
                          high);
      }
      wanted -= strips[strip];
    }
    return 0.5F * (low + high);  // The box is empty.
  }

  /// The box's work in each column of squares, or in each row.
  std::vector<double> workInStrips(Box box, bool acrossX) const {
    const Vec3 low = (1 / grid_.side) * (box.low - grid_.domain.low);
    const Vec3 high = (1 / grid_.side) * (box.high - grid_.domain.low);
    const auto covered = [](int square, float from, float to) {
      return std::min(to, square + 1.0F) - std::max(from, static_cast<float>(square));
    };
    std::vector<double> strips(acrossX ? grid_.columns : grid_.rows);
    for (int y = static_cast<int>(low.y); y < high.y; ++y) {
      for (int x = static_cast<int>(low.x); x < high.x; ++x) {
        const double part = covered(x, low.x, high.x) * covered(y, low.y, high.y);
        strips[acrossX ? x : y] += part * work_[y * grid_.columns + x];
      }
    }
    return strips;
  }

  const FloorGrid& grid_;
  const std::vector<unsigned>& work_;
  const std::vector<double>& shares_;
};

/// What a rank has had to do, and how long that took it.
struct Effort {
  double work;
  double seconds;
};

/// Moves each rank's share of the work towards its share of the measured speed. The estimate of
/// work need not be good: a region that is harder than it seems makes its rank seem slower.
inline void followSpeeds(std::vector<double>& shares, const std::vector<Effort>& efforts) {
  constexpr double damping = 0.3;                  // Times are noisy.
  const double leastShare = 0.01 / shares.size();  // A rank with no work has no speed to measure.
  double totalSpeed = 0;
  for (const Effort& effort : efforts) totalSpeed += effort.work / effort.seconds;
  for (size_t rank = 0; rank < shares.size(); ++rank) {
    const double deserved = efforts[rank].work / efforts[rank].seconds / totalSpeed;
    shares[rank] = std::max(damping * shares[rank] + (1 - damping) * deserved, leastShare);
  }
}
