#include "forces.cuh"

#include "block.cuh"

namespace {

constexpr float viscosityAlpha = 0.1F;
/// eta^2 / h^2, which keeps the viscosity of a close pair finite.
constexpr float softening = 0.01F;

/// A particle, with the quantities that its pairs need.
struct Body {
  Vec3 position;
  Vec3 velocity;
  float density;
  float inverseDensity;
  float pressure;
  float tensileStress;  ///< Monaghan's artificial stress, which stops clumping under tension.
};

__device__ Body bodyOf(Place place, Motion motion, const Physics& physics) {
  const float inverseDensity = __fdividef(1.0F, motion.density);
  const float pressure = physics.pressure(motion.density);
  const float tensileStress = (pressure > 0 ? 0.01F : -0.2F) * pressure * square(inverseDensity);
  return {place.position, motion.velocity, motion.density, inverseDensity, pressure, tensileStress};
}

/// Adds what b does to a, and returns the pair's strain rate.
__device__ float interact(const Body& a, const Body& b, const Physics& physics, Rate& rate) {
  const float h = physics.smoothingLength;
  const Vec3 offset = a.position - b.position;
  const float distanceSquared = dot(offset, offset);
  const float inverseDistance = rsqrtf(distanceSquared);
  const Spline spline(distanceSquared * inverseDistance * physics.inverseSmoothingLength);
  // The mass times the kernel's gradient is this factor times the offset.
  const float gradient = physics.gradientScale * spline.slope * inverseDistance;

  const float separation = dot(a.velocity - b.velocity, offset);
  const float mu = __fdividef(separation, distanceSquared + softening * square(h));
  const float viscosity = __fdividef(-viscosityAlpha * physics.soundSpeed * h * fminf(mu, 0.0F),
                                     0.5F * (a.density + b.density));
  const float pressure = (a.pressure + b.pressure) * a.inverseDensity * b.inverseDensity;
  const float tensile =
      square(square(spline.value * physics.tensileScale)) * (a.tensileStress + b.tensileStress);

  rate.acceleration = rate.acceleration - (gradient * (pressure + tensile + viscosity)) * offset;
  rate.densityRate += gradient * separation;
  return fabsf(mu);
}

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
