#include "runtime/core/opengl/objects.h"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "runtime/support/failure.h"

namespace smelt::runtime::opengl {
namespace {

enum : unsigned {
  BufferSize = 0x8764,
  BufferMapped = 0x88bc,
  BufferAccessFlags = 0x911f,
  MapPersistentBit = 0x40,
  StreamDraw = 0x88e0,
  TextureWidth = 0x1000,
  TextureHeight = 0x1001,
  TextureDepth = 0x8071,
  TextureInternalFormat = 0x1003,
  TextureCubeMapPositiveX = 0x8515,
  RenderbufferWidth = 0x8d42,
  RenderbufferHeight = 0x8d43,
  RenderbufferInternalFormat = 0x8d44,
  RenderbufferSamples = 0x8cab,
  ColorAttachment0 = 0x8ce0,
  ColorBufferBit = 0x4000,
  Nearest = 0x2600,
  ScissorTest = 0x0c11,
  RasterizerDiscard = 0x8c89,
  FramebufferSrgb = 0x8db9,
};

enum : unsigned { Byte = 0x1400, UnsignedByte, Short, UnsignedShort, Int, UnsignedInt, Float };
constexpr unsigned halfFloat = 0x140b;

constexpr Target copyReadBuffer{0x8f36, 0x8f36};
constexpr Target texture2D{0x0de1, 0x8069};
constexpr Target textureRectangle{0x84f5, 0x84f6};
constexpr Target textureCubeMap{0x8513, 0x8514};
constexpr Target texture3D{0x806f, 0x806a};
constexpr Target texture2DArray{0x8c1a, 0x8c1d};
constexpr Target renderbuffer{0x8d41, 0x8ca7};
constexpr Target readFramebuffer{0x8ca8, 0x8caa};
constexpr Target drawFramebuffer{0x8ca9, 0x8ca6};
constexpr size_t cubeFaces = 6;

/// A set of channels, and the formats in which it passes as reals and as integers.
struct Layout {
  int channels;
  unsigned format;
  unsigned integerFormat;
};

/// RED, RG, RGB, RGBA, ALPHA, INTENSITY, LUMINANCE and LUMINANCE_ALPHA.
constexpr Layout layouts[] = {{1, 0x1903, 0x8d94}, {2, 0x8227, 0x8228}, {4, 0x1908, 0x8d99},
                              {4, 0x1908, 0x8d99}, {1, 0x1906, 0x8d97}, {1, 0x1903, 0x8d94},
                              {1, 0x1903, 0x8d94}, {2, 0x190a, 0x8d9d}};

/// A type of channel, and the internal formats that have it, in the order of `layouts`.
struct Family {
  unsigned type;
  int bits;
  bool isInteger;
  std::array<unsigned, std::size(layouts)> internalFormats;
};

constexpr Family families[] = {
    {UnsignedByte, 8, false, {0x1903, 0x8227, 0x1907, 0x1908, 0x1906, 0x8049, 0x1909, 0x190a}},
    {UnsignedByte, 8, false, {0x8229, 0x822b, 0x8051, 0x8058, 0x803c, 0x804b, 0x8040, 0x8045}},
    {UnsignedByte, 8, false, {0, 0, 0x8c41, 0x8c43}},    // sRGB
    {UnsignedByte, 8, false, {0, 0, 3, 4, 0, 0, 1, 2}},  // OpenGL 1.0's counts of channels
    {UnsignedShort, 16, false, {0x822a, 0x822c, 0x8054, 0x805b, 0x803e, 0x804d, 0x8042, 0x8048}},
    {halfFloat, 16, false, {0x822d, 0x822f, 0x881b, 0x881a, 0x881c, 0x881d, 0x881e, 0x881f}},
    {Float, 32, false, {0x822e, 0x8230, 0x8815, 0x8814, 0x8816, 0x8817, 0x8818, 0x8819}},
    {Byte, 8, true, {0x8231, 0x8237, 0x8d8f, 0x8d8e, 0x8d90, 0x8d91, 0x8d92, 0x8d93}},
    {UnsignedByte, 8, true, {0x8232, 0x8238, 0x8d7d, 0x8d7c, 0x8d7e, 0x8d7f, 0x8d80, 0x8d81}},
    {Short, 16, true, {0x8233, 0x8239, 0x8d89, 0x8d88, 0x8d8a, 0x8d8b, 0x8d8c, 0x8d8d}},
    {UnsignedShort, 16, true, {0x8234, 0x823a, 0x8d77, 0x8d76, 0x8d78, 0x8d79, 0x8d7a, 0x8d7b}},
    {Int, 32, true, {0x8235, 0x823b, 0x8d83, 0x8d82, 0x8d84, 0x8d85, 0x8d86, 0x8d87}},
    {UnsignedInt, 32, true, {0x8236, 0x823c, 0x8d71, 0x8d70, 0x8d72, 0x8d73, 0x8d74, 0x8d75}},
};

/// How texels lie in host memory.
struct Pixels {
  unsigned format;
  unsigned type;
  int channels;
  int bits;
};

Pixels pixelsOf(unsigned internalFormat) {
  for (const auto& [type, bits, isInteger, formats] : families) {
    const size_t column = std::ranges::find(formats, internalFormat) - formats.begin();
    if (column == formats.size()) continue;
    const Layout& layout = layouts[column];
    return {isInteger ? layout.integerFormat : layout.format, type, layout.channels, bits};
  }
  char name[16];
  std::snprintf(name, sizeof name, "%#x", internalFormat);
  failLoudly(cudaErrorInvalidValue,
             std::string("an OpenGL image of internal format ") + name + " cannot be shared");
}

std::optional<Storage> bufferStorage(const Gl& gl, unsigned name) {
  if (!gl.glIsBuffer(name)) return std::nullopt;
  Changes changes(gl);
  changes.bind(gl.glBindBuffer, arrayBuffer, name);
  const auto ask = [&](unsigned parameter) {
    int64_t wide = 0;
    int narrow = 0;
    if (gl.version >= 32) {
      gl.glGetBufferParameteri64v(arrayBuffer.name, parameter, &wide);
    } else {
      gl.glGetBufferParameteriv(arrayBuffer.name, parameter, &narrow);
    }
    return static_cast<size_t>(wide + narrow);
  };
  const bool isPersistent = gl.version >= 30 && (ask(BufferAccessFlags) & MapPersistentBit);
  if (ask(BufferSize) == 0 || (ask(BufferMapped) && !isPersistent)) return std::nullopt;
  return Storage{.levels = {{.width = ask(BufferSize)}}};
}

std::optional<Storage> renderbufferStorage(const Gl& gl, unsigned name) {
  if (gl.version < 30) failLoudly(cudaErrorNotSupported, "sharing a renderbuffer needs OpenGL 3.0");
  if (!gl.glIsRenderbuffer(name)) return std::nullopt;
  Changes changes(gl);
  changes.bind(gl.glBindRenderbuffer, renderbuffer, name);
  const auto ask = [&](unsigned parameter) {
    int value = 0;
    gl.glGetRenderbufferParameteriv(renderbuffer.name, parameter, &value);
    return static_cast<unsigned>(value);
  };
  if (ask(RenderbufferWidth) == 0 || ask(RenderbufferSamples) != 0) return std::nullopt;
  return Storage{{{ask(RenderbufferWidth), ask(RenderbufferHeight)}},
                 ask(RenderbufferInternalFormat)};
}

/// False if the object is no texture of its target.
bool bindTexture(const Gl& gl, Changes& changes, Object object) {
  if (!gl.glIsTexture(object.name)) return false;
  for (const Target target :
       {texture2D, textureRectangle, textureCubeMap, texture3D, texture2DArray}) {
    if (target.name != object.target) continue;
    changes.bind(gl.glBindTexture, target, object.name);
    if (static_cast<unsigned>(gl.integer(target.binding)) == object.name) return true;
    gl.glGetError();  // The error is ours.
  }
  return false;
}

/// Has those of the bound texture's levels that follow from its first.
std::optional<Storage> textureStorage(const Gl& gl, unsigned target) {
  const bool isCube = target == textureCubeMap.name;
  const bool isVolume = target == texture3D.name;
  const bool isLayered = target == texture2DArray.name;
  const auto ask = [&](size_t level, unsigned parameter, size_t face = 0) {
    int value = 0;
    gl.glGetTexLevelParameteriv(isCube ? TextureCubeMapPositiveX + face : target, level, parameter,
                                &value);
    return static_cast<unsigned>(value);
  };
  Storage storage{.internalFormat = ask(0, TextureInternalFormat)};
  storage.arrayFlags = (isCube ? cudaArrayCubemap : 0) | (isLayered ? cudaArrayLayered : 0);
  const auto measure = [&](size_t level, size_t face) -> Storage::Level {
    if (ask(level, TextureInternalFormat, face) != storage.internalFormat) return {};
    const size_t depth = isVolume || isLayered ? ask(level, TextureDepth) : 0;
    return {ask(level, TextureWidth, face), ask(level, TextureHeight, face),
            isCube ? cubeFaces : depth};
  };
  const auto isNext = [&](const Storage::Level& level) {
    for (size_t face = 0; face < (isCube ? cubeFaces : 1); ++face) {
      if (measure(storage.levels.size(), face) != level) return false;
    }
    return level.width > 0;
  };
  const auto half = [](size_t size) { return std::max<size_t>(size / 2, 1); };
  for (Storage::Level level = measure(0, 0); isNext(level);) {
    storage.levels.push_back(level);
    level = {half(level.width), half(level.height), isVolume ? half(level.depth) : level.depth};
    if (level == storage.levels.back() || target == textureRectangle.name) break;
  }
  if (storage.levels.empty()) return std::nullopt;
  return storage;
}

void copyBuffer(const Gl& gl, unsigned name, Direction direction, std::span<std::byte> bytes) {
  Changes changes(gl);
  changes.bind(gl.glBindBuffer, arrayBuffer, name);
  if (direction == Direction::FromGl) {
    gl.glGetBufferSubData(arrayBuffer.name, 0, bytes.size(), bytes.data());
  } else if (gl.version < 31) {
    gl.glBufferSubData(arrayBuffer.name, 0, bytes.size(), bytes.data());
  } else {
    // Immutable storage may refuse data from the host, but not from another buffer.
    changes.bind(gl.glBindBuffer, copyReadBuffer,
                 changes.create(gl.glGenBuffers, gl.glDeleteBuffers));
    gl.glBufferData(copyReadBuffer.name, bytes.size(), bytes.data(), StreamDraw);
    gl.glCopyBufferSubData(copyReadBuffer.name, arrayBuffer.name, 0, 0, bytes.size());
  }
}

/// Of the bound texture, or of one face of it.
void copyTexels(const Gl& gl, unsigned target, const Storage& storage, int level,
                Direction direction, std::byte* bytes) {
  const Pixels pixels = pixelsOf(storage.internalFormat);
  const auto [width, height, depth] = storage.levels[level];
  if (direction == Direction::FromGl) {
    gl.glGetTexImage(target, level, pixels.format, pixels.type, bytes);
  } else if (target == texture3D.name || target == texture2DArray.name) {
    gl.glTexSubImage3D(target, level, 0, 0, 0, width, height, depth, pixels.format, pixels.type,
                       bytes);
  } else {
    gl.glTexSubImage2D(target, level, 0, 0, width, height, pixels.format, pixels.type, bytes);
  }
}

/// The host cannot write a renderbuffer, so its texels pass through a texture.
void copyRenderbuffer(const Gl& gl, unsigned name, const Storage& storage, Direction direction,
                      std::byte* bytes) {
  const Pixels pixels = pixelsOf(storage.internalFormat);
  const auto [width, height, depth] = storage.levels[0];
  Changes changes(gl);
  const unsigned texture = changes.create(gl.glGenTextures, gl.glDeleteTextures);
  changes.bind(gl.glBindTexture, texture2D, texture);
  const bool isToGl = direction == Direction::ToGl;
  gl.glTexImage2D(texture2D.name, 0, storage.internalFormat, width, height, 0, pixels.format,
                  pixels.type, isToGl ? bytes : nullptr);
  for (const Target target : {readFramebuffer, drawFramebuffer}) {
    changes.bind(gl.glBindFramebuffer, target,
                 changes.create(gl.glGenFramebuffers, gl.glDeleteFramebuffers));
  }
  gl.glFramebufferTexture2D((isToGl ? readFramebuffer : drawFramebuffer).name, ColorAttachment0,
                            texture2D.name, texture, 0);
  gl.glFramebufferRenderbuffer((isToGl ? drawFramebuffer : readFramebuffer).name, ColorAttachment0,
                               renderbuffer.name, name);
  for (const unsigned capability : {ScissorTest, RasterizerDiscard, FramebufferSrgb}) {
    changes.disable(capability);
  }
  gl.glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, ColorBufferBit, Nearest);
  if (!isToGl) copyTexels(gl, texture2D.name, storage, 0, direction, bytes);
}

}  // namespace

std::optional<Storage> storageOf(const Gl& gl, Object object) {
  if (object.isBuffer()) return bufferStorage(gl, object.name);
  if (object.target == renderbuffer.name) return renderbufferStorage(gl, object.name);
  Changes changes(gl);
  return bindTexture(gl, changes, object) ? textureStorage(gl, object.target) : std::nullopt;
}

cudaChannelFormatDesc channelsOf(unsigned internalFormat) {
  const auto [format, type, channels, bits] = pixelsOf(internalFormat);
  cudaChannelFormatKind kind = cudaChannelFormatKindUnsigned;
  if (type == Byte || type == Short || type == Int) kind = cudaChannelFormatKindSigned;
  if (type == Float || type == halfFloat) kind = cudaChannelFormatKindFloat;
  const int upperBits = channels == 4 ? bits : 0;
  // By this call `smelt translate` knows to keep the runtime's arrays.
  return cudaCreateChannelDesc(bits, channels > 1 ? bits : 0, upperBits, upperBits, kind);
}

void copy(const Gl& gl, Object object, const Storage& storage, int level, Direction direction,
          std::span<std::byte> bytes) {
  if (object.isBuffer()) return copyBuffer(gl, object.name, direction, bytes);
  Changes changes(gl);
  changes.usePlainPixels();
  if (object.target == renderbuffer.name) {
    return copyRenderbuffer(gl, object.name, storage, direction, bytes.data());
  }
  bindTexture(gl, changes, object);
  if (object.target != textureCubeMap.name) {
    return copyTexels(gl, object.target, storage, level, direction, bytes.data());
  }
  for (size_t face = 0; face < cubeFaces; ++face) {
    copyTexels(gl, TextureCubeMapPositiveX + face, storage, level, direction,
               &bytes[bytes.size() / cubeFaces * face]);
  }
}

}  // namespace smelt::runtime::opengl
