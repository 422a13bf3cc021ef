// Surfaces, which are read and written as plain bytes.
#include "texels.h"

namespace smelt::texture {

EXPORT void* __smelt_surface_address(unsigned long long object, int byte, int y, int z,
                                     unsigned bytes, bool clamps) {
  Texture& surface = textureAt(object);
  const image::TextureLevel& level = surface.levels[0];
  const int rowBytes = int(byteOf(surface, read(level.size[0])));
  // An access need only start within its row, which is padded for the widest.
  const int lastByte = rowBytes - (clamps ? int(bytes) : 1);
  const int insideByte = atLeast(atMost(byte, lastByte), 0) & -int(bytes);
  const int insideY = clamp(y, 0, int(read(level.size[1])) - 1);
  const int insideZ = clamp(z, 0, int(read(level.size[2])) - 1);
  const bool isInside = insideByte == byte && insideY == y && insideZ == z;
  void* address = (void*)addressOf(level, insideByte, insideY, insideZ);
  return isInside || clamps ? address : nullptr;
}

}  // namespace smelt::texture
