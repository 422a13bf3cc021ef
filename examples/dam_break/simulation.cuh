// The solver: what happens in a time step, and in which order.
#pragma once

#include <utility>

#include "cell_list.cuh"
#include "forces.cuh"
#include "gauge.cuh"
#include "integrator.cuh"
#include "neighbour_list.cuh"
#include "scene.h"

class Simulation {
 public:
  Simulation(const Scene& scene, const Physics& physics, const Particles& start)
      : physics_(physics),
        particles_(start),
        sorted_(start),
        rates_(particles_.count()),
        cells_(Grid(scene.domain(), 2 * physics.smoothingLength / NeighbourList::reach),
               particles_.count()),
        neighbours_(particles_.count()),
        integrator_(physics, scene.domain()),
        gauge_(physics, scene.spacing, particles_.count()) {}

  /// Queues steps in batches, and reads the clock back only between them.
  void advance(float duration) {
    integrator_.beginInterval(duration);
    while (const unsigned batch = integrator_.stepsAhead()) {
      for (unsigned i = 0; i < batch; ++i) step();
      check(cudaGetLastError());
    }
    neighbours_.checkRoom();
  }

  Measurement measure() const { return gauge_.measure(particles_.view()); }
  Particles download() const { return particles_.download(); }
  size_t particleCount() const { return particles_.count(); }
  size_t stepsTaken() const { return integrator_.stepsTaken(); }

 private:
  void step() {
    cells_.build(particles_.view(), sorted_.view());
    std::swap(particles_, sorted_);
    neighbours_.build(particles_.view(), cells_);
    computeRates(particles_.view(), neighbours_.view(), physics_, rates_.data(),
                 integrator_.extremes());
    integrator_.chooseStep();
    integrator_.move(particles_.view(), rates_.data());
  }

  Physics physics_;
  DeviceParticles particles_;
  DeviceParticles sorted_;
  DeviceArray<Rate> rates_;
  CellList cells_;
  NeighbourList neighbours_;
  Integrator integrator_;
  Gauge gauge_;
};
