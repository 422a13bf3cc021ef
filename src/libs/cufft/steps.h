// The steps of a transform. Each is one kernel, which reads one array and writes another.
#pragma once

#include <driver_types.h>

#include <cstdint>
#include <variant>

namespace smelt::cufft {

/// The powers of exp(-2 pi i / order). Each is the product of a coarse and a fine one, so that the
/// table stays small.
struct Roots {
  static constexpr uint32_t fineCount = 4096;

  const void* fine = nullptr;
  const void* coarse = nullptr;
  uint32_t order = 0;
};

/// A packed array of complex numbers, seen as lines along one of its axes.
struct Lines {
  uint32_t outer = 1;
  uint32_t length = 1;
  uint32_t inner = 1;  ///< Also the distance between neighbours in a line.

  [[nodiscard]] uint64_t elements() const { return uint64_t{outer} * length * inner; }
};

/// A pass of Stockham's algorithm: joins each `radix` transforms of length `span` into one.
struct Butterflies {
  static constexpr uint32_t largestRadix = 61;

  Lines lines;
  uint32_t radix = 1;
  uint32_t span = 1;
  Roots roots;  ///< Of the order `lines.length`.
  bool isInverse = false;
};

/// Multiplies each line by Bluestein's chirp, exp(-pi i k^2 / n), and pads or cuts it.
struct Chirp {
  Lines lines;  ///< Of the result.
  uint32_t sourceLength = 0;
  Roots roots;  ///< Of the order 2n.
  bool isInverse = false;
};

/// Writes one line, and reads nothing: the chirp's conjugate, wrapped around, over the length.
struct ChirpFilter {
  Lines lines;
  Roots roots;
};

/// Multiplies each line by `factors`, or for an inverse by their conjugates.
struct Filter {
  Lines lines;
  const void* factors = nullptr;
  bool isInverse = false;
};

/// The axes of an array: the batch, then three.
inline constexpr int axes = 4;

struct Layout {
  int64_t strides[axes] = {};  ///< In elements.
  bool isReal = false;

  bool operator==(const Layout&) const = default;
};

struct Copy {
  uint32_t sizes[axes] = {};
  Layout from;
  Layout to;
  /// The source has half of the last axis, and the rest are the conjugates of its mirror image.
  bool mirrors = false;
};

using Step = std::variant<Butterflies, Chirp, ChirpFilter, Filter, Copy>;

template <class Real>
void launchStep(const Step& step, const void* from, void* to, cudaStream_t stream);

}  // namespace smelt::cufft
