#pragma once

#include "../../examples/dam_break/forces.cuh"

/// As computeRates, in a loop on the host.
void computeRatesInLoop(ParticleView particles, NeighbourView neighbours, const Physics& physics,
                        Rate* rates, Extremes* extremes);
