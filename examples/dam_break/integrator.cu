#include "integrator.cuh"

#include <algorithm>

#include "block.cuh"

namespace {

constexpr float courantNumber = 0.2F;
constexpr float shortestStep = 1e-5F;
/// Verlet's method advances odd and even steps apart; an Euler step now and then ties them.
constexpr unsigned eulerPeriod = 40;
constexpr float lowestDensity = 700;
constexpr float highestDensity = 1300;

__host__ __device__ float stableStep(const Physics& physics, Extremes extremes) {
  const float h = physics.smoothingLength;
  const float acceleration = fmaxf(sqrtf(extremes.accelerationSquared), gravity);
  const float signalSpeed =
      fmaxf(physics.soundSpeed, 10 * sqrtf(extremes.speedSquared)) + h * extremes.strainRate;
  return fmaxf(courantNumber * fminf(sqrtf(h / acceleration), h / signalSpeed), shortestStep);
}

__global__ void startClock(Clock* clock, float duration) { clock->remaining = duration; }

__global__ void advanceClock(Physics physics, Extremes* extremes, Clock* clock) {
  // Spread what remains over equal steps, so that the last is not a sliver.
  const float remaining = clock->remaining;
  const float steps = ceilf(remaining / stableStep(physics, *extremes));
  const float step = steps > 1 ? remaining / steps : remaining;
  *clock = {remaining - step, step, clock->step};
  *extremes = {0, 0, 0};
}

__global__ void moveParticles(ParticleView particles, const Rate* __restrict__ rates,
                              const Clock* __restrict__ clock, bool euler, Box domain) {
  const unsigned i = threadIndex();
  if (i >= particles.count) return;
  Place place = particles.places[i];
  if (!isOwned(place.kind)) return;

  const Rate rate = rates[i];
  const Motion now = particles.motions[i];
  const float dt = clock->step;
  const float span = euler ? dt : dt + clock->earlierStep;
  Motion next = euler ? now : particles.earlierMotions[i];
  next.density += span * rate.densityRate;

  if (place.kind == Kind::Wall) {
    next.density = fmaxf(next.density, restDensity);  // A wall pushes, and never pulls.
  } else {
    next.velocity = next.velocity + span * rate.acceleration;
    place.position = place.position + dt * (now.velocity + 0.5F * dt * rate.acceleration);
    const bool plausible = next.density >= lowestDensity && next.density <= highestDensity;
    if (!plausible || !domain.contains(place.position)) place.kind = Kind::Removed;
    particles.places[i] = place;
  }
  particles.earlierMotions[i] = now;
  particles.motions[i] = next;
}

}  // namespace

Integrator::Integrator(const Physics& physics, Box domain)
    : physics_(physics), domain_(domain), clock_(1), extremes_(1) {}

void Integrator::beginInterval(float duration) { startClock<<<1, 1>>>(clock_.data(), duration); }

void Integrator::resume(Clock clock, size_t stepsTaken) {
  clock_.upload(&clock);
  stepsTaken_ = stepsTaken;
}

unsigned Integrator::stepsAhead() const {
  const float remaining = clock_.download().front().remaining;
  if (remaining <= 0) return 0;
  const float longestStep = stableStep(physics_, {0, 0, 0});
  return std::max(1U, static_cast<unsigned>(remaining / longestStep));
}

void Integrator::chooseStep() { advanceClock<<<1, 1>>>(physics_, extremes_.data(), clock_.data()); }

void Integrator::move(ParticleView particles, const Rate* rates) {
  const bool euler = stepsTaken_++ % eulerPeriod == 0;
  moveParticles<<<blocksFor(particles.count), threadsPerBlock>>>(particles, rates, clock_.data(),
                                                                 euler, domain_);
}
