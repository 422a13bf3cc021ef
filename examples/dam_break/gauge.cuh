// Measures the fluid by reductions on the device.
#pragma once

#include "device_particles.cuh"
#include "measurement.h"
#include "physics.h"

/// One block's share of a Measurement, with energies for each kilogram.
struct BlockReading {
  unsigned fluidParticles;
  float kinetic;
  float potential;
  float elastic;
  float farthest;
};

class Gauge {
 public:
  Gauge(const Physics& physics, float spacing, unsigned particleCount);

  /// Waits for the device.
  Measurement measure(ParticleView particles) const;

 private:
  Physics physics_;
  float spacing_;
  DeviceArray<BlockReading> readings_;
};
