// Operations that compute each element of a tensor from the same element of others.
#pragma once

#include "libs/cudnn/tensor.h"

namespace smelt::cudnn {

/// Functions of `a` and `b`. An activation's gradient has its input as `a`, its output as `b`, and
/// the output's gradient as `c`.
enum class Function {
  Constant,  ///< 1
  Identity,
  Add,
  Multiply,
  Minimum,
  Maximum,
  Root,
  InverseRoot,  ///< Of a + coefficient.
  Complement,   ///< 1 - a
  Dropout,      ///< 0 at the rate `coefficient`, and otherwise `a`.
  Sigmoid,
  Relu,
  Tanh,
  ClippedRelu,
  Elu,
  Swish,
  SigmoidGradient,
  ReluGradient,
  TanhGradient,
  ClippedReluGradient,
  EluGradient,
  SwishGradient,
};

struct Formula {
  Function function = Function::Identity;
  Scalar coefficient = 0;
  bool propagatesNan = false;
  Scalar aScale = 1, bScale = 1;  ///< Applied before the function.
  const uint64_t* key = nullptr;  ///< On the device. It decides which elements Dropout drops.
};

/// The inputs repeat along axes where their size is 1, and may have any floating types.
void apply(const Formula& formula, const Blend& blend, const Tensor& output, cudaStream_t stream,
           const Tensor& a = {}, const Tensor& b = {}, const Tensor& c = {});

/// An absent `from` counts as zeros, and an absent `to` is not written.
inline void copy(const Tensor& from, const Tensor& to, cudaStream_t stream,
                 const Blend& blend = {}) {
  if (to) apply({}, blend, to, stream, from);
}

/// Makes `*state`, on the device, the start of a sequence of keys.
void seedKeys(uint64_t* state, uint64_t seed, cudaStream_t stream);

/// Draws on the device, so that each launch of a graph gets another key.
void drawKey(uint64_t* state, uint64_t* key, cudaStream_t stream);

}  // namespace smelt::cudnn
