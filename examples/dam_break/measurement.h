// What is recorded of the fluid at each output time.
#pragma once

struct Measurement {
  unsigned fluidParticles = 0;
  double kineticEnergy = 0;
  double potentialEnergy = 0;
  double elasticEnergy = 0;
  double front = 0;  ///< How far the water reaches from the back wall.

  double energy() const { return kineticEnergy + potentialEnergy + elasticEnergy; }
};
