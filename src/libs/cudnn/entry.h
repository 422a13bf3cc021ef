// What cuDNN's entry points share: how they fail, and how they read their arguments.
#pragma once

#include <cudnn.h>

#include "libs/common/status.h"
#include "libs/cudnn/tensor.h"

// NOLINTBEGIN(readability-identifier-naming): cudnn.h names these.
struct cudnnContext {
  cudaStream_t stream = nullptr;
};

struct cudnnTensorStruct {
  smelt::cudnn::Layout layout;
};

struct cudnnFilterStruct {
  smelt::cudnn::Layout layout;
  cudnnTensorFormat_t format = CUDNN_TENSOR_NCHW;
};

struct cudnnActivationStruct {
  cudnnActivationMode_t mode = CUDNN_ACTIVATION_SIGMOID;
  cudnnNanPropagation_t nans = CUDNN_NOT_PROPAGATE_NAN;
  double coefficient = 0, swishBeta = 1;
};
// NOLINTEND(readability-identifier-naming)

namespace smelt::cudnn {

using libs::require;
using libs::unsupported;

/// Thrown where NVIDIA's library has a more specific status than NOT_SUPPORTED.
struct Refusal {
  cudnnStatus_t status;
  const char* what;
};

cudnnStatus_t answer(const char* function, void (*run)(const void*), const void* body);

/// Runs the body of the entry point `function`, and turns what it throws into a status.
template <class Body>
cudnnStatus_t answer(const char* function, const Body& body) {
  return answer(function, [](const void* erased) { (*static_cast<const Body*>(erased))(); }, &body);
}

/// What a pointer that must not be null points to.
template <class Object>
Object& given(Object* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

/// For a getter's results, which a caller need not want.
template <class Result, class Value>
void put(Result* result, const Value& value) {
  if (result != nullptr) *result = value;
}

/// The first `capacity` of `count` values.
void putSome(int* results, int capacity, const int* values, int count);

/// A result past the `count` values gets 1, as an axis that a tensor lacks does.
void putEach(std::initializer_list<int*> results, const int* values, int count);

template <class Enum>
Enum upTo(Enum last, Enum value) {
  require(static_cast<unsigned>(value) <= static_cast<unsigned>(last));
  return value;
}

inline cudnnDataType_t validType(cudnnDataType_t type) {
  require(bytesOf(type) != 0);
  return type;
}

inline cudaStream_t streamOf(cudnnHandle_t handle) { return given(handle).stream; }

/// Fails unless the kernels can compute with such a tensor.
Layout supported(const Layout& layout);

/// Of a descriptor that has been set.
template <class Descriptor>
const Layout& layoutOf(const Descriptor* descriptor) {
  require(given(descriptor).layout.rank != 0);
  return descriptor->layout;
}

template <class Descriptor>
Tensor tensorOf(const Descriptor* descriptor, const void* data) {
  require(data != nullptr);
  return {supported(layoutOf(descriptor)), data};
}

inline bool areAlike(const Layout& a, const Layout& b) {
  return a.type == b.type && a.hasSizesOf(b);
}

/// An alpha or a beta, which is a double if the tensor is, and otherwise a float.
double scalarOf(const void* scalar, const Layout& tensor);

inline Blend blendOf(const void* alpha, const void* beta, const Layout& tensor) {
  return {scalarOf(alpha, tensor), scalarOf(beta, tensor)};
}

/// For a layer whose output is like its input.
Layer forwardLayer(const void* alpha, cudnnTensorDescriptor_t xDesc, const void* x,
                   const void* beta, cudnnTensorDescriptor_t yDesc, void* y);

/// One element, in the host's memory.
double valueOf(const void* element, cudnnDataType_t type);

}  // namespace smelt::cudnn

#define SMELT_CUDNN_DESCRIPTOR(Kind)                                                   \
  cudnnStatus_t cudnnCreate##Kind##Descriptor(cudnn##Kind##Descriptor_t* descriptor) { \
    return answer(__func__, [&] {                                                      \
      auto& created = given(descriptor);                                               \
      created = new cudnn##Kind##Struct;                                               \
    });                                                                                \
  }                                                                                    \
  cudnnStatus_t cudnnDestroy##Kind##Descriptor(cudnn##Kind##Descriptor_t descriptor) { \
    return answer(__func__, [&] { delete descriptor; });                               \
  }
