// The solver on many ranks. Each steps the particles of its own region, with ghosts around them.
#pragma once

#include <optional>

#include "../forces.cuh"
#include "../gauge.cuh"
#include "../integrator.cuh"
#include "../progress.h"
#include "balancer.cuh"
#include "exchange.cuh"

/// All that is needed to go on with a run, on any number of ranks.
struct State {
  std::vector<Record> particles;  ///< This rank's part of them. They may lie anywhere.
  Clock clock = {};
  size_t steps = 0;
};

/// Every rank must make the same calls.
class DistributedSimulation {
 public:
  DistributedSimulation(const World& world, const Scene& scene, const Physics& physics, State start,
                        bool balances)
      : world_(world),
        scene_(scene),
        physics_(physics),
        balances_(balances),
        integrator_(physics, scene.domain()),
        balancer_(world, scene),
        exchange_(world) {
    integrator_.resume(start.clock, start.steps);
    const DeviceParticles particles = upload(std::move(start.particles));
    redistribute(particles.view(), scene.domain(), balancer_.divideEqually(particles.view()));
  }

  void advance(float duration) {
    integrator_.beginInterval(duration);
    while (const unsigned batch = integrator_.stepsAhead()) {
      for (unsigned i = 0; i < batch; ++i) step();
      check(cudaGetLastError());
    }
    patch_->neighbours.checkRoom();
  }

  /// Of this rank's particles.
  Measurement measure() const { return patch_->gauge.measure(particles()); }

  State state() const {
    State state = {downloadOwned(particles()), {}, integrator_.stepsTaken()};
    check(cudaMemcpy(&state.clock, integrator_.clock(), sizeof(Clock), cudaMemcpyDeviceToHost));
    return state;
  }

  size_t stepsTaken() const { return integrator_.stepsTaken(); }

  /// The time spent computing, and not waiting for other ranks. A lone rank does not measure it.
  double busySeconds() const { return busySeconds_; }

 private:
  static constexpr unsigned balancePeriod = 20;

  /// The solver's arrays for one halo. Removed particles fill the room that is not in use.
  struct Patch {
    DeviceParticles particles;
    DeviceParticles sorted;
    DeviceArray<Rate> rates;
    CellList cells;
    NeighbourList neighbours;
    Gauge gauge;

    Patch(Box halo, unsigned room, const Physics& physics, float spacing)
        : particles(room),
          sorted(room),
          rates(room),
          cells(Grid(halo, 2 * physics.smoothingLength / NeighbourList::reach), room),
          neighbours(room),
          gauge(physics, spacing, room) {}
  };

  void step() {
    const bool isAlone = world_.size() == 1;  // Then the host need never wait for the device.
    const Stopwatch stopwatch;
    findRates();
    if (isAlone) {
      integrator_.chooseStep();
    } else {
      check(cudaDeviceSynchronize());
      busySeconds_ += stopwatch.seconds();
      agreeOnStep();
    }
    integrator_.move(particles(), patch_->rates.data());
    if (isAlone) return;

    if (balances_ && stepsTaken() % balancePeriod == 0) {
      const double seconds = busySeconds_ - std::exchange(busyAtLastBalance_, busySeconds_);
      redistribute(particles(), reach(), balancer_.divideBySpeed(particles(), seconds));
    } else {
      exchange(particles(), false);
    }
  }

  void findRates() {
    Patch& patch = *patch_;
    patch.cells.build(patch.particles.view(), patch.sorted.view());
    std::swap(patch.particles, patch.sorted);
    patch.neighbours.build(particles(), patch.cells);
    computeRates(particles(), patch.neighbours.view(), physics_, patch.rates.data(),
                 integrator_.extremes());
  }

  /// The leader's choice counts: a device that rounded differently might take one step more.
  void agreeOnStep() {
    MPI_Allreduce(MPI_IN_PLACE, integrator_.extremes(), sizeof(Extremes) / sizeof(float), MPI_FLOAT,
                  MPI_MAX, MPI_COMM_WORLD);
    integrator_.chooseStep();
    check(cudaDeviceSynchronize());
    world_.broadcast(integrator_.clock());
  }

  /// Hands `from`, which lie within `reach`, to the owners of new regions.
  void redistribute(ParticleView from, Box reach, std::vector<Box> regions) {
    regions_ = std::move(regions);
    exchange_.route(from.count, reach, regions_, haloWidth());
    exchange(from, true);
  }

  void exchange(ParticleView from, bool regionsAreNew) {
    const Stopwatch stopwatch;
    exchange_.pack(from);
    busySeconds_ += stopwatch.seconds();
    const unsigned count = exchange_.deliver();
    if (regionsAreNew || count > particles().count) {
      if (patch_) patch_->neighbours.checkRoom();
      patch_.emplace(halo(), roomFor(count), physics_, scene_.spacing);
      exchange_.route(particles().count, reach(), regions_, haloWidth());
    }
    exchange_.unpack(particles());
  }

  ParticleView particles() const { return patch_->particles.view(); }

  /// The kernel's support, and a little for rounding.
  float haloWidth() const { return 2.001F * physics_.smoothingLength; }
  Box halo() const { return withMargin(regions_[world_.rank()], haloWidth()); }

  /// Where this rank's particles can be after a step, which moves them by a fiftieth of h at most.
  Box reach() const { return withMargin(regions_[world_.rank()], physics_.smoothingLength); }

  const World& world_;
  Scene scene_;
  Physics physics_;
  bool balances_;
  Integrator integrator_;
  Balancer balancer_;
  Exchange exchange_;
  std::vector<Box> regions_;
  std::optional<Patch> patch_;
  double busySeconds_ = 0;
  double busyAtLastBalance_ = 0;
};
