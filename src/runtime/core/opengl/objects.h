// Measures, reads and writes OpenGL's buffers, textures and renderbuffers.
#pragma once

#include <texture_types.h>

#include <span>

#include "runtime/core/opengl/context.h"

namespace smelt::runtime::opengl {

struct Object {
  unsigned name = 0;
  unsigned target = arrayBuffer.name;

  bool isBuffer() const { return target == arrayBuffer.name; }
};

/// An object's storage, which the program may replace whenever it is not mapped.
struct Storage {
  struct Level {
    size_t width = 0;  ///< A buffer's is in bytes.
    size_t height = 0;
    size_t depth = 0;  ///< As an array's: slices, layers or faces, or else 0.

    bool operator==(const Level&) const = default;
  };

  std::vector<Level> levels;
  unsigned internalFormat = 0;
  unsigned arrayFlags = 0;

  bool operator==(const Storage&) const = default;
};

/// None if the object does not exist, is empty, or has been mapped through OpenGL.
std::optional<Storage> storageOf(const Gl& gl, Object object);

/// Fails loudly if no array can hold texels of that format.
cudaChannelFormatDesc channelsOf(unsigned internalFormat);

enum class Direction : bool { FromGl, ToGl };

/// Copies a whole level, whose rows and slices lie end to end in `bytes`.
void copy(const Gl& gl, Object object, const Storage& storage, int level, Direction direction,
          std::span<std::byte> bytes);

}  // namespace smelt::runtime::opengl
