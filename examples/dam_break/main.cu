// A 3-D dam break by smoothed particle hydrodynamics. simulation.cuh is the place to start reading.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>

#include "options.h"
#include "output.h"
#include "picture.h"
#include "progress.h"

#ifdef WITH_MPI
#include "mpi/job.cuh"
#else
#include "job.cuh"
#endif

namespace {

constexpr double outputInterval = 0.01;

struct Outcome {
  Measurement first;
  Measurement last;
  double solverSeconds = 0;  ///< Stepping and measuring, without the writing of files.
};

double freeDeviceBytes() {
  size_t free = 0;
  size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return static_cast<double>(free);
}

Outcome runToEnd(Job& job, double endTime) {
  Outcome outcome;
  outcome.first = outcome.last = job.measure();
  job.record(job.startTime(), outcome.first);

  ProgressBar progress(endTime);
  const int done = static_cast<int>(job.startTime() / outputInterval + 1e-6);
  const int intervals = static_cast<int>(std::ceil(endTime / outputInterval - 1e-6));
  for (int interval = done; interval < intervals; ++interval) {
    const double from = std::max(interval * outputInterval, job.startTime());
    const double to = std::min(interval * outputInterval + outputInterval, endTime);
    const Stopwatch stopwatch;
    job.advance(static_cast<float>(to - from));
    outcome.last = job.measure();
    outcome.solverSeconds += stopwatch.seconds();
    job.record(to, outcome.last);
    if (job.isLeader()) progress.show(to);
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
  std::filesystem::create_directories(options.output);
  const Scene scene(options.geometry, options.spacing);
  const Physics physics(scene.spacing, scene.water.size().z);
  const double freeBefore = freeDeviceBytes();
  Job job(scene, physics, options);
  if (job.isLeader()) std::printf("Device:         %s\n", job.devices().c_str());
  std::fflush(stdout);

  const Outcome outcome = runToEnd(job, options.endTime);
  Particles last;
  if (options.frames) last = job.download();
  if (!job.isLeader()) return;

  printSummary(outcome, job.particleCount(), job.stepsTaken(), options.endTime);
  std::printf("Device memory:  %.1f MB\n", (freeBefore - freeDeviceBytes()) / 1e6);
  std::printf("History:        %s\n", (options.output / "history.csv").c_str());
  if (options.frames) {
    const std::filesystem::path picture = options.output / "dam_break.png";
    writeFile(picture, encodePng(drawPicture(scene, last)));
    std::printf("For ParaView:   %s\n", job.frameList().c_str());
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
