// A convolution, and its three passes.
#pragma once

#include <cudnn_cnn.h>

#include "libs/cudnn/tensor.h"

// NOLINTNEXTLINE(readability-identifier-naming): cudnn.h names it.
struct cudnnConvolutionStruct {
  int rank = 0;
  int pads[CUDNN_DIM_MAX] = {}, strides[CUDNN_DIM_MAX] = {}, dilations[CUDNN_DIM_MAX] = {};
  cudnnConvolutionMode_t mode = CUDNN_CONVOLUTION;
  cudnnDataType_t computeType = CUDNN_DATA_FLOAT;
  int groups = 1;
  cudnnMathType_t mathType = CUDNN_DEFAULT_MATH;
  cudnnReorderType_t reorder = CUDNN_DEFAULT_REORDER;
};

namespace smelt::cudnn {

/// Which tensor is written: y; or, from y's gradient, that of x or of the filter.
enum class Pass { Forward, Data, Filter };

struct Convolution {
  const cudnnConvolutionStruct& settings;
  Tensor x, filter, y;
  Blend blend{};

  /// Only the forward pass has these, and each is optional. `z` is blended in place of y.
  Tensor z{}, bias{};
  bool rectifies = false, propagatesNan = false;
};

/// x with the sizes of the output. Fails if the filter does not fit.
Layout convolvedSizes(const cudnnConvolutionStruct& settings, const Layout& x,
                      const Layout& filter);

/// Fails unless the tensors fit each other, in their sizes and in their types.
void checkSizes(const Convolution& convolution);
void checkTypes(const Convolution& convolution);

void run(const Convolution& convolution, Pass pass, cudaStream_t stream);

}  // namespace smelt::cudnn
