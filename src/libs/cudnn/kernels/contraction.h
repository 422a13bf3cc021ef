// The one product behind every convolution and recurrent layer. For each group,
//
//   output(row, column) = Σ image(row, depth) * weights(column, depth)
//
// where a row and a depth are each several axes, so that no matrix is ever built. Along a spatial
// axis both move through the image, and what lies outside it is 0.
#pragma once

#include "libs/cudnn/kernels/index_space.h"

namespace smelt::cudnn {

/// Tests up to three coordinates against their bounds at once. Each has a field of one word, the
/// *position*, whose top bit is set if the coordinate is not negative. Less the extent, that bit is
/// clear if the coordinate is within it.
struct Bounds {
  unsigned origin = 0, extents = 0, topBits = 0;

  __host__ __device__ bool hold(unsigned position) const {
    return ((position ^ (position - extents)) & topBits) == topBits;
  }
};

struct Geometry {
  /// A row's `Other` is its offset in the output, and a depth's is that in the weights.
  enum Operand { Image, Other, Position };
  using Space = IndexSpace<3, 4>;

  Space rows{Other}, depth{Image};
  Bounds bounds;
  int imageOrigin = 0;

  struct {
    int count = 1, weightsStride = 0, outputStride = 0;
  } columns;
  struct {
    int count = 1, imageStride = 0, weightsStride = 0, outputStride = 0;
  } groups;

  /// The share of the rows, or of the depth, in a spatial axis.
  struct Walk {
    int count;
    int step;  ///< In the image's coordinate.
    int otherStride;
  };

  /// The image's coordinate is `origin` plus the steps of both walks.
  void addSpatialAxis(const Layout& image, int axis, int origin, Walk inRows, Walk inDepth);
};

/// output = alpha * product + beta * addend + bias, rectified if that is asked. The image and the
/// weights have one type, and the others may have any with the same compute type.
struct Contraction {
  Geometry geometry{};
  Tensor image, weights, output;
  Blend blend;
  Tensor addend{};  ///< Laid out as the output. If it is absent, the output itself.
  Tensor bias{};    ///< Optional. Its second axis has each group's columns.
  bool rectifies = false, propagatesNan = false;
};

void contract(const Contraction& contraction, cudaStream_t stream);

/// output = a bᵀ + beta * output, for tensors of rank 2.
void multiply(const Tensor& a, const Tensor& b, double beta, const Tensor& output,
              cudaStream_t stream);

}  // namespace smelt::cudnn
