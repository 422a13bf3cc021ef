// What one particle does to another.
#pragma once

#include "particles.h"
#include "physics.h"

inline constexpr float viscosityAlpha = 0.1F;
/// eta^2 / h^2, which keeps the viscosity of a close pair finite.
inline constexpr float softening = 0.01F;

/// A particle, with the quantities that its pairs need.
struct Body {
  Vec3 position;
  Vec3 velocity;
  float density;
  float inverseDensity;
  float pressure;
  float tensileStress;  ///< Monaghan's artificial stress, which stops clumping under tension.
};

__device__ inline Body bodyOf(Place place, Motion motion, const Physics& physics) {
  const float inverseDensity = __fdividef(1.0F, motion.density);
  const float pressure = physics.pressure(motion.density);
  const float tensileStress = (pressure > 0 ? 0.01F : -0.2F) * pressure * square(inverseDensity);
  return {place.position, motion.velocity, motion.density, inverseDensity, pressure, tensileStress};
}

/// Adds what b does to a, and returns the pair's strain rate.
__device__ inline float interact(const Body& a, const Body& b, const Physics& physics, Rate& rate) {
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
