#include "forces.cuh"

#include "block.cuh"
#include "interaction.cuh"

namespace {

/// Every lane must call this. Floats that are not negative order as their bits do.
__device__ void raiseTo(float* extreme, float value) {
  value = warpReduce(value, Max());
  if (laneIndex() == 0 && value > 0) {
    atomicMax(reinterpret_cast<unsigned*>(extreme), __float_as_uint(value));
  }
}

__global__ void sumPairs(const Place* __restrict__ places, const Motion* __restrict__ motions,
                         unsigned count, NeighbourView neighbours, Physics physics,
                         Rate* __restrict__ rates, Extremes* extremes) {
  const unsigned i = threadIndex();
  Extremes own = {0, 0, 0};
  if (i < count) {
    const Place place = places[i];
    const Body self = bodyOf(place, motions[i], physics);
    Rate rate = {{0, 0, -gravity}, 0};
    float strainRate = 0;
    neighbours.forEach(i, [&](unsigned j) {
      const Body other = bodyOf(places[j], motions[j], physics);
      strainRate = fmaxf(strainRate, interact(self, other, physics, rate));
    });
    rates[i] = rate;
    if (place.kind == Kind::Fluid) {
      own = {dot(rate.acceleration, rate.acceleration), dot(self.velocity, self.velocity),
             strainRate};
    }
  }
  raiseTo(&extremes->accelerationSquared, own.accelerationSquared);
  raiseTo(&extremes->speedSquared, own.speedSquared);
  raiseTo(&extremes->strainRate, own.strainRate);
}

}  // namespace

void computeRates(ParticleView particles, NeighbourView neighbours, const Physics& physics,
                  Rate* rates, Extremes* extremes) {
  sumPairs<<<blocksFor(particles.count), threadsPerBlock>>>(
      particles.places, particles.motions, particles.count, neighbours, physics, rates, extremes);
}
