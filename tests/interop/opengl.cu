// Shares buffers and images with a context that has no window. `opengl PROFILE SCENARIO...`
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <cuda_gl_interop.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "checks.h"

using Bytes = std::vector<unsigned char>;

EGLDisplay display;
bool isCore;

EGLContext enterNewContext(EGLContext sharing = EGL_NO_CONTEXT) {
  const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 4, EGL_NONE};
  EGLContext context = eglCreateContext(display, nullptr, sharing, isCore ? core : nullptr);
  if (!context || !eglMakeCurrent(display, nullptr, nullptr, context)) std::exit(2);
  return context;
}

void openDisplay() {
  EGLDeviceEXT device;
  EGLint count = 0;
  reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"))(1, &device,
                                                                                       &count);
  if (count == 0) std::exit(2);
  display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  eglInitialize(display, nullptr, nullptr);
}

/// As halves and floats, none is a NaN or a denormal.
Bytes pattern(size_t size, int seed) {
  Bytes bytes(size);
  for (size_t at = 0; at < size; ++at) bytes[at] = 8 + (at * 7 + at / 97 + seed * 13) % 101;
  return bytes;
}

Bytes plus(Bytes bytes, int amount) {
  for (unsigned char& byte : bytes) byte += amount;
  return bytes;
}

__global__ void addOne(unsigned char* bytes, size_t size) {
  for (size_t at = threadIdx.x; at < size; at += blockDim.x) ++bytes[at];
}

__global__ void mirror(cudaTextureObject_t from, cudaSurfaceObject_t to) {
  const float x = (threadIdx.x + 0.5F) / blockDim.x, y = (threadIdx.y + 0.5F) / blockDim.y;
  const uchar4 texel = tex2D<uchar4>(from, 1 - x, y);
  surf2Dwrite(texel, to, threadIdx.x * sizeof texel, threadIdx.y);
}

struct Buffer {
  explicit Buffer(const Bytes& bytes) {
    glGenBuffers(1, &name);
    replace(bytes);
  }

  void replace(const Bytes& bytes) const {
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glBufferData(GL_ARRAY_BUFFER, bytes.size(), bytes.data(), GL_DYNAMIC_DRAW);
  }

  Bytes read() const {
    GLint size = 0;
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glGetBufferParameteriv(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &size);
    Bytes bytes(size);
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, size, bytes.data());
    return bytes;
  }

  cudaGraphicsResource_t share(unsigned flags = 0) const {
    cudaGraphicsResource_t resource;
    MUST(cudaGraphicsGLRegisterBuffer(&resource, name, flags));
    return resource;
  }

  GLuint name;
};

void addToMapped(cudaGraphicsResource_t resource, cudaStream_t stream = nullptr) {
  void* pointer;
  size_t size;
  MUST(cudaGraphicsResourceGetMappedPointer(&pointer, &size, resource));
  addOne<<<1, 32, 0, stream>>>(static_cast<unsigned char*>(pointer), size);
}

void mapAndAdd(cudaGraphicsResource_t resource) {
  MUST(cudaGraphicsMapResources(1, &resource));
  addToMapped(resource);
  MUST(cudaGraphicsUnmapResources(1, &resource));
}

void buffers() {
  const Bytes first = pattern(1001, 1), second = pattern(4096, 2);
  const Buffer left(first), right(second);
  cudaGraphicsResource_t both[] = {left.share(), right.share()};
  cudaStream_t stream;
  MUST(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  for (int round = 0; round < 3; ++round) {
    MUST(cudaGraphicsMapResources(2, both, stream));
    for (cudaGraphicsResource_t resource : both) addToMapped(resource, stream);
    MUST(cudaGraphicsUnmapResources(2, both, stream));
  }
  expect("two buffers", left.read() == plus(first, 3) && right.read() == plus(second, 3));

  glBufferSubData(GL_ARRAY_BUFFER, 0, second.size(), second.data());
  mapAndAdd(both[1]);
  expect("written by OpenGL", right.read() == plus(second, 1));
  left.replace(second);
  mapAndAdd(both[0]);
  expect("resized", left.read() == plus(second, 1));

  const Buffer kept(first);
  cudaGraphicsResource_t discarding = kept.share(cudaGraphicsRegisterFlagsWriteDiscard);
  mapAndAdd(discarding);
  mapAndAdd(discarding);
  expect("nothing is discarded", kept.read() == plus(first, 2));

  const Buffer old(first);
  unsigned char* pointer;
  MUST(cudaGLRegisterBufferObject(old.name));
  MUST(cudaGLMapBufferObject(reinterpret_cast<void**>(&pointer), old.name));
  addOne<<<1, 32>>>(pointer, first.size());
  MUST(cudaGLUnmapBufferObject(old.name));
  MUST(cudaGLUnregisterBufferObject(old.name));
  expect("retired calls", old.read() == plus(first, 1));

  if (!isCore) return;
  const Buffer fixed(second);
  glBufferStorage(GL_ARRAY_BUFFER, first.size(), first.data(), 0);
  mapAndAdd(fixed.share());
  expect("immutable", fixed.read() == plus(first, 1));
}

void neverUnmapped() {
  const Bytes bytes = pattern(500, 1);
  const Buffer buffer(bytes);
  cudaGraphicsResource_t resource = buffer.share();
  MUST(cudaGraphicsMapResources(1, &resource));
  for (int frame = 1; frame <= 3; ++frame) {
    addToMapped(resource);
    MUST(cudaDeviceSynchronize());
    expect("after a wait", buffer.read() == plus(bytes, frame));
  }
  while (buffer.read() == plus(bytes, 3)) addToMapped(resource);
  glDeleteBuffers(1, &buffer.name);
  MUST(cudaDeviceSynchronize());
  expect("deleted", cudaGraphicsUnmapResources(1, &resource) == cudaErrorUnmapBufferObjectFailed);
  MUST(cudaGraphicsUnregisterResource(resource));
}

struct Format {
  GLenum internal, format, type;
  int channels, bits;
  cudaChannelFormatKind kind;
};

constexpr auto asUnsigned = cudaChannelFormatKindUnsigned;
constexpr Format rgba8{GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4, 8, asUnsigned};
constexpr int width = 5, height = 5, depth = 3;

struct Texture {
  Texture(GLenum target, const Format& format, int levels = 1) : target(target), format(format) {
    glGenTextures(1, &name);
    glBindTexture(target, name);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER,
                    levels > 1 ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    for (int level = 0; level < levels; ++level) {
      for (int face = 0; face < faces(); ++face) define(level, face);
    }
  }

  int faces() const { return target == GL_TEXTURE_CUBE_MAP ? 6 : 1; }
  GLenum targetOf(int face) const {
    return faces() > 1 ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : target;
  }
  int slices(int level) const {
    if (target == GL_TEXTURE_3D) return std::max(depth >> level, 1);
    return target == GL_TEXTURE_2D_ARRAY ? depth : 1;
  }
  size_t rowBytes(int level) const { return (width >> level) * format.channels * format.bits / 8; }
  Bytes atFirst(int level, int face) const {
    return pattern(rowBytes(level) * (height >> level) * slices(level), level * 6 + face);
  }

  void define(int level, int face) const {
    const Bytes bytes = atFirst(level, face);
    if (slices(0) > 1) {
      glTexImage3D(target, level, format.internal, width >> level, height >> level, slices(level),
                   0, format.format, format.type, bytes.data());
    } else {
      glTexImage2D(targetOf(face), level, format.internal, width >> level, height >> level, 0,
                   format.format, format.type, bytes.data());
    }
  }

  Bytes read(int level = 0, int face = 0) const {
    Bytes bytes = atFirst(level, face);
    glBindTexture(target, name);
    glGetTexImage(targetOf(face), level, format.format, format.type, bytes.data());
    return bytes;
  }

  GLenum target;
  Format format;
  GLuint name;
};

cudaGraphicsResource_t mapImage(GLuint name, GLenum target, unsigned flags = 0) {
  cudaGraphicsResource_t resource;
  MUST(cudaGraphicsGLRegisterImage(&resource, name, target, flags));
  MUST(cudaGraphicsMapResources(1, &resource));
  return resource;
}

cudaArray_t arrayOf(cudaGraphicsResource_t resource, unsigned index = 0, unsigned level = 0) {
  cudaArray_t array;
  MUST(cudaGraphicsSubResourceGetMappedArray(&array, resource, index, level));
  return array;
}

void release(cudaGraphicsResource_t resource) {
  MUST(cudaGraphicsUnmapResources(1, &resource));
  MUST(cudaGraphicsUnregisterResource(resource));
}

/// Adds one to every byte, and returns them as they were.
Bytes addToArray(cudaArray_t array) {
  cudaChannelFormatDesc format;
  cudaMemcpy3DParms out{}, in{};
  MUST(cudaArrayGetInfo(&format, &out.extent, nullptr, array));
  out.extent.depth = std::max<size_t>(out.extent.depth, 1);
  const size_t pitch = out.extent.width * (format.x + format.y + format.z + format.w) / 8;
  Bytes before(pitch * out.extent.height * out.extent.depth);
  in.extent = out.extent;
  in.kind = out.kind = cudaMemcpyDefault;
  in.dstArray = out.srcArray = array;
  out.dstPtr = {before.data(), pitch, pitch, out.extent.height};
  MUST(cudaMemcpy3D(&out));
  Bytes after = plus(before, 1);
  in.srcPtr = {after.data(), pitch, pitch, out.extent.height};
  MUST(cudaMemcpy3D(&in));
  return before;
}

bool roundTrips(const Format& format) {
  const Texture texture(GL_TEXTURE_2D, format);
  cudaGraphicsResource_t resource = mapImage(texture.name, GL_TEXTURE_2D);
  cudaChannelFormatDesc channels;
  MUST(cudaGetChannelDesc(&channels, arrayOf(resource)));
  const Bytes seen = addToArray(arrayOf(resource));
  release(resource);
  return channels.x == format.bits && channels.f == format.kind && seen == texture.atFirst(0, 0) &&
         texture.read() == plus(seen, 1);
}

void formats() {
  constexpr auto asSigned = cudaChannelFormatKindSigned;
  constexpr auto asFloat = cudaChannelFormatKindFloat;
#define FAMILY(suffix, integer, type, bits, kind)                                         \
  expect(#suffix, roundTrips({GL_R##suffix, GL_RED##integer, type, 1, bits, kind}) &&     \
                      roundTrips({GL_RG##suffix, GL_RG##integer, type, 2, bits, kind}) && \
                      roundTrips({GL_RGBA##suffix, GL_RGBA##integer, type, 4, bits, kind}))
  expect("no size", roundTrips({GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, 4, 8, asUnsigned}));
  FAMILY(8, , GL_UNSIGNED_BYTE, 8, asUnsigned);
  FAMILY(16, , GL_UNSIGNED_SHORT, 16, asUnsigned);
  FAMILY(16F, , GL_HALF_FLOAT, 16, asFloat);
  FAMILY(32F, , GL_FLOAT, 32, asFloat);
  FAMILY(8I, _INTEGER, GL_BYTE, 8, asSigned);
  FAMILY(8UI, _INTEGER, GL_UNSIGNED_BYTE, 8, asUnsigned);
  FAMILY(16I, _INTEGER, GL_SHORT, 16, asSigned);
  FAMILY(16UI, _INTEGER, GL_UNSIGNED_SHORT, 16, asUnsigned);
  FAMILY(32I, _INTEGER, GL_INT, 32, asSigned);
  FAMILY(32UI, _INTEGER, GL_UNSIGNED_INT, 32, asUnsigned);
  expect("sRGB", roundTrips({GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, 4, 8, asUnsigned}));
  if (isCore) return;
  expect("alpha", roundTrips({GL_ALPHA8, GL_ALPHA, GL_UNSIGNED_BYTE, 1, 8, asUnsigned}));
  expect("intensity", roundTrips({GL_INTENSITY16, GL_RED, GL_UNSIGNED_SHORT, 1, 16, asUnsigned}));
  expect("luminance", roundTrips({GL_LUMINANCE32F_ARB, GL_LUMINANCE, GL_FLOAT, 1, 32, asFloat}));
  expect("luminance and alpha",
         roundTrips({GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE, 2, 8, asUnsigned}));
}

bool hasEveryPart(GLenum target, int levels) {
  const Texture texture(target, rgba8, levels);
  const int layers = target == GL_TEXTURE_2D_ARRAY ? depth : 1;
  cudaGraphicsResource_t resource = mapImage(texture.name, target);
  bool isRight = true;
  for (int level = 0; level < levels; ++level) {
    for (int face = 0; face < texture.faces(); ++face) {
      Bytes seen;
      for (int layer = 0; layer < layers; ++layer) {
        const Bytes part = addToArray(arrayOf(resource, face + layer, level));
        seen.insert(seen.end(), part.begin(), part.end());
      }
      isRight &= seen == texture.atFirst(level, face);
    }
  }
  release(resource);
  for (int level = 0; level < levels; ++level) {
    for (int face = 0; face < texture.faces(); ++face) {
      isRight &= texture.read(level, face) == plus(texture.atFirst(level, face), 1);
    }
  }
  return isRight;
}

/// It starts as a copy of the texture, and is the read framebuffer's.
GLuint renderbufferFrom(const Texture& texture) {
  GLuint renderbuffer, framebuffer;
  glGenRenderbuffers(1, &renderbuffer);
  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
  glCopyImageSubData(texture.name, GL_TEXTURE_2D, 0, 0, 0, 0, renderbuffer, GL_RENDERBUFFER, 0, 0,
                     0, 0, width, height, 1);
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
  return renderbuffer;
}

Bytes readFramebuffer() {
  Bytes bytes(width * height * 4);
  glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, bytes.data());
  return bytes;
}

bool kernelMirrors() {
  const Texture from(GL_TEXTURE_2D, rgba8), to(GL_TEXTURE_2D, rgba8);
  cudaGraphicsResource_t source =
      mapImage(from.name, from.target, cudaGraphicsRegisterFlagsReadOnly);
  cudaGraphicsResource_t target =
      mapImage(to.name, to.target, cudaGraphicsRegisterFlagsSurfaceLoadStore);
  cudaResourceDesc resource{cudaResourceTypeMipmappedArray};
  cudaTextureDesc sampler{};
  sampler.normalizedCoords = 1;
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
  MUST(cudaGraphicsResourceGetMappedMipmappedArray(&resource.res.mipmap.mipmap, source));
  MUST(cudaCreateTextureObject(&texture, &resource, &sampler, nullptr));
  resource = {cudaResourceTypeArray, {{arrayOf(target)}}};
  MUST(cudaCreateSurfaceObject(&surface, &resource));
  mirror<<<1, dim3(width, height)>>>(texture, surface);
  release(source);
  release(target);
  const Bytes before = from.read(), after = to.read();
  bool isRight = true;
  for (int at = 0; at < width * height * 4; ++at) {
    isRight &= after[at] == before[at + (width - 1 - at / 4 % width * 2) * 4];
  }
  return isRight;
}

void targets() {
  expect("2D", hasEveryPart(GL_TEXTURE_2D, 3));
  expect("rectangle", hasEveryPart(GL_TEXTURE_RECTANGLE, 1));
  expect("3D", hasEveryPart(GL_TEXTURE_3D, 3));
  expect("cube", hasEveryPart(GL_TEXTURE_CUBE_MAP, 3));
  expect("layers", hasEveryPart(GL_TEXTURE_2D_ARRAY, 3));
  expect("texture to surface", kernelMirrors());
  cudaGraphicsResource_t resource;
  const Texture flat(GL_TEXTURE_2D, rgba8);
  expect("wrong target", cudaGraphicsGLRegisterImage(&resource, flat.name, GL_TEXTURE_3D, 0) != 0);
}

std::vector<float> snapshot() {
  std::vector<float> state;
  for (GLenum name :
       {GL_ARRAY_BUFFER_BINDING, GL_COPY_READ_BUFFER_BINDING, GL_TEXTURE_BINDING_2D,
        GL_PIXEL_PACK_BUFFER_BINDING, GL_PIXEL_UNPACK_BUFFER_BINDING, GL_RENDERBUFFER_BINDING,
        GL_READ_FRAMEBUFFER_BINDING, GL_DRAW_FRAMEBUFFER_BINDING, GL_PACK_ALIGNMENT,
        GL_UNPACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_SCISSOR_TEST,
        isCore ? GL_SCISSOR_TEST : GL_RED_SCALE}) {
    glGetFloatv(name, &state.emplace_back());
  }
  return state;
}

void setAwkwardState(GLuint buffer, bool isOn) {
  for (GLenum target : {GL_COPY_READ_BUFFER, GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER}) {
    glBindBuffer(target, isOn ? buffer : 0);
  }
  glPixelStorei(GL_PACK_ALIGNMENT, isOn ? 8 : 1);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, isOn ? 2 : 0);
  glPixelStorei(GL_PACK_SKIP_ROWS, isOn);
  glScissor(0, 0, 1, 1);
  (isOn ? glEnable : glDisable)(GL_SCISSOR_TEST);
  if (!isCore) glPixelTransferf(GL_RED_SCALE, isOn ? 0.5F : 1);
}

void state() {
  const Texture texture(GL_TEXTURE_2D, rgba8);
  const Bytes bytes = texture.read();
  const GLuint renderbuffer = renderbufferFrom(texture);
  const Buffer buffer(bytes), otherBuffer(bytes);
  const Texture otherTexture(GL_TEXTURE_2D, rgba8);
  glBindRenderbuffer(GL_RENDERBUFFER, 0);
  setAwkwardState(otherBuffer.name, true);
  const std::vector<float> before = snapshot();
  glEnable(0);

  mapAndAdd(buffer.share());
  for (cudaGraphicsResource_t image :
       {mapImage(texture.name, GL_TEXTURE_2D), mapImage(renderbuffer, GL_RENDERBUFFER)}) {
    expect("read", addToArray(arrayOf(image)) == bytes);
    release(image);
  }
  expect("the program's error is kept", glGetError() == GL_INVALID_ENUM);
  expect("state", snapshot() == before);
  setAwkwardState(0, false);
  const Bytes after = plus(bytes, 1);
  expect("written",
         buffer.read() == after && texture.read() == after && readFramebuffer() == after);
}

void statuses() {
  const Buffer buffer(pattern(16, 0));
  const Texture texture(GL_TEXTURE_2D, rgba8);
  const Texture depths(GL_TEXTURE_2D, {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, 1, 32});
  cudaGraphicsResource_t shared = buffer.share(), other;
  void* pointer;
  size_t size;
  cudaArray_t array;
  unsigned count = 0;
  int device = -1;
  MUST(cudaGLGetDevices(&count, &device, 1, cudaGLDeviceListAll));
  std::printf("%u device: %d\n", count, device);
  show("no such buffer", cudaGraphicsGLRegisterBuffer(&other, 999, 0));
  show("two accesses", cudaGraphicsGLRegisterBuffer(&other, buffer.name, 3));
  show("no such texture", cudaGraphicsGLRegisterImage(&other, 999, GL_TEXTURE_2D, 0));
  show("depth", cudaGraphicsGLRegisterImage(&other, depths.name, GL_TEXTURE_2D, 0));
  show("pointer too early", cudaGraphicsResourceGetMappedPointer(&pointer, &size, shared));
  show("unmap too early", cudaGraphicsUnmapResources(1, &shared));
  show("map nothing", cudaGraphicsMapResources(0, &shared));
  show("bad map flags", cudaGraphicsResourceSetMapFlags(shared, 3));
  MUST(cudaGraphicsMapResources(1, &shared));
  show("map twice", cudaGraphicsMapResources(1, &shared));
  show("flags while mapped", cudaGraphicsResourceSetMapFlags(shared, 1));
  show("buffer as array", cudaGraphicsSubResourceGetMappedArray(&array, shared, 0, 0));
  other = mapImage(texture.name, GL_TEXTURE_2D);
  show("image as pointer", cudaGraphicsResourceGetMappedPointer(&pointer, &size, other));
  show("no such level", cudaGraphicsSubResourceGetMappedArray(&array, other, 0, 1));
  show("no such layer", cudaGraphicsSubResourceGetMappedArray(&array, other, 1, 0));
  show("unregister while mapped", cudaGraphicsUnregisterResource(other));
  show("retired, not registered", cudaGLMapBufferObject(&pointer, buffer.name));
}

void contexts() {
  const Bytes bytes = pattern(16, 0);
  const Buffer buffer(bytes);
  cudaGraphicsResource_t resource = buffer.share();
  enterNewContext(eglGetCurrentContext());
  mapAndAdd(resource);
  expect("one that shares", buffer.read() == plus(bytes, 1));
  enterNewContext();
  const Buffer namesake(bytes);
  namesake.share();
  show("one that does not", cudaGraphicsMapResources(1, &resource));
  eglMakeCurrent(display, nullptr, nullptr, nullptr);
  show("none", cudaGraphicsMapResources(1, &resource));
  show("unregister", cudaGraphicsUnregisterResource(resource));
  show("again", cudaGraphicsUnregisterResource(resource));
  eglBindAPI(EGL_OPENGL_ES_API);
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE};
  eglMakeCurrent(display, nullptr, nullptr, eglCreateContext(display, nullptr, nullptr, version));
  show("OpenGL ES", cudaGraphicsGLRegisterBuffer(&resource, 1, 0));
}

int main(int count, char** words) {
  isCore = std::string(words[1]) == "core";
  openDisplay();
  eglBindAPI(EGL_OPENGL_API);
  enterNewContext();
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  for (const std::string scenario : std::vector<std::string>(words + 2, words + count)) {
    if (scenario == "buffers") buffers();
    if (scenario == "never-unmapped") neverUnmapped();
    if (scenario == "formats") formats();
    if (scenario == "targets") targets();
    if (scenario == "state") state();
    if (scenario == "statuses") statuses();
    if (scenario == "contexts") contexts();
    expect(scenario.c_str(), glGetError() == GL_NO_ERROR);
  }
}
