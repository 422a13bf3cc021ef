// The steps that make up a transform, and the tables that they read.
#pragma once

#include <map>

#include "libs/common/device_array.h"
#include "libs/cufft/shape.h"

namespace smelt::cufft {

/// For one precision. Everything is made on first use.
class Tables {
 public:
  explicit Tables(bool isDouble) : isDouble_(isDouble) {}

  [[nodiscard]] bool isDouble() const { return isDouble_; }
  [[nodiscard]] size_t elementBytes() const { return isDouble_ ? 16 : 8; }
  Roots roots(uint32_t order);
  /// The spectrum of the ChirpFilter for a transform of `length`, padded to `padded`.
  const void* chirpSpectrum(uint32_t length, uint32_t padded);

 private:
  bool isDouble_;
  std::map<uint32_t, libs::DeviceArray<std::byte>> roots_;
  std::map<uint32_t, libs::DeviceArray<std::byte>> spectra_;
};

class Schedule {
 public:
  explicit Schedule(Tables& tables) : tables_(tables) {}

  void add(const Step& step, uint64_t elementsWritten);
  /// Transforms each line.
  void addTransform(const Lines& lines, bool isInverse);
  /// All that takes the caller's input to the caller's output.
  void addWhole(const Shape& shape, bool isInverse, bool isInPlace);

  void run(const void* input, void* output, cudaStream_t stream) const;

 private:
  void addBluestein(const Lines& lines, bool isInverse);
  void addAxes(const Sizes& sizes, int first, int end, bool isInverse);
  void addCopy(const Sizes& sizes, const Layout& from, const Layout& to, bool mirrors = false);

  Tables& tables_;
  std::vector<Step> steps_;
  uint64_t mostElements_ = 0;
};

}  // namespace smelt::cufft
