// What the launchers of a translated project's Objective-C++ are made of.
#pragma once

#include <cuda_runtime.h>

#include <initializer_list>
#include <type_traits>

#include "project.h"

#pragma GCC system_header

namespace smelt {

/// What CUDA writes between <<< and >>>.
struct Launch {
  Launch(dim3 threadgroups, dim3 threads, size_t sharedBytes = 0, cudaStream_t stream = nullptr)
      : threadgroups(threadgroups), threads(threads), sharedBytes(sharedBytes), stream(stream) {}

  dim3 threadgroups;
  dim3 threads;  ///< In each threadgroup.
  size_t sharedBytes;
  cudaStream_t stream;
};

/// Where a program needs a launcher to have its kernel's very type, as a pointer to it does, the
/// launch comes by this way instead of as an argument: `(smelt::configure(4, 256), scale(x))`.
void configure(dim3 threadgroups, dim3 threads, size_t sharedBytes = 0,
               cudaStream_t stream = nullptr);
Launch configured();

/// Not every standard library counts a __restrict__ pointer.
template <class Type>
struct IsPointer : std::is_pointer<Type> {};
template <class Type>
struct IsPointer<Type* __restrict> : std::true_type {};

/// A handle of a kernel, which lasts as long as the process.
class Kernel {
 public:
  /// A function in a file of the folder Shaders.
  Kernel(const char* file, const char* function);
  /// One that came from Smelt's compiler.
  static Kernel compiled(const char* module, const char* symbol);

  /// A pointer to this device variable follows the arguments.
  Kernel withVariable(const char* module, const char* symbol);
  /// It has dynamic threadgroup memory. This compiled kernel takes a launch that needs too much.
  Kernel withSharedMemory(const char* module = nullptr, const char* symbol = nullptr);
  /// As __launch_bounds__.
  Kernel withMostThreads(unsigned threads);

  /// The arguments must have the types of the kernel's own. A failure becomes the last error.
  template <class... Arguments>
  void launch(const Launch& launch, const Arguments&... arguments) const {
    launchWith(launch, {{(void*)__builtin_addressof(arguments), sizeof(Arguments),
                         alignof(Arguments), IsPointer<Arguments>::value}...});
  }

  /// Says that this is the kernel of a launcher, whose address CUDA's functions then accept.
  template <class Launcher>
  void assignTo(Launcher* launcher) const {
    assignToAddress(reinterpret_cast<const void*>(launcher));
  }

  /// The kernel that was assigned to a launcher. Its parameters tell its overloads apart.
  template <class... Parameters>
  static Kernel of(void (*launcher)(Parameters...)) {
    return ofAddress(reinterpret_cast<const void*>(launcher));
  }

  struct Argument {
    void* value;
    size_t size;
    size_t alignment;
    bool isPointer;
  };
  struct State;

 private:
  explicit Kernel(State* state) : state_(state) {}
  static Kernel ofAddress(const void* launcher);
  void assignToAddress(const void* launcher) const;
  void launchWith(const Launch& launch, std::initializer_list<Argument> arguments) const;

  State* state_;
};

/// Gives a reference the storage of a __managed__ variable.
struct Managed {
  Managed(const char* module, const char* symbol) : address(smeltVariable(module, symbol)) {}

  template <class Type>
  operator Type&() const {
    return *static_cast<Type*>(const_cast<void*>(address));
  }

  const void* address;
};

/// Stands for code that now lives in a shader. A lambda passes what it captures, to keep its
/// layout.
template <class Result = void, class... Captures>
[[noreturn]] Result deviceOnly(const Captures&...) {
  __builtin_trap();
}

// The end of a file assigns each instantiation of a launcher its kernel, so it must be able to name
// every template argument. A lambda or a local class gets a name from these: Named<Key> is the type
// that was given to Naming<Key, Type> or named<Key>.

template <long value>
struct Value;

/// The numbers only make it unique. `Context` is the arguments of the templates around the type.
template <int file, int place, class... Context>
struct Key {
  friend auto typeOf(Key);
};

template <class Name, class Type>
struct Naming : Name, std::true_type {
  friend auto typeOf(Name) { return static_cast<Type*>(nullptr); }
};

template <class Name, class Lambda>
constexpr Lambda named(Lambda lambda) {
  static_assert(Naming<Name, Lambda>::value, "");
  return lambda;
}

template <class Name, class Later>
struct Lookup {
  using Type = std::remove_pointer_t<decltype(typeOf(Name()))>;
};

/// `Later` is a template's parameter, which puts off the question until the templates that give
/// the names have been instantiated.
template <class Name, class Later>
using Named = typename Lookup<Name, Later>::Type;

}  // namespace smelt
