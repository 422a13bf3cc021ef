// A particle's state, in records of 16 bytes that a GPU loads with one instruction.
#pragma once

#include <vector>

#include "vec3.h"

/// A ghost is a copy of another rank's particle. It acts on its neighbours, and is not moved.
enum class Kind : unsigned { Wall, Fluid, Removed, Ghost };

HOST_DEVICE inline bool isOwned(Kind kind) { return kind == Kind::Wall || kind == Kind::Fluid; }

struct alignas(16) Place {
  Vec3 position;
  Kind kind;
};

struct alignas(16) Motion {
  Vec3 velocity;
  float density;
};

/// The time derivative of a Motion.
struct alignas(16) Rate {
  Vec3 acceleration;
  float densityRate;
};

/// Particles in host memory.
struct Particles {
  std::vector<Place> places;
  std::vector<Motion> motions;
};
