// The momentum and continuity equations.
#pragma once

#include "neighbour_list.cuh"
#include "physics.h"

/// The largest values over the fluid, which limit the time step.
struct Extremes {
  float accelerationSquared;
  float speedSquared;
  float strainRate;  ///< Monaghan's mu: |v.r| / (r^2 + eta^2) of a pair.
};

/// Fills in every particle's rate, and raises `extremes` to what it finds.
void computeRates(ParticleView particles, NeighbourView neighbours, const Physics& physics,
                  Rate* rates, Extremes* extremes);
