// Chooses time steps and moves the particles, without the host having to wait for either.
#pragma once

#include "device_particles.cuh"
#include "forces.cuh"

struct Clock {
  float remaining;  ///< Of the interval being crossed.
  float step;
  float earlierStep;
};

class Integrator {
 public:
  Integrator(const Physics& physics, Box domain);

  /// From here on, steps are shortened so that one of them ends exactly `duration` later.
  void beginInterval(float duration);

  /// Goes on from where an earlier run stopped.
  void resume(Clock clock, size_t stepsTaken);

  /// Waits for the device. Returns how many more steps surely fit the interval; 0 at its end.
  unsigned stepsAhead() const;

  /// Where the force kernel leaves what limits the next step.
  Extremes* extremes() const { return extremes_.data(); }

  /// Sets the clock's step from the extremes, and clears them.
  void chooseStep();

  Clock* clock() const { return clock_.data(); }

  /// Also removes fluid that leaves the domain, or whose density runs away.
  void move(ParticleView particles, const Rate* rates);

  size_t stepsTaken() const { return stepsTaken_; }

 private:
  Physics physics_;
  Box domain_;
  DeviceArray<Clock> clock_;
  DeviceArray<Extremes> extremes_;
  size_t stepsTaken_ = 0;
};
