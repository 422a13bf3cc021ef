// A contraction as its kernels get it.
#pragma once

#include "libs/cudnn/kernels/contraction.h"
#include "libs/cudnn/kernels/values.cuh"

namespace smelt::cudnn {

/// What becomes of a finished sum. A *channel* counts the columns of all groups.
struct Epilogue {
  Elements output, addend{}, bias{};
  Blend blend{};
  int biasStride = 0;
  bool rectifies = false, propagatesNan = false;

  __device__ bool onlyScales() const { return !addend && !bias && !rectifies; }

  template <class Value>
  __device__ Value apply(Value sum, int offset, int channel) const {
    Value result = as<Value>(blend.alpha) * sum;
    if (addend) result += as<Value>(blend.beta) * addend.load<Value>(offset);
    if (bias) result += bias.load<Value>(channel * biasStride);
    return rectifies ? rectify(result, propagatesNan) : result;
  }
};

struct Product {
  Geometry geometry;
  Elements image, weights;
  Epilogue epilogue;

  /// Which way neighbouring threads go, so that they meet neighbouring elements.
  bool imageByDepth, weightsByDepth, outputByColumn;

  /// With several splits each sums a part of the depth, into a dense matrix of its own.
  int splits = 1, depthPerSplit = 0;
  void* partials = nullptr;

  __host__ __device__ int channels() const {
    return geometry.groups.count * geometry.columns.count;
  }
  __host__ __device__ int outputs() const { return geometry.rows.count() * channels(); }
  __device__ int denseRow(int row) const { return outputByColumn ? row * channels() : row; }
  __device__ int denseChannel(int channel) const {
    return outputByColumn ? channel : channel * geometry.rows.count();
  }
};

constexpr int tileRows = 128, tileDepth = 8;

struct TileKernel {
  void (*function)(Product);
  int columns;
};

/// Its grid has a block for each tile of each group, along x, and for each split, along y.
TileKernel tileKernelFor(cudaDataType type, int columns);

}  // namespace smelt::cudnn
