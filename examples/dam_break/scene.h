// The geometry of a dam break, and the particles that fill it at the start.
#pragma once

#include <optional>

#include "particles.h"
#include "physics.h"

enum class Geometry {
  Tank,    ///< A block of water in a tank with a pillar.
  Column,  ///< The experiments' column, twice as high as it is wide, in a long channel.
};

/// Each box is a whole number of lattice cells, and a particle starts in the middle of its cell.
struct Scene {
  float spacing;
  Box tank;  ///< Its inside. The top is open.
  Box water;
  std::optional<Box> obstacle;

  Scene(Geometry geometry, float spacing);

  /// Where particles may go before they are removed.
  Box domain() const;

  /// Water at rest under its own weight, and one layer of fixed particles for every wall. The
  /// particles are dealt into `parts` hands, of which this returns one.
  Particles particles(const Physics& physics, int part, int parts) const;
};
