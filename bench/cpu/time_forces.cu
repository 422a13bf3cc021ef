// Times the dam break's forces, and prints as a workload does. Its arguments are the number that
// divides the work, and "loop" for force_loop.cpp in place of the example's kernel.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>
#include <string>

#include "../../examples/dam_break/scene.h"
#include "force_loop.h"

namespace {

/// Takes the water off its lattice, where all particles would have the same neighbours.
Particles stirred(Particles particles, float spacing) {
  std::minstd_rand random;
  std::uniform_real_distribution<float> unit(-1, 1);
  const auto randomVector = [&] { return Vec3{unit(random), unit(random), unit(random)}; };
  for (size_t i = 0; i < particles.places.size(); ++i) {
    Place& place = particles.places[i];
    if (place.kind != Kind::Fluid) continue;
    place.position = place.position + 0.4F * spacing * randomVector();
    particles.motions[i].velocity = randomVector();
  }
  return particles;
}

template <class Job>
double medianMilliseconds(Job job) {
  std::vector<double> times(7);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    job();
    check(cudaDeviceSynchronize());
    time = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() * 1e3;
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

void report(double milliseconds, const std::vector<Rate>& rates, Extremes extremes) {
  std::minstd_rand signs;
  double sum =
      extremes.strainRate + extremes.speedSquared + std::sqrt(extremes.accelerationSquared);
  double squares = 0;
  for (const Rate& rate : rates) {
    const auto [x, y, z] = rate.acceleration;
    for (const double value : {x, y, z, rate.densityRate}) {
      sum += signs() % 2 == 0 ? value : -value;
      squares += value * value;
    }
  }
  std::printf("%s\nforces\t%g\t%.17g\t%g\n", deviceName().c_str(), milliseconds, sum,
              1e-4 * std::sqrt(squares));
}

}  // namespace

int main(int argc, char** argv) {
  const float spacing = std::min(0.0085F * std::cbrt(argc > 1 ? std::stof(argv[1]) : 1), 0.04F);
  const auto compute =
      argc > 2 && argv[2] == std::string("loop") ? computeRatesInLoop : computeRates;
  const Scene scene(Geometry::Tank, spacing);
  const Physics physics(spacing, scene.water.size().z);
  const DeviceParticles unsorted(stirred(scene.particles(physics, 0, 1), spacing));
  const DeviceParticles particles(unsorted.count());
  CellList cells(Grid(scene.domain(), 2 * physics.smoothingLength / NeighbourList::reach),
                 particles.count());
  cells.build(unsorted.view(), particles.view());
  NeighbourList neighbours(particles.count());
  const DeviceArray<Rate> rates(particles.count());
  const DeviceArray<Extremes> extremes(1);
  neighbours.build(particles.view(), cells);
  neighbours.checkRoom();

  const double time = medianMilliseconds([&] {
    compute(particles.view(), neighbours.view(), physics, rates.data(), extremes.data());
  });
  report(time, rates.download(), extremes.download().front());
}
