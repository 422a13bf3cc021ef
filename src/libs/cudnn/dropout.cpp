#include "libs/cudnn/dropout.h"

#include "libs/cudnn/entry.h"
#include "libs/cudnn/kernels/pointwise.h"

namespace smelt::cudnn {

void dropOut(const Dropout& dropout, uint64_t* key, const Tensor& x, const Tensor& y,
             cudaStream_t stream) {
  require(dropout.state != nullptr);
  drawKey(dropout.state, key, stream);
  repeatDropout(dropout, key, x, y, stream);
}

void repeatDropout(const Dropout& dropout, const uint64_t* key, const Tensor& x, const Tensor& y,
                   cudaStream_t stream) {
  require(dropout.rate >= 0 && dropout.rate <= 1);
  const Blend scaling{dropout.rate < 1 ? 1 / (1.0 - dropout.rate) : 0};
  apply({.function = Function::Dropout, .coefficient = dropout.rate, .key = key}, scaling, y,
        stream, x);
}

}  // namespace smelt::cudnn

using namespace smelt::cudnn;

namespace {

uint64_t* keyIn(void* memory, size_t bytes) {
  require(memory != nullptr && bytes >= sizeof(uint64_t));
  require(reinterpret_cast<uintptr_t>(memory) % alignof(uint64_t) == 0);
  return static_cast<uint64_t*>(memory);
}

}  // namespace

SMELT_CUDNN_DESCRIPTOR(Dropout)

cudnnStatus_t cudnnDropoutGetStatesSize(cudnnHandle_t handle, size_t* bytes) {
  return answer(__func__, [&] {
    require(handle != nullptr);
    given(bytes) = sizeof(uint64_t);
  });
}

cudnnStatus_t cudnnDropoutGetReserveSpaceSize(cudnnTensorDescriptor_t xDesc, size_t* bytes) {
  return answer(__func__, [&] {
    require(xDesc != nullptr);
    given(bytes) = sizeof(uint64_t);
  });
}

cudnnStatus_t cudnnSetDropoutDescriptor(cudnnDropoutDescriptor_t dropout, cudnnHandle_t handle,
                                        float rate, void* states, size_t statesBytes,
                                        unsigned long long seed) {
  return answer(__func__, [&] {
    // Without states, a descriptor keeps those that it has and changes only its rate.
    if (states != nullptr) {
      given(dropout) = {rate, keyIn(states, statesBytes), seed};
      seedKeys(dropout->state, seed, streamOf(handle));
    }
    given(dropout).rate = rate;
  });
}

cudnnStatus_t cudnnRestoreDropoutDescriptor(cudnnDropoutDescriptor_t dropout, cudnnHandle_t handle,
                                            float rate, void* states, size_t statesBytes,
                                            unsigned long long seed) {
  return answer(__func__, [&] { given(dropout) = {rate, keyIn(states, statesBytes), seed}; });
}

cudnnStatus_t cudnnGetDropoutDescriptor(cudnnDropoutDescriptor_t dropout, cudnnHandle_t handle,
                                        float* rate, void** states, unsigned long long* seed) {
  return answer(__func__, [&] {
    put(rate, given(dropout).rate);
    put(states, dropout->state);
    put(seed, dropout->seed);
  });
}

cudnnStatus_t cudnnDropoutForward(cudnnHandle_t handle, cudnnDropoutDescriptor_t dropout,
                                  cudnnTensorDescriptor_t xDesc, const void* x,
                                  cudnnTensorDescriptor_t yDesc, void* y, void* reserve,
                                  size_t reserveBytes) {
  return answer(__func__, [&] {
    const Tensor input = tensorOf(xDesc, x), output = tensorOf(yDesc, y);
    require(areAlike(input, output));
    dropOut(given(dropout), keyIn(reserve, reserveBytes), input, output, streamOf(handle));
  });
}

cudnnStatus_t cudnnDropoutBackward(cudnnHandle_t handle, cudnnDropoutDescriptor_t dropout,
                                   cudnnTensorDescriptor_t dyDesc, const void* dy,
                                   cudnnTensorDescriptor_t dxDesc, void* dx, void* reserve,
                                   size_t reserveBytes) {
  return answer(__func__, [&] {
    const Tensor input = tensorOf(dyDesc, dy), output = tensorOf(dxDesc, dx);
    require(areAlike(input, output));
    repeatDropout(given(dropout), keyIn(reserve, reserveBytes), input, output, streamOf(handle));
  });
}
