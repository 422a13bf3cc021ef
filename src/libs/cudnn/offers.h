// cuDNN's arguments, as they are offered to Metal Performance Shaders.
#pragma once

#include "libs/cudnn/tensor.h"
#include "libs/mps/operations.h"

namespace smelt::cudnn {

/// A tensor that the description cannot hold gets the type `Other`, which is always declined.
inline mps::Tensor offered(const Tensor& tensor) {
  mps::Tensor offer{tensor.data};
  if (!tensor || tensor.rank > mps::maxRank) return offer;
  offer.rank = tensor.rank;
  for (int axis = 0; axis < tensor.rank; axis++) {
    offer.sizes[axis] = tensor.sizes[axis];
    offer.strides[axis] = tensor.strides[axis];
  }
  if (tensor.type == CUDNN_DATA_FLOAT) offer.type = mps::Type::Float;
  if (tensor.type == CUDNN_DATA_HALF) offer.type = mps::Type::Half;
  if (tensor.type == CUDNN_DATA_BFLOAT16) offer.type = mps::Type::BFloat16;
  return offer;
}

inline mps::Blend offered(const Blend& blend) { return {blend.alpha.single, blend.beta.single}; }

inline mps::Layer offered(const Layer& l) {
  return {offered(l.x), offered(l.y), offered(l.dy), offered(l.dx), offered(l.blend)};
}

}  // namespace smelt::cudnn
