// What the parts of a translation tell one another. Nothing here needs Clang's headers.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace smelt::translate {

/// A line of the input. The path is relative to the input's folder, with forward slashes.
struct Place {
  std::string file;
  unsigned line = 0;

  auto operator<=>(const Place&) const = default;
};

/// One line of a report.
struct Finding {
  enum class Kind : uint8_t {
    Error,        ///< It cannot be ported.
    Unsupported,  ///< It is left out, or fails as the program runs.
    Slow,         ///< It works, but slowly on an Apple GPU.
    Emulated,     ///< It works, but not as readable code in the chosen language.
    Mapped,       ///< It has a direct equivalent.
  };

  Place place;
  Kind kind = Kind::Mapped;
  std::string subject;  ///< A kernel, a function or a call, as the author names it.
  std::string message;

  auto operator<=>(const Finding&) const = default;
};

/// The files of a project, by their path within it.
using Files = std::map<std::string, std::string>;

/// A kernel that was printed from its source. Buffer 0 is a struct of its parameters, in order and
/// as the host lays them out, followed by a pointer to each of `variables`. Threadgroup memory 0 is
/// the dynamic shared memory. Threadgroups have the block's own shape.
struct ReadableKernel {
  std::string file;                    ///< The .metal file, within the folder of shaders.
  std::string function;                ///< Its name in the Metal library.
  std::vector<std::string> variables;  ///< The mangled __device__ and __constant__ variables.
  bool usesDynamicShared = false;
  /// It loads or stores a pointer, so translating those among its arguments is not enough for
  /// managed or mapped memory.
  bool followsPointers = false;
};

/// The readable kernels of one source file, by mangled name. Any other comes from the compiler.
using ReadableKernels = std::map<std::string, ReadableKernel>;

}  // namespace smelt::translate
