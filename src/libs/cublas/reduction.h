// Operations that make one number of a vector.
#pragma once

#include <driver_types.h>

#include "libs/cublas/matrix.h"

namespace smelt::libs::blas {

struct Reduction {
  enum class Kind { Dot, SumOfMagnitudes, Norm, IndexOfLargest, IndexOfSmallest };

  Kind kind;
  int count;
  Matrix x, y;
  void* result;  ///< In device memory. An index counts from 1.
  cudaDataType resultType;
};

/// The order of the sums is fixed, so the result is the same in every run.
void reduce(const Reduction& reduction, cudaStream_t stream);

}  // namespace smelt::libs::blas
