// What a plan transforms, and where the caller keeps it.
#pragma once

#include <cufft.h>

#include <array>
#include <optional>
#include <vector>

#include "libs/cufft/steps.h"

namespace smelt::cufft {

using Sizes = std::array<uint32_t, axes>;

/// Of cuFFT's advanced layout.
struct Embedding {
  std::vector<int64_t> sizes;
  int64_t stride = 1;
  int64_t distance = 0;
};

struct Shape {
  /// Takes one to three lengths. Without embeddings, the data is packed. Throws libs::Failure.
  Shape(cufftType type, const std::vector<int64_t>& lengths, int64_t batch,
        std::optional<Embedding> input = {}, std::optional<Embedding> output = {});

  [[nodiscard]] bool isDouble() const {
    return type == CUFFT_Z2Z || type == CUFFT_D2Z || type == CUFFT_Z2D;
  }
  [[nodiscard]] bool readsReals() const { return type == CUFFT_R2C || type == CUFFT_D2Z; }
  [[nodiscard]] bool writesReals() const { return type == CUFFT_C2R || type == CUFFT_Z2D; }

  /// Of a real signal's spectrum, only the first half of the last axis is kept.
  [[nodiscard]] Sizes complexSizes() const;
  [[nodiscard]] Layout inputLayout(bool isInPlace) const;
  [[nodiscard]] Layout outputLayout(bool isInPlace) const;

  cufftType type;
  int rank;
  Sizes sizes = {1, 1, 1, 1};  ///< The batch, then the lengths, the last of them last.
  std::optional<Embedding> input;
  std::optional<Embedding> output;
};

Layout packedLayout(const Sizes& sizes);

/// Fails for an array that the kernels' 32-bit indices cannot span.
uint64_t checkedCount(uint64_t first, uint64_t second);

}  // namespace smelt::cufft
