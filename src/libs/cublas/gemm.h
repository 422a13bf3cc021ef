// The matrix product behind every routine that has one.
#pragma once

#include <driver_types.h>

#include "libs/cublas/matrix.h"

namespace smelt::libs::blas {

enum class Activation { None, Relu, Gelu, GeluGradient };

/// d = activation(alpha a b + beta c + bias), for the elements that `d` stores.
///
/// With alpha 0, `a` and `b` are not read, and with beta 0, `c` is not. `c` may be `d`.
struct Gemm {
  int rows, columns, depth;
  int batches = 1;
  Matrix a, b;  ///< These may have any structure.
  Scalar alpha, beta;
  Matrix c, d;

  // These are for real types, and GELU for those that are computed in float.
  Activation activation = Activation::None;
  Matrix bias;
  Matrix auxiliary;  ///< GELU's argument: Gelu writes it if asked, and GeluGradient reads it.

  __host__ __device__ bool hasEpilogue() const {
    return activation != Activation::None || bias.data != nullptr;
  }
};

void gemm(Gemm product, cudaStream_t stream);

}  // namespace smelt::libs::blas
