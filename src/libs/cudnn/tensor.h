// Tensors, as the host side of cuDNN sees them.
#pragma once

#include <cudnn_graph.h>

#include <cstdint>
#include <initializer_list>

namespace smelt::cudnn {

constexpr int maxRank = CUDNN_DIM_MAX;

/// 0 for a value that is no type.
int bytesOf(cudnnDataType_t type);

/// Half and bfloat16 are only stored: arithmetic on them is in float.
inline cudnnDataType_t computeTypeOf(cudnnDataType_t type) {
  return type == CUDNN_DATA_DOUBLE ? CUDNN_DATA_DOUBLE : CUDNN_DATA_FLOAT;
}

/// What a descriptor says. Axes are in the order N, C, and then the spatial ones.
struct Layout {
  cudnnDataType_t type = CUDNN_DATA_FLOAT;
  int rank = 0;
  int sizes[maxRank] = {};
  int strides[maxRank] = {};

  /// Without gaps. Fails if a stride is too large.
  static Layout packed(cudnnDataType_t type, int rank, const int* sizes,
                       cudnnTensorFormat_t format = CUDNN_TENSOR_NCHW);
  static Layout packed(cudnnDataType_t type, std::initializer_list<int> sizes) {
    return packed(type, static_cast<int>(sizes.size()), sizes.begin());
  }

  int64_t count() const;
  /// From the first element to the last, with the gaps.
  int64_t span() const;
  size_t bytes() const { return span() * bytesOf(type); }
  bool isDouble() const { return type == CUDNN_DATA_DOUBLE; }
  bool hasSizesOf(const Layout& other) const;
  bool hasStridesOf(const Layout& other) const;
  /// Whether each size is 1 or that of `other`.
  bool broadcastsTo(const Layout& other) const;
  /// 0 along an axis of size 1, so that the tensor repeats there.
  int broadcastStride(int axis) const { return sizes[axis] > 1 ? strides[axis] : 0; }
};

/// The weight of each element of `whole` in the means that `means` holds.
inline double shareOfEach(const Layout& whole, const Layout& means) {
  return static_cast<double>(means.count()) / static_cast<double>(whole.count());
}

/// Without `data` it is absent. Whether it may be written is for its role to say.
struct Tensor : Layout {
  void* data = nullptr;

  Tensor() = default;
  Tensor(const Layout& layout, const void* data) : Layout(layout), data(const_cast<void*>(data)) {}

  explicit operator bool() const { return data != nullptr; }
  /// The same layout, `elements` further on.
  Tensor shifted(int64_t elements) const;
  Tensor slice(int axis, int first, int size) const;
  /// The entry `index` of the first axis, without that axis.
  Tensor operator[](int index) const;
  /// With the first two axes, which must have no gap between them, as one.
  Tensor joined() const;
  /// With the first two axes exchanged.
  Tensor transposed() const;
};

/// A number in both precisions, so that a kernel in float needs no doubles.
struct Scalar {
  double wide;
  float single;

  Scalar(double value = 0) : wide(value), single(static_cast<float>(value)) {}
};

/// output = alpha * result + beta * output. With beta 0 the output is not read.
struct Blend {
  Scalar alpha = 1;
  Scalar beta = 0;
};

/// A layer's tensors. If `dx` is given it is the output, and the others are inputs.
struct Layer {
  Tensor x{}, y{}, dy{}, dx{};
  Blend blend{};
};

}  // namespace smelt::cudnn
