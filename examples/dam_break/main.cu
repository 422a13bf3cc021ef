// A 3-D dam break by smoothed particle hydrodynamics. simulation.cuh is the place to start reading.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>

#include "options.h"
#include "output.h"
#include "picture.h"
#include "progress.h"
#include "simulation.cuh"

namespace {

constexpr double outputInterval = 0.01;

struct Outcome {
  Measurement first;
  Measurement last;
  double solverSeconds = 0;  ///< Stepping and measuring, without the writing of files.
};

std::string deviceName() {
  cudaDeviceProp properties;
  check(cudaGetDeviceProperties(&properties, 0));
  return properties.name;
}

Outcome runToEnd(Simulation& simulation, const Physics& physics, const Options& options) {
  History history(options.output / "history.csv");
  FrameWriter frames(options.output, physics);
  const auto record = [&](double time, const Measurement& measurement) {
    history.add(time, measurement);
    if (options.frames) frames.add(time, simulation.download());
  };

  Outcome outcome;
  outcome.first = outcome.last = simulation.measure();
  record(0, outcome.first);

  ProgressBar progress(options.endTime);
  const int intervals = static_cast<int>(std::ceil(options.endTime / outputInterval - 1e-6));
  for (int interval = 0; interval < intervals; ++interval) {
    const double from = interval * outputInterval;
    const double to = std::min(from + outputInterval, options.endTime);
    const Stopwatch stopwatch;
    simulation.advance(static_cast<float>(to - from));
    outcome.last = simulation.measure();
    outcome.solverSeconds += stopwatch.seconds();
    record(to, outcome.last);
    progress.show(to);
  }
  return outcome;
}

void printSummary(const Outcome& outcome, size_t particles, size_t steps, double endTime) {
  const unsigned fluid = outcome.first.fluidParticles;
  std::printf("Particles:      %zu (%u fluid, of which %u were removed)\n", particles, fluid,
              fluid - outcome.last.fluidParticles);
  std::printf("Steps:          %zu (to t = %g s)\n", steps, endTime);
  std::printf("Solver time:    %.3f s\n", outcome.solverSeconds);
  std::printf("Time per step:  %.4f ms\n", steps == 0 ? 0 : 1e3 * outcome.solverSeconds / steps);
  std::printf("Energy:         %.3f J (%.3f J at the start)\n", outcome.last.energy(),
              outcome.first.energy());
  std::printf("Front position: %.4f m\n", outcome.last.front);
}

void run(const Options& options) {
  std::printf("Device:         %s\n", deviceName().c_str());
  std::fflush(stdout);
  std::filesystem::create_directories(options.output);

  const Scene scene(options.geometry, options.spacing);
  const Physics physics(scene.spacing, scene.water.size().z);
  const Particles start = scene.particles(physics);
  Simulation simulation(scene, physics, start);
  const Outcome outcome = runToEnd(simulation, physics, options);

  printSummary(outcome, start.places.size(), simulation.stepsTaken(), options.endTime);
  std::printf("History:        %s\n", (options.output / "history.csv").c_str());
  if (options.frames) {
    const std::filesystem::path picture = options.output / "dam_break.png";
    writeFile(picture, encodePng(drawPicture(scene, simulation.download())));
    std::printf("For ParaView:   %s\n", (options.output / "fluid.vtk.series").c_str());
    std::printf("Picture:        %s\n", picture.c_str());
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const Options options = parseOptions({argv + 1, argv + argc});
    if (options.help) {
      std::fputs(usage, stdout);
    } else {
      run(options);
    }
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "dam_break: %s\n", error.what());
    return 1;
  }
}
