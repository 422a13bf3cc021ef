// Triangular systems, and the LU factorisation that leads to them.
#pragma once

#include <driver_types.h>

#include "libs/cublas/matrix.h"

namespace smelt::libs::blas {

/// Replaces `b` with the x for which a x = b. `a` is triangular: its `below` or `above` is 0.
struct TriangularSystem {
  int rows, columns;
  int batches = 1;
  Matrix a, b;
};

/// Halves a large system until most of the work is products.
void solve(const TriangularSystem& system, cudaStream_t stream);

/// The kernel for what remains, which takes one step for each row.
void substitute(const TriangularSystem& system, cudaStream_t stream);

/// L and U of each batch, in the place of the matrix.
struct LuFactors {
  int order, batches;
  Matrix matrix;
  /// For each batch, `order` rows, counted from 1, that the steps swapped with. Null for no swaps.
  int* pivots;
};

/// `zeros` gets, for each batch, the first step whose pivot is 0, counted from 1; or else 0.
void factor(const LuFactors& factors, int* zeros, cudaStream_t stream);

/// Makes the factorisation's swaps in the rows of `b`, or undoes them. `zeros`, unless it is null,
/// gets what `factor` gave it.
void swapRows(const LuFactors& factors, const Matrix& b, int columns, bool undoes, int* zeros,
              cudaStream_t stream);

}  // namespace smelt::libs::blas
