// The model: weakly compressible smoothed particle hydrodynamics (SPH), in SI units.
#pragma once

#include <cmath>

#include "vec3.h"

inline constexpr float gravity = 9.81F;
inline constexpr float restDensity = 1000;

HOST_DEVICE inline float square(float x) { return x * x; }

/// The cubic spline at q = r / h, without its normalisation. It ends at q = 2.
struct Spline {
  float value;
  float slope;  ///< By q.

  HOST_DEVICE explicit Spline(float q) {
    const float outer = q < 2 ? 2 - q : 0;
    const float inner = q < 1 ? 1 - q : 0;
    value = 0.25F * square(outer) * outer - square(inner) * inner;
    slope = 3 * square(inner) - 0.75F * square(outer);
  }
};

/// What follows from the particles' spacing and the height of the water.
struct Physics {
  float smoothingLength;  ///< h. Particles within 2h of each other interact.
  float inverseSmoothingLength;
  float mass;
  float soundSpeed;     ///< High enough to keep the density within about 1% of rest.
  float stiffness;      ///< B in Tait's equation.
  float gradientScale;  ///< Turns Spline::slope into the mass times the kernel's derivative.
  float tensileScale;   ///< One over the spline's value at r = h / 1.5.

  Physics(float spacing, float waterHeight)
      : smoothingLength(std::sqrt(3.0F) * spacing),
        inverseSmoothingLength(1 / smoothingLength),
        mass(restDensity * spacing * spacing * spacing),
        soundSpeed(20 * std::sqrt(gravity * waterHeight)),
        stiffness(square(soundSpeed) * restDensity / 7),
        gradientScale(mass / (pi * square(square(smoothingLength)))),
        tensileScale(1 / Spline(1 / 1.5F).value) {}

  /// Tait's equation of state, with exponent 7.
  HOST_DEVICE float pressure(float density) const {
    const float ratio = density * (1 / restDensity);
    return stiffness * (square(square(ratio) * ratio) * ratio - 1);
  }

  /// The work done on a kilogram to bring it from rest to this density.
  HOST_DEVICE float elasticEnergy(float density) const {
    const float ratio = density * (1 / restDensity);
    return stiffness / restDensity * ((square(square(ratio) * ratio) - 1) / 6 + (1 / ratio - 1));
  }

  float hydrostaticDensity(float depth) const {
    return restDensity * std::pow(1 + restDensity * gravity * depth / stiffness, 1.0F / 7);
  }
};
