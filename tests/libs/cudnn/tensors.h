// What the cuDNN tests share: descriptors that free themselves, and random tensors.
#pragma once

#include <cudnn.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "../sweep.h"

using sweep::Array;
using sweep::Case;
using Sizes = std::vector<int>;

inline void must(cudnnStatus_t status) {
  if (status == CUDNN_STATUS_SUCCESS) return;
  std::fprintf(stderr, "cuDNN: %s\n", cudnnGetErrorString(status));
  std::exit(1);
}

template <class Object, cudnnStatus_t (*Create)(Object**), cudnnStatus_t (*Destroy)(Object*)>
class Owned {
 public:
  Owned() {
    Object* object = nullptr;
    must(Create(&object));
    object_.reset(object, Destroy);
  }
  operator Object*() const { return object_.get(); }

 private:
  std::shared_ptr<Object> object_;
};

#define DESCRIPTOR(Kind)   \
  using Kind##Descriptor = \
      Owned<cudnn##Kind##Struct, cudnnCreate##Kind##Descriptor, cudnnDestroy##Kind##Descriptor>
DESCRIPTOR(Tensor);
DESCRIPTOR(Filter);
DESCRIPTOR(Convolution);
DESCRIPTOR(Activation);
DESCRIPTOR(Pooling);
DESCRIPTOR(LRN);
DESCRIPTOR(Dropout);
DESCRIPTOR(OpTensor);
DESCRIPTOR(ReduceTensor);
DESCRIPTOR(RNN);
DESCRIPTOR(RNNData);
#undef DESCRIPTOR

inline cudnnHandle_t dnn() {
  static cudnnHandle_t handle = nullptr;
  if (handle == nullptr) must(cudnnCreate(&handle));
  return handle;
}

struct Type {
  cudnnDataType_t id;
  cudaDataType element;
  double tolerance;
};
constexpr Type floatType = {CUDNN_DATA_FLOAT, CUDA_R_32F, 5e-5};
constexpr Type doubleType = {CUDNN_DATA_DOUBLE, CUDA_R_64F, 1e-11};
constexpr Type halfType = {CUDNN_DATA_HALF, CUDA_R_16F, 3e-3};
constexpr Type bfloatType = {CUDNN_DATA_BFLOAT16, CUDA_R_16BF, 2e-2};

inline Type computeType(Type type) { return type.id == CUDNN_DATA_DOUBLE ? type : floatType; }

/// A family's first cases are float and half, since CI runs only those.
inline Type chooseType(Case& c, bool withBfloat = true) {
  const Type types[] = {floatType,
                        halfType,
                        floatType,
                        doubleType,
                        floatType,
                        halfType,
                        withBfloat ? bfloatType : floatType};
  const Type type = types[c.number % 7];
  c.note("type", type.id);
  return type;
}

/// An alpha or a beta.
struct Scalar {
  double wide;
  float single;
  bool isWide;

  Scalar(Type type, double value)
      : wide(value), single(static_cast<float>(value)), isWide(type.id == CUDNN_DATA_DOUBLE) {}
  operator const void*() const { return isWide ? static_cast<const void*>(&wide) : &single; }
};

inline Scalar chooseAlpha(Case& c, Type type) { return {type, c.choose("alpha", {1., .5, -2.})}; }
inline Scalar chooseBeta(Case& c, Type type) { return {type, c.choose("beta", {0., 0., 1., -.5})}; }

enum Layout { ChannelsFirst, ChannelsLast, Gapped };

inline Layout chooseLayout(Case& c, Layout last = Gapped) {
  return static_cast<Layout>(c.choose("layout", ChannelsFirst, last));
}

inline Sizes chooseSizes(Case& c, int rank, int mostChannels = 12) {
  Sizes sizes;
  for (int axis = 0; axis < rank; axis++) {
    sizes.push_back(c.choose("size", 1, axis == 1 ? mostChannels : rank > 4 || axis == 0 ? 5 : 13));
  }
  return sizes;
}

inline size_t product(const Sizes& sizes) {
  size_t count = 1;
  for (const int size : sizes) count *= size;
  return count;
}

struct Tensor {
  Type type;
  Sizes sizes;
  size_t span = 1;
  TensorDescriptor desc;
  Array data;

  Tensor(Case& c, Type type, const Sizes& sizes, Layout layout = ChannelsFirst, double low = -1,
         double high = 1)
      : type(type), sizes(sizes) {
    const int rank = static_cast<int>(sizes.size());
    Sizes fastestFirst, strides(rank);
    for (int axis = rank - 1; axis >= 0; axis--) fastestFirst.push_back(axis);
    if (layout == ChannelsLast) {
      std::rotate(fastestFirst.begin(), fastestFirst.end() - 2, fastestFirst.end() - 1);
    }
    for (const int axis : fastestFirst) {
      strides[axis] = static_cast<int>(span);
      span = span * sizes[axis] + (layout == Gapped ? 2 : 0);
    }
    must(cudnnSetTensorNdDescriptor(desc, type.id, rank, sizes.data(), strides.data()));
    data = c.randomArray(type.element, span, low, high);
  }
};

/// With a beta of 0 it holds NaNs, which must not be read, and must stay in its gaps.
inline Tensor output(Case& c, Type type, const Sizes& sizes, Layout layout, double beta = 0) {
  Tensor tensor(c, type, sizes, layout);
  if (beta == 0) tensor.data = c.nanArray(type.element, tensor.span);
  return tensor;
}

struct Filter {
  FilterDescriptor desc;
  Array data;

  Filter(Case& c, Type type, const Sizes& sizes, Layout layout)
      : data(c.randomArray(type.element, product(sizes))) {
    const auto format = layout == ChannelsLast ? CUDNN_TENSOR_NHWC : CUDNN_TENSOR_NCHW;
    must(cudnnSetFilterNdDescriptor(desc, type.id, format, static_cast<int>(sizes.size()),
                                    sizes.data()));
  }
};

inline void report(Case& c, cudnnStatus_t status, std::initializer_list<Tensor> results) {
  c.exact(status);
  if (status != CUDNN_STATUS_SUCCESS) return;
  for (const Tensor& result : results) c.close(result.data, result.type.tolerance);
}
