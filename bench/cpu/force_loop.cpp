#include "force_loop.h"

#include <algorithm>
#include <cmath>

// With these, the example's arithmetic is plain C++.
static float __fdividef(float dividend, float divisor) { return dividend / divisor; }
static float rsqrtf(float value) { return 1 / std::sqrt(value); }

#include "../../examples/dam_break/interaction.cuh"

void computeRatesInLoop(ParticleView particles, NeighbourView neighbours, const Physics& physics,
                        Rate* rates, Extremes* extremes) {
  float acceleration = 0;
  float speed = 0;
  float strain = 0;
#pragma omp parallel for schedule(dynamic, 256) reduction(max : acceleration, speed, strain)
  for (unsigned i = 0; i < particles.count; ++i) {
    const Body self = bodyOf(particles.places[i], particles.motions[i], physics);
    Rate rate = {{0, 0, -gravity}, 0};
    float ownStrain = 0;
    for (unsigned index = 0; index < neighbours.runCounts[i]; ++index) {
      const NeighbourRun run = neighbours.run(i, index);
      for (unsigned left = run.members; left != 0; left &= left - 1) {
        const unsigned j = run.first + __builtin_ctz(left);
        const Body other = bodyOf(particles.places[j], particles.motions[j], physics);
        ownStrain = std::max(ownStrain, interact(self, other, physics, rate));
      }
    }
    rates[i] = rate;
    if (particles.places[i].kind != Kind::Fluid) continue;
    acceleration = std::max(acceleration, dot(rate.acceleration, rate.acceleration));
    speed = std::max(speed, dot(self.velocity, self.velocity));
    strain = std::max(strain, ownStrain);
  }
  *extremes = {acceleration, speed, strain};
}
