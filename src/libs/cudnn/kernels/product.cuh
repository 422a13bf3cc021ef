// A contraction as its kernels get it.
#pragma once

#include "libs/cudnn/kernels/contraction.h"
#include "libs/cudnn/kernels/values.cuh"

namespace smelt::cudnn {

/// Where a row or a depth lies in the image. A row's and a depth's add up.
struct alignas(8) Place {
  int offset;
  unsigned position;
};

/// Splitting a depth into coordinates takes divisions. So each thread does one, now and then.
struct DepthTable {
  Place inImage[blockThreads];
  int inWeights[blockThreads];

  __device__ void fill(const Geometry& geometry, int first) {
    const auto at = geometry.depth.offsets(first + threadIdx.x);
    inImage[threadIdx.x] = {at[Geometry::Image], static_cast<unsigned>(at[Geometry::Position])};
    inWeights[threadIdx.x] = at[Geometry::Other];
    __syncthreads();
  }
};

/// Half and bfloat16 are both stored as `uint16_t`.
template <class Stored>
using ValueOf = std::conditional_t<std::is_same_v<Stored, double>, double, float>;

template <class Stored>
__device__ ValueOf<Stored> widen(Stored stored, cudaDataType type) {
  if constexpr (std::is_same_v<Stored, uint16_t>) {
    return type == CUDA_R_16F ? __half2float(__ushort_as_half(stored))
                              : __bfloat162float(__ushort_as_bfloat16(stored));
  }
  return stored;
}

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
  int splits = 0, depthPerSplit = 0;
  void* partials = nullptr;

  __host__ __device__ int channels() const {
    return geometry.groups.count * geometry.columns.count;
  }
  __host__ __device__ int outputs() const { return geometry.rows.count() * channels(); }

  /// A block's split is its blockIdx.y.
  __device__ int firstDepth() const { return blockIdx.y * depthPerSplit; }
  __device__ int endDepth() const {
    return firstDepth() + min(depthPerSplit, geometry.depth.count() - firstDepth());
  }

  /// The two add up to an offset in `partials`.
  __device__ int partialRow(int row) const {
    return blockIdx.y * outputs() + (outputByColumn ? row * channels() : row);
  }
  __device__ int partialChannel(int channel) const {
    return outputByColumn ? channel : channel * geometry.rows.count();
  }

  __device__ Place placeOf(const Offsets<3>& row, int group) const {
    return {geometry.imageOrigin + group * geometry.groups.imageStride + row[Geometry::Image],
            geometry.bounds.origin + row[Geometry::Position]};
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
