// Operations in which each element stands alone.
#pragma once

#include <driver_types.h>

#include "libs/cublas/matrix.h"

namespace smelt::libs::blas {

/// Only the elements that `out` stores take part. `x` may have any structure.
struct Elementwise {
  enum class Kind {
    Copy,        ///< out = x
    Scale,       ///< out = alpha x
    Add,         ///< out = alpha x + beta y; a term whose factor is 0 is not read
    Multiply,    ///< out = x y
    AddProduct,  ///< out += alpha x y
    Swap,        ///< x, out = out, x
    Rotate,      ///< x, out = alpha x + beta out, alpha out - conj(beta) x
  };

  Kind kind;
  int rows;
  int columns = 1;
  int batches = 1;
  Matrix out, x, y;
  Scalar alpha, beta;
};

void apply(const Elementwise& operation, cudaStream_t stream);

inline void copy(const Matrix& to, const Matrix& from, int rows, int columns, int batches,
                 cudaStream_t stream) {
  apply({Elementwise::Kind::Copy, rows, columns, batches, to, from, {}, {}, {}}, stream);
}

/// The rotation (c, s) that turns (a, b) into (r, 0). `a` becomes r, and `b` a code for c and s.
struct Givens {
  void *a, *b, *c, *s;
  cudaDataType type;
};

void findRotationOnHost(const Givens& givens);
void findRotationOnDevice(const Givens& givens, cudaStream_t stream);

}  // namespace smelt::libs::blas
