// Keeps the ranks equally busy, by moving the borders between their regions.
#pragma once

#include "../block.cuh"
#include "../device_particles.cuh"
#include "../scene.h"
#include "decomposition.h"
#include "world.h"

static __global__ void weighFloor(ParticleView particles, FloorGrid grid, unsigned* work) {
  const unsigned i = threadIndex();
  if (i >= particles.count) return;
  const Place place = particles.places[i];
  if (!isOwned(place.kind)) return;
  // Most walls are dry, and have no neighbours to sum over.
  atomicAdd(&work[grid.squareUnder(place.position)], place.kind == Kind::Fluid ? 6U : 1U);
}

class Balancer {
 public:
  Balancer(const World& world, const Scene& scene)
      : world_(world),
        grid_(scene.domain(), scene.spacing),
        work_(grid_.size()),
        shares_(world.size(), 1.0 / world.size()) {}

  /// A region for each rank, with equal work in each.
  std::vector<Box> divideEqually(ParticleView particles) { return divide(weigh(particles)); }

  /// A region for each rank, with more work for those that have been faster. `seconds` is how long
  /// this rank has been busy since the last division.
  std::vector<Box> divideBySpeed(ParticleView particles, double seconds) {
    const std::vector<unsigned> work = weigh(particles);
    const Effort own = {std::accumulate(work.begin(), work.end(), 0.0), seconds};
    followSpeeds(shares_, world_.gather(own));
    return divide(work);
  }

 private:
  std::vector<unsigned> weigh(ParticleView particles) {
    work_.clear();
    weighFloor<<<blocksFor(particles.count), threadsPerBlock>>>(particles, grid_, work_.data());
    return work_.download();
  }

  /// The leader decides, since processors may round differently, and borders must match exactly.
  std::vector<Box> divide(const std::vector<unsigned>& own) const {
    std::vector<unsigned> all(own.size());
    MPI_Reduce(own.data(), all.data(), static_cast<int>(own.size()), MPI_UNSIGNED, MPI_SUM,
               World::leader, MPI_COMM_WORLD);
    std::vector<Box> regions(world_.size());
    if (world_.isLeader()) regions = Bisection(grid_, all, shares_).regions();
    world_.broadcast(regions.data(), world_.size());
    return regions;
  }

  const World& world_;
  FloorGrid grid_;
  DeviceArray<unsigned> work_;
  std::vector<double> shares_;
};
