#include "libs/cudnn/tensor.h"

#include <cstdlib>
#include <utility>

#include "libs/common/status.h"

namespace smelt::cudnn {

int bytesOf(cudnnDataType_t type) {
  switch (type) {
    case CUDNN_DATA_INT8:
    case CUDNN_DATA_UINT8:
    case CUDNN_DATA_INT8x4:
    case CUDNN_DATA_UINT8x4:
    case CUDNN_DATA_INT8x32:
    case CUDNN_DATA_BOOLEAN:
    case CUDNN_DATA_FP8_E4M3:
    case CUDNN_DATA_FP8_E5M2:
      return 1;
    case CUDNN_DATA_HALF:
    case CUDNN_DATA_BFLOAT16:
      return 2;
    case CUDNN_DATA_FLOAT:
    case CUDNN_DATA_INT32:
    case CUDNN_DATA_FAST_FLOAT_FOR_FP8:
      return 4;
    case CUDNN_DATA_DOUBLE:
    case CUDNN_DATA_INT64:
      return 8;
  }
  return 0;
}

Layout Layout::packed(cudnnDataType_t type, int rank, const int* sizes,
                      cudnnTensorFormat_t format) {
  Layout layout{type, rank};
  int64_t stride = 1;
  const auto place = [&](int axis) {
    libs::require(stride <= INT32_MAX);
    layout.sizes[axis] = sizes[axis];
    layout.strides[axis] = static_cast<int>(stride);
    stride *= sizes[axis];
  };
  const bool channelsLast = format == CUDNN_TENSOR_NHWC;
  if (channelsLast) place(1);
  for (int axis = rank - 1; axis >= 0; axis--) {
    if (axis != 1 || !channelsLast) place(axis);
  }
  return layout;
}

int64_t Layout::count() const {
  int64_t count = 1;
  for (int axis = 0; axis < rank; axis++) {
    if (__builtin_mul_overflow(count, sizes[axis], &count)) return INT64_MAX;
  }
  return count;
}

int64_t Layout::span() const {
  int64_t span = 1;
  for (int axis = 0; axis < rank; axis++) span += (sizes[axis] - 1) * std::llabs(strides[axis]);
  return span;
}

bool Layout::hasSizesOf(const Layout& other) const {
  return broadcastsTo(other) && other.broadcastsTo(*this);
}

bool Layout::hasStridesOf(const Layout& other) const {
  for (int axis = 0; axis < rank; axis++) {
    if (broadcastStride(axis) != other.broadcastStride(axis)) return false;
  }
  return true;
}

bool Layout::broadcastsTo(const Layout& other) const {
  for (int axis = 0; axis < rank; axis++) {
    if (sizes[axis] != 1 && sizes[axis] != other.sizes[axis]) return false;
  }
  return rank == other.rank;
}

Tensor Tensor::shifted(int64_t elements) const {
  return {*this, data == nullptr ? nullptr : static_cast<char*>(data) + elements * bytesOf(type)};
}

Tensor Tensor::slice(int axis, int first, int size) const {
  Tensor part = shifted(static_cast<int64_t>(first) * strides[axis]);
  part.sizes[axis] = size;
  return part;
}

Tensor Tensor::operator[](int index) const {
  Tensor entry = slice(0, index, 1);
  entry.rank = rank - 1;
  for (int axis = 1; axis <= maxRank; axis++) {
    entry.sizes[axis - 1] = axis < rank ? sizes[axis] : 0;
    entry.strides[axis - 1] = axis < rank ? strides[axis] : 0;
  }
  return entry;
}

Tensor Tensor::joined() const {
  Tensor whole = (*this)[0];
  whole.sizes[0] *= sizes[0];
  return whole;
}

Tensor Tensor::transposed() const {
  Tensor other = *this;
  std::swap(other.sizes[0], other.sizes[1]);
  std::swap(other.strides[0], other.strides[1]);
  return other;
}

}  // namespace smelt::cudnn
