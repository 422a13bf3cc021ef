// The kernels of pooling and of the two normalisations.
#pragma once

#include <cudnn_ops.h>

#include "libs/cudnn/tensor.h"

namespace smelt::cudnn {

struct Pooling {
  cudnnPoolingMode_t mode = CUDNN_POOLING_MAX;
  cudnnNanPropagation_t nans = CUDNN_NOT_PROPAGATE_NAN;
  int rank = 0;
  int window[maxRank] = {}, pads[maxRank] = {}, strides[maxRank] = {};

  bool takesMaximum() const {
    return mode == CUDNN_POOLING_MAX || mode == CUDNN_POOLING_MAX_DETERMINISTIC;
  }
};

/// Over one to three spatial axes.
void pool(const Pooling& pooling, const Layer& layer, cudaStream_t stream);

/// y = x / (k + alpha / window * the sum of x² over `window` channels) ^ beta
struct LocalResponse {
  int window = 5;
  Scalar alpha = 1e-4, beta = 0.75, k = 2;
};

void normalizeResponse(const LocalResponse& response, const Layer& layer, cudaStream_t stream);

/// What batch normalisation knows of each channel. All have one layout, and the compute type.
struct Channels {
  Tensor scale, mean, inverseDeviation;
  Tensor bias;              ///< Forward only.
  Tensor sum, weightedSum;  ///< Backward only: of dy, and of dy * (x - mean).
};

/// Forward, it adds the optional `z` and may then rectify.
void normalizeBatch(const Channels& channels, const Layer& layer, const Tensor& z, bool rectifies,
                    cudaStream_t stream);

}  // namespace smelt::cudnn
