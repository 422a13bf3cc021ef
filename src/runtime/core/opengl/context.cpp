#include "runtime/core/opengl/context.h"

#include <dlfcn.h>

#include <atomic>
#include <cctype>
#include <memory>

#include "runtime/support/failure.h"

namespace smelt::runtime::opengl {
namespace {

enum : unsigned {
  Version = 0x1f02,
  ContextProfileMask = 0x9126,
  ContextCompatibilityProfileBit = 2,
  VertexShader = 0x8b31,
  MapColor = 0x0d10,
  PackAlignment = 0x0d05,
  UnpackAlignment = 0x0cf5,
};

constexpr Target pixelPackBuffer{0x88eb, 0x88ed};
constexpr Target pixelUnpackBuffer{0x88ec, 0x88ef};
/// SWAP_BYTES, ROW_LENGTH, SKIP_ROWS, SKIP_PIXELS, SKIP_IMAGES and IMAGE_HEIGHT, both ways.
constexpr unsigned pixelLayouts[] = {0x0d00, 0x0d02, 0x0d03, 0x0d04, 0x806b, 0x806c,
                                     0x0cf0, 0x0cf2, 0x0cf3, 0x0cf4, 0x806d, 0x806e};
/// RED_SCALE to ALPHA_SCALE. The name after each is its bias.
constexpr unsigned pixelScales[] = {0x0d14, 0x0d18, 0x0d1a, 0x0d1c};

/// A library that makes contexts.
struct WindowSystem {
  const char* library;
  const char* currentContext;
  const char* findFunction;  ///< Null if the library exports OpenGL itself.
};

/// Only one that the program has loaded is asked.
constexpr WindowSystem windowSystems[] = {
    {"/System/Library/Frameworks/OpenGL.framework/Versions/A/OpenGL", "CGLGetCurrentContext",
     nullptr},
    {"libGLX.so.0", "glXGetCurrentContext", "glXGetProcAddressARB"},
    {"libEGL.so.1", "eglGetCurrentContext", "eglGetProcAddress"},
    {"libGL.so.1", "glXGetCurrentContext", "glXGetProcAddressARB"},
};

/// OpenGL ES, which cannot read an object back, has its name before the number.
int parseVersion(const std::string& text) {
  const bool isDesktop = text.size() >= 3 && std::isdigit(text[0]);
  const int version = isDesktop ? (text[0] - '0') * 10 + (text[2] - '0') : 0;
  if (version < 21) {
    failLoudly(cudaErrorNotSupported,
               "sharing needs desktop OpenGL 2.1 or later, but the context is " + text);
  }
  return version;
}

std::optional<Gl> currentIn(const WindowSystem& system) {
  const std::unique_ptr<void, int (*)(void*)> library(
      dlopen(system.library, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD), dlclose);
  if (!library) return std::nullopt;
  const auto exported = [&](const char* name) { return dlsym(library.get(), name); };
  const auto currentContext = reinterpret_cast<void* (*)()>(exported(system.currentContext));
  if (!currentContext || !currentContext()) return std::nullopt;

  std::function<void*(const char*)> find = exported;
  if (system.findFunction) {
    find = reinterpret_cast<void* (*)(const char*)>(exported(system.findFunction));
  }
  Gl gl;
#define SMELT_GL_LOAD(Result, name, ...) gl.name = reinterpret_cast<decltype(gl.name)>(find(#name));
  SMELT_GL_FUNCTIONS(SMELT_GL_LOAD)
#undef SMELT_GL_LOAD
  const char* version = gl.glGetString(Version);
  if (!version) return std::nullopt;
  gl.version = parseVersion(version);
  return gl;
}

bool hasPixelTransfer(const Gl& gl) {
  if (gl.version < 32) return gl.version < 30;
  return (gl.integer(ContextProfileMask) & ContextCompatibilityProfileBit) != 0;
}

}  // namespace

std::optional<Gl> Gl::current() {
  for (const WindowSystem& system : windowSystems) {
    if (std::optional<Gl> gl = currentIn(system)) return gl;
  }
  return std::nullopt;
}

int Gl::integer(unsigned name) const {
  int value = 0;
  glGetIntegerv(name, &value);
  return value;
}

Mark::Mark(const Gl& gl) : shader_(gl.glCreateShader(VertexShader)) {
  static std::atomic<uint64_t> count = 0;
  text_ = "// Smelt's mark " + std::to_string(++count);
  const char* text = text_.c_str();
  gl.glShaderSource(shader_, 1, &text, nullptr);
}

bool Mark::isIn(const Gl& gl) const {
  char text[64] = "";
  if (gl.glIsShader(shader_)) gl.glGetShaderSource(shader_, sizeof text, nullptr, text);
  return text == text_;
}

void Mark::remove(const Gl& gl) const {
  if (isIn(gl)) gl.glDeleteShader(shader_);
}

Changes::~Changes() {
  for (; !undoings_.empty(); undoings_.pop_back()) undoings_.back()();
}

void Changes::bind(void (*function)(unsigned, unsigned), Target target, unsigned object) {
  undoings_.emplace_back([=, old = gl_.integer(target.binding)] { function(target.name, old); });
  function(target.name, object);
}

unsigned Changes::create(void (*generate)(int, unsigned*), void (*destroy)(int, const unsigned*)) {
  unsigned object = 0;
  generate(1, &object);
  undoings_.emplace_back([=] { destroy(1, &object); });
  return object;
}

void Changes::disable(unsigned capability) {
  if (!gl_.glIsEnabled(capability)) return;
  undoings_.emplace_back([this, capability] { gl_.glEnable(capability); });
  gl_.glDisable(capability);
}

void Changes::usePlainPixels() {
  bind(gl_.glBindBuffer, pixelPackBuffer, 0);
  bind(gl_.glBindBuffer, pixelUnpackBuffer, 0);
  store(PackAlignment, 1);
  store(UnpackAlignment, 1);
  for (const unsigned name : pixelLayouts) store(name, 0);
  if (!hasPixelTransfer(gl_)) return;
  transfer(MapColor, 0);
  for (const unsigned scale : pixelScales) {
    transfer(scale, 1);
    transfer(scale + 1, 0);
  }
}

void Changes::store(unsigned name, int value) {
  undoings_.emplace_back([this, name, old = gl_.integer(name)] { gl_.glPixelStorei(name, old); });
  gl_.glPixelStorei(name, value);
}

void Changes::transfer(unsigned name, float value) {
  float old = 0;
  gl_.glGetFloatv(name, &old);
  undoings_.emplace_back([this, name, old] { gl_.glPixelTransferf(name, old); });
  gl_.glPixelTransferf(name, value);
}

}  // namespace smelt::runtime::opengl
