// A run on one device: the solver, and the files that record it. mpi/job.cuh is the same on many.
#pragma once

#include "options.h"
#include "output.h"
#include "simulation.cuh"

class Job {
 public:
  Job(const Scene& scene, const Physics& physics, const Options& options)
      : options_(supported(options)),
        simulation_(scene, physics, scene.particles(physics, 0, 1)),
        history_(options.output / "history.csv"),
        frames_(options.output, physics) {}

  /// Whether this process is the one that reports.
  bool isLeader() const { return true; }
  std::string devices() const { return deviceName(); }
  double startTime() const { return 0; }
  size_t particleCount() const { return simulation_.particleCount(); }
  size_t stepsTaken() const { return simulation_.stepsTaken(); }
  std::filesystem::path frameList() const { return options_.output / "fluid.vtk.series"; }

  void advance(float duration) { simulation_.advance(duration); }
  Measurement measure() const { return simulation_.measure(); }
  Particles download() const { return simulation_.download(); }

  void record(double time, const Measurement& measurement) {
    history_.add(time, measurement);
    if (options_.frames) frames_.add(time, simulation_.download());
  }

 private:
  static Options supported(const Options& options) {
    if (options.checkpointPeriod > 0 || !options.restart.empty()) {
      throw std::invalid_argument("--checkpoint and --restart need the build with MPI");
    }
    return options;
  }

  Options options_;
  Simulation simulation_;
  History history_;
  FrameWriter frames_;
};
