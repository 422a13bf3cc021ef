// How kernels read and write. Each has two instances, whose `Value` is float or double; the first
// learns at run time whether a tensor holds float, half or bfloat16.
#pragma once

#include "libs/common/elements.cuh"
#include "libs/common/launch.cuh"
#include "libs/cudnn/tensor.h"

namespace smelt::cudnn {

using libs::blockThreads;
using libs::divideUp;
using libs::globalThread;
using libs::launch;
using libs::launchEach;

template <class Value>
__device__ Value as(const Scalar& scalar) {
  if constexpr (std::is_same_v<Value, double>) return scalar.wide;
  return scalar.single;
}

/// A tensor without its layout.
struct Elements {
  void* data = nullptr;
  cudaDataType type = CUDA_R_32F;

  Elements() = default;
  Elements(const Tensor& tensor) : data(tensor.data) {
    if (tensor.type == CUDNN_DATA_DOUBLE) type = CUDA_R_64F;
    if (tensor.type == CUDNN_DATA_HALF) type = CUDA_R_16F;
    if (tensor.type == CUDNN_DATA_BFLOAT16) type = CUDA_R_16BF;
  }

  __host__ __device__ explicit operator bool() const { return data != nullptr; }

  template <class Value>
  __device__ Value load(int offset) const {
    return libs::loadAs<Value>(data, type, offset);
  }
  /// 0 if the tensor is absent.
  template <class Value>
  __device__ Value loadOptional(int offset) const {
    return data != nullptr ? load<Value>(offset) : 0;
  }
  template <class Value>
  __device__ void store(int offset, Value value) const {
    libs::storeAs(data, type, offset, value);
  }
  template <class Value>
  __device__ void blend(int offset, Value value, const Blend& blend) const {
    const Value beta = as<Value>(blend.beta);
    value *= as<Value>(blend.alpha);
    store(offset, beta != 0 ? value + beta * load<Value>(offset) : value);
  }
};

template <class Value>
__device__ Value sigmoid(Value x) {
  return 1 / (1 + exp(-x));
}

/// Whether `challenger` replaces `holder` as the greatest so far.
template <class Value>
__device__ bool exceeds(Value challenger, Value holder, bool propagatesNan) {
  return challenger > holder || isnan(propagatesNan ? challenger : holder);
}

template <class Value>
__device__ Value rectify(Value x, bool propagatesNan) {
  return exceeds<Value>(x, 0, propagatesNan) ? x : 0;
}

}  // namespace smelt::cudnn
