// The program's own OpenGL context. Nothing of OpenGL is linked or included: its functions come
// from the library that the program has loaded, and its names are those of gl.xml without "GL_".
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

// clang-format off
#define SMELT_GL_FUNCTIONS(X) \
  X(const char*, glGetString, unsigned) \
  X(unsigned, glGetError) \
  X(void, glGetIntegerv, unsigned, int*) \
  X(void, glGetFloatv, unsigned, float*) \
  X(unsigned char, glIsEnabled, unsigned) \
  X(void, glEnable, unsigned) \
  X(void, glDisable, unsigned) \
  X(void, glPixelStorei, unsigned, int) \
  X(void, glPixelTransferf, unsigned, float) \
  X(unsigned char, glIsShader, unsigned) \
  X(unsigned, glCreateShader, unsigned) \
  X(void, glDeleteShader, unsigned) \
  X(void, glShaderSource, unsigned, int, const char* const*, const int*) \
  X(void, glGetShaderSource, unsigned, int, int*, char*) \
  X(unsigned char, glIsBuffer, unsigned) \
  X(void, glGenBuffers, int, unsigned*) \
  X(void, glDeleteBuffers, int, const unsigned*) \
  X(void, glBindBuffer, unsigned, unsigned) \
  X(void, glGetBufferParameteriv, unsigned, unsigned, int*) \
  X(void, glGetBufferParameteri64v, unsigned, unsigned, int64_t*) \
  X(void, glBufferData, unsigned, ptrdiff_t, const void*, unsigned) \
  X(void, glBufferSubData, unsigned, ptrdiff_t, ptrdiff_t, const void*) \
  X(void, glGetBufferSubData, unsigned, ptrdiff_t, ptrdiff_t, void*) \
  X(void, glCopyBufferSubData, unsigned, unsigned, ptrdiff_t, ptrdiff_t, ptrdiff_t) \
  X(unsigned char, glIsTexture, unsigned) \
  X(void, glGenTextures, int, unsigned*) \
  X(void, glDeleteTextures, int, const unsigned*) \
  X(void, glBindTexture, unsigned, unsigned) \
  X(void, glGetTexLevelParameteriv, unsigned, int, unsigned, int*) \
  X(void, glGetTexImage, unsigned, int, unsigned, unsigned, void*) \
  X(void, glTexImage2D, unsigned, int, int, int, int, int, unsigned, unsigned, const void*) \
  X(void, glTexSubImage2D, unsigned, int, int, int, int, int, unsigned, unsigned, const void*) \
  X(void, glTexSubImage3D, unsigned, int, int, int, int, int, int, int, unsigned, unsigned, \
    const void*) \
  X(unsigned char, glIsRenderbuffer, unsigned) \
  X(void, glBindRenderbuffer, unsigned, unsigned) \
  X(void, glGetRenderbufferParameteriv, unsigned, unsigned, int*) \
  X(void, glGenFramebuffers, int, unsigned*) \
  X(void, glDeleteFramebuffers, int, const unsigned*) \
  X(void, glBindFramebuffer, unsigned, unsigned) \
  X(void, glFramebufferRenderbuffer, unsigned, unsigned, unsigned, unsigned) \
  X(void, glFramebufferTexture2D, unsigned, unsigned, unsigned, unsigned, int) \
  X(void, glBlitFramebuffer, int, int, int, int, int, int, int, int, unsigned, unsigned)
// clang-format on

namespace smelt::runtime::opengl {

/// Where an object is bound, and the name under which to ask what is bound there.
struct Target {
  unsigned name;
  unsigned binding;
};

inline constexpr Target arrayBuffer{0x8892, 0x8894};

struct Gl {
  /// The calling thread's context, if it has one. Fails loudly unless it is OpenGL 2.1 or later.
  static std::optional<Gl> current();

  int integer(unsigned name) const;

  int version = 0;  ///< 33 for 3.3.
#define SMELT_GL_POINTER(Result, name, ...) Result (*name)(__VA_ARGS__) = nullptr;
  SMELT_GL_FUNCTIONS(SMELT_GL_POINTER)
#undef SMELT_GL_POINTER
};

/// Marks a context, and those that share its objects. In any other, an object's name means
/// something else. It is a shader's source, since nothing has to be bound to read that.
class Mark {
 public:
  Mark() = default;
  explicit Mark(const Gl& gl);

  bool isIn(const Gl& gl) const;
  void remove(const Gl& gl) const;

 private:
  unsigned shader_ = 0;
  std::string text_;
};

/// Changes a context's state until the end of its own scope.
class Changes {
 public:
  explicit Changes(const Gl& gl) : gl_(gl) {}
  Changes(const Changes&) = delete;
  Changes& operator=(const Changes&) = delete;
  ~Changes();

  void bind(void (*function)(unsigned, unsigned), Target target, unsigned object);
  /// A new object's name.
  unsigned create(void (*generate)(int, unsigned*), void (*destroy)(int, const unsigned*));
  void disable(unsigned capability);
  /// Has pixels pass unchanged between images and tightly packed host memory.
  void usePlainPixels();

 private:
  void store(unsigned name, int value);
  void transfer(unsigned name, float value);

  const Gl& gl_;
  std::vector<std::function<void()>> undoings_;
};

}  // namespace smelt::runtime::opengl
