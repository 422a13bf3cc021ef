#include "gauge.cuh"

#include <algorithm>

#include "block.cuh"

namespace {

__global__ void readBlocks(ParticleView particles, Physics physics,
                           BlockReading* __restrict__ readings) {
  const unsigned i = threadIndex();
  BlockReading own = {};
  if (i < particles.count && particles.places[i].kind == Kind::Fluid) {
    const Vec3 position = particles.places[i].position;
    const Motion motion = particles.motions[i];
    own = {1, 0.5F * dot(motion.velocity, motion.velocity), gravity * position.z,
           physics.elasticEnergy(motion.density), position.x};
  }
  const BlockReading all = {blockReduce(own.fluidParticles, Sum()), blockReduce(own.kinetic, Sum()),
                            blockReduce(own.potential, Sum()), blockReduce(own.elastic, Sum()),
                            blockReduce(own.farthest, Max())};
  if (threadIdx.x == 0) readings[blockIdx.x] = all;
}

}  // namespace

Gauge::Gauge(const Physics& physics, float spacing, unsigned particleCount)
    : physics_(physics), spacing_(spacing), readings_(blocksFor(particleCount)) {}

Measurement Gauge::measure(ParticleView particles) const {
  readBlocks<<<blocksFor(particles.count), threadsPerBlock>>>(particles, physics_,
                                                              readings_.data());
  check(cudaGetLastError());

  // The host adds the blocks, in double and in a fixed order.
  Measurement total;
  const double mass = physics_.mass;
  for (const BlockReading& block : readings_.download()) {
    total.fluidParticles += block.fluidParticles;
    total.kineticEnergy += mass * block.kinetic;
    total.potentialEnergy += mass * block.potential;
    total.elasticEnergy += mass * block.elastic;
    total.front = std::max(total.front, block.farthest + 0.5 * spacing_);
  }
  return total;
}
