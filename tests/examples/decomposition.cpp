// Balances made-up ranks, whose times follow from their regions, and prints their shares of work.
#include "mpi/decomposition.h"

#include <cstdio>

namespace {

/// A block of water, with the work spread evenly over it.
constexpr Box water = {{0.25F, 0, 0}, {0.75F, 0.5F, 1}};

double workIn(Box region) {
  const auto common = [](float low, float high, float from, float to) {
    return std::max(0.0F, std::min(high, to) - std::max(low, from));
  };
  return common(region.low.x, region.high.x, water.low.x, water.high.x) *
         common(region.low.y, region.high.y, water.low.y, water.high.y) / 0.25;
}

}  // namespace

int main() {
  const FloorGrid grid({{0, 0, 0}, {2, 1, 1}}, 1.0F / 16);
  std::vector<unsigned> work(grid.size());
  for (int y = 0; y < 8; ++y) {
    for (int x = 4; x < 12; ++x) work[y * grid.columns + x] = 100;
  }
  const std::vector<double> speeds = {1, 4, 1, 2, 2};
  std::vector<double> shares(speeds.size(), 0.2);
  for (int round = 0; round < 8; ++round) {
    std::vector<Effort> efforts;
    for (const Box& region : Bisection(grid, work, shares).regions()) {
      efforts.push_back({workIn(region), workIn(region) / speeds[efforts.size()]});
      std::printf("%.3f%c", workIn(region), efforts.size() == speeds.size() ? '\n' : ' ');
    }
    followSpeeds(shares, efforts);
  }
}
