// The routines on matrices, other than GEMM.
#include "libs/common/scratch.h"
#include "libs/cublas/api/call.h"
#include "libs/cublas/elementwise.h"
#include "libs/cublas/triangular.h"

using namespace smelt::libs;
using namespace smelt::libs::blas;

namespace {

bool isLeft(cublasSideMode_t side) {
  require(side == CUBLAS_SIDE_LEFT || side == CUBLAS_SIDE_RIGHT);
  return side == CUBLAS_SIDE_LEFT;
}

/// The triangle of the square matrix that stands on one side of an m by n one.
Matrix sideTriangle(const Call& call, cublasSideMode_t side, cublasFillMode_t fill, int m, int n,
                    const void* a, int lda) {
  const int order = isLeft(side) ? m : n;
  return triangle(call.matrix(a, order, order, lda), fill);
}

void multiplyFromSide(const Call& call, cublasSideMode_t side, int m, int n, const Scalar& alpha,
                      const Matrix& square, const Matrix& b, const Scalar& beta, const Matrix& c) {
  const bool left = isLeft(side);
  gemm({.rows = m,
        .columns = n,
        .depth = left ? m : n,
        .a = left ? square : b,
        .b = left ? b : square,
        .alpha = alpha,
        .beta = beta,
        .c = c,
        .d = c},
       call.stream);
}

template <bool IsHermitian>
void symm(const Call& call, cublasSideMode_t side, cublasFillMode_t fill, int m, int n,
          const void* alpha, const void* a, int lda, const void* b, int ldb, const void* beta,
          void* c, int ldc) {
  multiplyFromSide(call, side, m, n, call.scalar(alpha),
                   mirrored(sideTriangle(call, side, fill, m, n, a, lda), IsHermitian),
                   call.matrix(b, m, n, ldb), call.scalar(beta), call.matrix(c, m, n, ldc));
}

void trmm(const Call& call, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t trans,
          cublasDiagType_t diagonal, int m, int n, const void* alpha, const void* a, int lda,
          const void* b, int ldb, void* c, int ldc) {
  const Matrix square = triangular(sideTriangle(call, side, fill, m, n, a, lda), trans, diagonal);
  const Matrix given = call.matrix(b, m, n, ldb), out = call.matrix(c, m, n, ldc);
  const Scratch scratch(b == c ? size_t{1} * m * n * bytesOf(call.type) : 0, call.stream);
  const Matrix input = b == c ? contiguous(scratch.data(), call.type, m, n) : given;
  if (b == c) copy(input, given, m, n, 1, call.stream);
  multiplyFromSide(call, side, m, n, call.scalar(alpha), square, input, {}, out);
}

/// One triangle of c = alpha op(a) op(b)ᵀ + beta c, or with the conjugate transpose.
Gemm rankUpdate(const Call& call, bool isHermitian, cublasFillMode_t fill, cublasOperation_t trans,
                int n, int k, const Scalar& alpha, const void* a, int lda, const void* b, int ldb,
                const void* beta, void* c, int ldc) {
  // Either kind of transpose stands for the one that suits the routine.
  const cublasOperation_t flip = isHermitian ? CUBLAS_OP_C : CUBLAS_OP_T;
  if (trans == CUBLAS_OP_T || trans == CUBLAS_OP_C) trans = flip;
  const Matrix out = mirrored(triangle(call.matrix(c, n, n, ldc), fill), isHermitian);
  return {.rows = n,
          .columns = n,
          .depth = k,
          .a = call.matrix(a, n, k, lda, trans),
          .b = operated(call.matrix(b, n, k, ldb, trans), flip),
          .alpha = alpha,
          .beta = (isHermitian ? call.real() : call).scalar(beta),
          .c = out,
          .d = out};
}

template <bool IsHermitian>
void syrk(const Call& call, cublasFillMode_t fill, cublasOperation_t trans, int n, int k,
          const void* alpha, const void* a, int lda, const void* beta, void* c, int ldc) {
  const Scalar factor = (IsHermitian ? call.real() : call).scalar(alpha);
  gemm(rankUpdate(call, IsHermitian, fill, trans, n, k, factor, a, lda, a, lda, beta, c, ldc),
       call.stream);
}

template <bool IsHermitian>
void syrkx(const Call& call, cublasFillMode_t fill, cublasOperation_t trans, int n, int k,
           const void* alpha, const void* a, int lda, const void* b, int ldb, const void* beta,
           void* c, int ldc) {
  gemm(rankUpdate(call, IsHermitian, fill, trans, n, k, call.scalar(alpha), a, lda, b, ldb, beta, c,
                  ldc),
       call.stream);
}

template <bool IsHermitian>
void syr2k(const Call& call, cublasFillMode_t fill, cublasOperation_t trans, int n, int k,
           const void* alpha, const void* a, int lda, const void* b, int ldb, const void* beta,
           void* c, int ldc) {
  syrkx<IsHermitian>(call, fill, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
  const Scalar factor = IsHermitian ? conjugated(call.scalar(alpha)) : call.scalar(alpha);
  Gemm second =
      rankUpdate(call, IsHermitian, fill, trans, n, k, factor, b, ldb, a, lda, beta, c, ldc);
  second.beta = constant(1, call.type);
  gemm(second, call.stream);
}

void solveFromSide(const Call& call, cublasSideMode_t side, int m, int n, int batches,
                   const Scalar& alpha, const Matrix& square, const Matrix& b) {
  if (!alpha.isOne()) {
    apply({.kind = Elementwise::Kind::Add,
           .rows = m,
           .columns = n,
           .batches = batches,
           .out = b,
           .x = b,
           .alpha = alpha},
          call.stream);
  }
  if (alpha.isZero()) return;
  solve(isLeft(side) ? TriangularSystem{m, n, batches, square, b}
                     : TriangularSystem{n, m, batches, transposed(square), transposed(b)},
        call.stream);
}

void trsm(const Call& call, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t trans,
          cublasDiagType_t diagonal, int m, int n, const void* alpha, const void* a, int lda,
          void* b, int ldb) {
  const Matrix square = triangular(sideTriangle(call, side, fill, m, n, a, lda), trans, diagonal);
  solveFromSide(call, side, m, n, 1, call.scalar(alpha), square, call.matrix(b, m, n, ldb));
}

void trsmBatched(const Call& call, cublasSideMode_t side, cublasFillMode_t fill,
                 cublasOperation_t trans, cublasDiagType_t diagonal, int m, int n,
                 const void* alpha, const void* a, int lda, const void* b, int ldb, int batches) {
  require(batches >= 0);
  const Matrix square = triangular(sideTriangle(call, side, fill, m, n, a, lda), trans, diagonal);
  solveFromSide(call, side, m, n, batches, call.scalar(alpha), listed(square),
                listed(call.matrix(b, m, n, ldb)));
}

void geam(const Call& call, cublasOperation_t transa, cublasOperation_t transb, int m, int n,
          const void* alpha, const void* a, int lda, const void* beta, const void* b, int ldb,
          void* c, int ldc) {
  require(a != c || (transa == CUBLAS_OP_N && lda == ldc));
  require(b != c || (transb == CUBLAS_OP_N && ldb == ldc));
  apply({.kind = Elementwise::Kind::Add,
         .rows = m,
         .columns = n,
         .out = call.matrix(c, m, n, ldc),
         .x = call.matrix(a, m, n, lda, transa),
         .y = call.matrix(b, m, n, ldb, transb),
         .alpha = call.scalar(alpha),
         .beta = call.scalar(beta)},
        call.stream);
}

void dgmm(const Call& call, cublasSideMode_t side, int m, int n, const void* a, int lda,
          const void* x, int incx, void* c, int ldc) {
  const Matrix diagonal =
      isLeft(side) ? call.vector(x, m, incx) : transposed(call.vector(x, n, incx));
  apply({.kind = Elementwise::Kind::Multiply,
         .rows = m,
         .columns = n,
         .out = call.matrix(c, m, n, ldc),
         .x = call.matrix(a, m, n, lda),
         .y = diagonal},
        call.stream);
}

}  // namespace

__SMELT_CUBLAS_LEVEL3(SMELT_DEFINE_ROUTINE)
