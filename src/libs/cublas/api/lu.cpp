// The batched LU factorisation, and the solutions and inverses that come of it.
#include <algorithm>

#include "libs/common/scratch.h"
#include "libs/cublas/api/call.h"
#include "libs/cublas/elementwise.h"
#include "libs/cublas/triangular.h"

using namespace smelt::libs;
using namespace smelt::libs::blas;

namespace {

LuFactors factorsOf(const Call& call, int n, const void* a, int lda, const int* pivots,
                    int batches) {
  require(batches >= 0 && (a != nullptr || n == 0 || batches == 0));
  return {n, batches, listed(call.matrix(a, n, n, lda)), const_cast<int*>(pivots)};
}

/// Replaces `b` with the x for which op(A) x = b, where A = Pᵀ L U.
void solveFactored(const Call& call, const LuFactors& factors, cublasOperation_t trans,
                   const Matrix& b, int columns, int* zeros) {
  const auto solveWith = [&](cublasFillMode_t fill, cublasDiagType_t diagonal) {
    const Matrix a = triangular(triangle(factors.matrix, fill), trans, diagonal);
    solve({factors.order, columns, factors.batches, a, b}, call.stream);
  };
  if (trans == CUBLAS_OP_N) {
    swapRows(factors, b, columns, false, zeros, call.stream);
    solveWith(CUBLAS_FILL_MODE_LOWER, CUBLAS_DIAG_UNIT);
    solveWith(CUBLAS_FILL_MODE_UPPER, CUBLAS_DIAG_NON_UNIT);
  } else {
    solveWith(CUBLAS_FILL_MODE_UPPER, CUBLAS_DIAG_NON_UNIT);
    solveWith(CUBLAS_FILL_MODE_LOWER, CUBLAS_DIAG_UNIT);
    swapRows(factors, b, columns, true, zeros, call.stream);
  }
}

void invert(const Call& call, const LuFactors& factors, const Matrix& inverse, int* zeros) {
  copy(inverse, identity(), factors.order, factors.order, factors.batches, call.stream);
  solveFactored(call, factors, CUBLAS_OP_N, inverse, factors.order, zeros);
}

void getrf(const Call& call, int n, const void* a, int lda, int* pivots, int* info, int batches) {
  if (n == 0 || batches == 0) return;
  factor(factorsOf(call, n, a, lda, pivots, batches), info, call.stream);
}

/// `info` is the host's, and names the first bad argument.
void getrs(const Call& call, cublasOperation_t trans, int n, int columns, const void* a, int lda,
           const int* pivots, const void* b, int ldb, int* info, int batches) {
  require(info != nullptr);
  const int least = std::max(n, 1);
  *info = trans > CUBLAS_OP_C ? -1
          : n < 0             ? -2
          : columns < 0       ? -3
          : lda < least       ? -5
          : ldb < least       ? -8
                              : 0;
  require(*info == 0);
  const LuFactors factors = factorsOf(call, n, a, lda, pivots, batches);
  if (n == 0 || columns == 0 || batches == 0) return;
  solveFactored(call, factors, trans, listed(call.matrix(b, n, columns, ldb)), columns, nullptr);
}

void getri(const Call& call, int n, const void* a, int lda, const int* pivots, const void* c,
           int ldc, int* info, int batches) {
  if (n == 0 || batches == 0) return;
  invert(call, factorsOf(call, n, a, lda, pivots, batches), listed(call.matrix(c, n, n, ldc)),
         info);
}

void matinv(const Call& call, int n, const void* a, int lda, const void* c, int ldc, int* info,
            int batches) {
  if (n == 0 || batches == 0) return;
  const LuFactors given = factorsOf(call, n, a, lda, nullptr, batches);
  const Matrix inverse = listed(call.matrix(c, n, n, ldc));
  require(n <= 32);
  const Scratch elements(size_t{1} * batches * n * n * bytesOf(call.type), call.stream);
  const Scratch pivots(sizeof(int) * batches * n, call.stream);
  const LuFactors factors = {n, batches, contiguous(elements.data(), call.type, n, n),
                             pivots.data<int>()};
  copy(factors.matrix, given.matrix, n, n, batches, call.stream);
  factor(factors, info, call.stream);
  invert(call, factors, inverse, nullptr);
}

}  // namespace

__SMELT_CUBLAS_LU(SMELT_DEFINE_ROUTINE)
