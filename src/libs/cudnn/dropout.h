// Dropout. A mask is a function of one random key, so the key is all that a reserve holds.
#pragma once

#include "libs/cudnn/tensor.h"

// NOLINTNEXTLINE(readability-identifier-naming): cudnn.h names it.
struct cudnnDropoutStruct {
  float rate = 0;
  uint64_t* state = nullptr;  ///< On the device.
  unsigned long long seed = 0;
};

namespace smelt::cudnn {

using Dropout = cudnnDropoutStruct;

/// Draws a new key into `*key`, on the device, and applies its mask.
void dropOut(const Dropout& dropout, uint64_t* key, const Tensor& x, const Tensor& y,
             cudaStream_t stream);

/// Applies the mask of a key that has been drawn.
void repeatDropout(const Dropout& dropout, const uint64_t* key, const Tensor& x, const Tensor& y,
                   cudaStream_t stream);

}  // namespace smelt::cudnn
