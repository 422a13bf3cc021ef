// Particles in device memory.
#pragma once

#include "device_array.cuh"
#include "particles.h"

/// What kernels take.
struct ParticleView {
  Place* places;
  Motion* motions;
  Motion* earlierMotions;  ///< One step back, for Verlet's method.
  unsigned count;
};

class DeviceParticles {
 public:
  explicit DeviceParticles(const Particles& particles)
      : places_(particles.places),
        motions_(particles.motions),
        earlierMotions_(particles.motions) {}

  explicit DeviceParticles(unsigned count)
      : places_(count), motions_(count), earlierMotions_(count) {}

  unsigned count() const { return static_cast<unsigned>(places_.size()); }

  ParticleView view() const {
    return {places_.data(), motions_.data(), earlierMotions_.data(), count()};
  }

  Particles download() const { return {places_.download(), motions_.download()}; }

 private:
  DeviceArray<Place> places_;
  DeviceArray<Motion> motions_;
  DeviceArray<Motion> earlierMotions_;
};
