// The routines on a matrix and vectors.
#include "libs/common/scratch.h"
#include "libs/cublas/api/call.h"
#include "libs/cublas/elementwise.h"
#include "libs/cublas/triangular.h"

using namespace smelt::libs;
using namespace smelt::libs::blas;

namespace {

Matrix vectorOf(const Call& call, const void* data, int length, int increment) {
  require(length >= 0 && increment != 0);
  return call.vector(data, length, increment);
}

// The three ways to store a triangle.

Matrix fullTriangle(const Call& call, cublasFillMode_t fill, int n, const void* a, int lda) {
  return triangle(call.matrix(a, n, n, lda), fill);
}

/// Each diagonal is a row, so a step to the next column goes one row up.
Matrix band(const Call& call, int below, int above, const void* a, int lda) {
  require(below >= 0 && above >= 0 && lda > int64_t{below} + above);
  return {.data = a,
          .rowStride = 1,
          .columnStride = lda - 1,
          .offset = above,
          .type = call.type,
          .below = below,
          .above = above};
}

Matrix bandTriangle(const Call& call, cublasFillMode_t fill, int k, const void* a, int lda) {
  const bool isLower = fill == CUBLAS_FILL_MODE_LOWER;
  return triangle(band(call, isLower ? k : 0, isLower ? 0 : k, a, lda), fill);
}

Matrix packedTriangle(const Call& call, cublasFillMode_t fill, int n, const void* a) {
  const bool isLower = fill == CUBLAS_FILL_MODE_LOWER;
  Matrix matrix = {.data = a, .rowStride = 1, .columnStride = isLower ? n : 0, .type = call.type};
  matrix.columnPacking = isLower ? -1 : 1;
  return triangle(matrix, fill);
}

/// y = alpha op(a) x + beta y, where `a` is m by n.
Gemm vectorProduct(const Call& call, cublasOperation_t trans, int m, int n, const void* alpha,
                   const Matrix& a, const void* x, int incx, const void* beta, const void* y,
                   int incy) {
  const int rows = trans == CUBLAS_OP_N ? m : n, depth = trans == CUBLAS_OP_N ? n : m;
  const Matrix ys = vectorOf(call, y, rows, incy);
  // Unlike GEMM, these routines leave y alone if the matrix is empty.
  return {.rows = depth == 0 ? 0 : rows,
          .columns = 1,
          .depth = depth,
          .a = operated(a, trans),
          .b = vectorOf(call, x, depth, incx),
          .alpha = call.scalar(alpha),
          .beta = call.scalar(beta),
          .c = ys,
          .d = ys};
}

/// NVIDIA's gemv asks this before it checks anything, and so takes a negative size as no error.
bool leavesYAlone(const Call& call, int m, int n, const void* alpha, const void* beta) {
  return m <= 0 || n <= 0 || (call.scalar(alpha).isZero() && call.scalar(beta).isOne());
}

void gemv(const Call& call, cublasOperation_t trans, int m, int n, const void* alpha, const void* a,
          int lda, const void* x, int incx, const void* beta, void* y, int incy) {
  if (leavesYAlone(call, m, n, alpha, beta)) return;
  gemm(vectorProduct(call, trans, m, n, alpha, call.matrix(a, m, n, lda), x, incx, beta, y, incy),
       call.stream);
}

void gemvBatched(const Call& call, cublasOperation_t trans, int m, int n, const void* alpha,
                 const void* a, int lda, const void* x, int incx, const void* beta, const void* y,
                 int incy, int batches) {
  if (leavesYAlone(call, m, n, alpha, beta)) return;
  gemm(overLists(vectorProduct(call, trans, m, n, alpha, call.matrix(a, m, n, lda), x, incx, beta,
                               y, incy),
                 batches),
       call.stream);
}

void gemvStrided(const Call& call, cublasOperation_t trans, int m, int n, const void* alpha,
                 const void* a, int lda, int64_t strideA, const void* x, int incx, int64_t strideX,
                 const void* beta, void* y, int incy, int64_t strideY, int batches) {
  if (leavesYAlone(call, m, n, alpha, beta)) return;
  gemm(overStrides(vectorProduct(call, trans, m, n, alpha, call.matrix(a, m, n, lda), x, incx, beta,
                                 y, incy),
                   batches, strideA, strideX, strideY),
       call.stream);
}

void gbmv(const Call& call, cublasOperation_t trans, int m, int n, int below, int above,
          const void* alpha, const void* a, int lda, const void* x, int incx, const void* beta,
          void* y, int incy) {
  gemm(vectorProduct(call, trans, m, n, alpha, band(call, below, above, a, lda), x, incx, beta, y,
                     incy),
       call.stream);
}

template <bool IsHermitian>
void symv(const Call& call, cublasFillMode_t fill, int n, const void* alpha, const void* a, int lda,
          const void* x, int incx, const void* beta, void* y, int incy) {
  const Matrix matrix = mirrored(fullTriangle(call, fill, n, a, lda), IsHermitian);
  gemm(vectorProduct(call, CUBLAS_OP_N, n, n, alpha, matrix, x, incx, beta, y, incy), call.stream);
}

template <bool IsHermitian>
void sbmv(const Call& call, cublasFillMode_t fill, int n, int k, const void* alpha, const void* a,
          int lda, const void* x, int incx, const void* beta, void* y, int incy) {
  const Matrix matrix = mirrored(bandTriangle(call, fill, k, a, lda), IsHermitian);
  gemm(vectorProduct(call, CUBLAS_OP_N, n, n, alpha, matrix, x, incx, beta, y, incy), call.stream);
}

template <bool IsHermitian>
void spmv(const Call& call, cublasFillMode_t fill, int n, const void* alpha, const void* a,
          const void* x, int incx, const void* beta, void* y, int incy) {
  const Matrix matrix = mirrored(packedTriangle(call, fill, n, a), IsHermitian);
  gemm(vectorProduct(call, CUBLAS_OP_N, n, n, alpha, matrix, x, incx, beta, y, incy), call.stream);
}

/// a += alpha x yᵀ, or with y's conjugate.
void addOuterProduct(const Call& call, const Matrix& a, int m, int n, const Scalar& alpha,
                     const Matrix& x, const Matrix& y, bool conjugates) {
  if (alpha.isZero()) return;
  apply({.kind = Elementwise::Kind::AddProduct,
         .rows = m,
         .columns = n,
         .out = a,
         .x = x,
         .y = transposed(conjugates ? conjugated(y) : y),
         .alpha = alpha},
        call.stream);
}

template <bool Conjugates>
void ger(const Call& call, int m, int n, const void* alpha, const void* x, int incx, const void* y,
         int incy, void* a, int lda) {
  addOuterProduct(call, call.matrix(a, m, n, lda), m, n, call.scalar(alpha),
                  vectorOf(call, x, m, incx), vectorOf(call, y, n, incy), Conjugates);
}

void addRankOne(const Call& call, const Matrix& a, bool isHermitian, int n, const void* alpha,
                const void* x, int incx) {
  const Matrix xs = vectorOf(call, x, n, incx);
  const Scalar factor = (isHermitian ? call.real() : call).scalar(alpha);
  addOuterProduct(call, mirrored(a, isHermitian), n, n, factor, xs, xs, isHermitian);
}

void addRankTwo(const Call& call, const Matrix& a, bool isHermitian, int n, const void* alpha,
                const void* x, int incx, const void* y, int incy) {
  const Matrix out = mirrored(a, isHermitian);
  const Matrix xs = vectorOf(call, x, n, incx), ys = vectorOf(call, y, n, incy);
  const Scalar factor = call.scalar(alpha);
  addOuterProduct(call, out, n, n, factor, xs, ys, isHermitian);
  addOuterProduct(call, out, n, n, isHermitian ? conjugated(factor) : factor, ys, xs, isHermitian);
}

template <bool IsHermitian>
void syr(const Call& call, cublasFillMode_t fill, int n, const void* alpha, const void* x, int incx,
         void* a, int lda) {
  addRankOne(call, fullTriangle(call, fill, n, a, lda), IsHermitian, n, alpha, x, incx);
}

template <bool IsHermitian>
void spr(const Call& call, cublasFillMode_t fill, int n, const void* alpha, const void* x, int incx,
         void* a) {
  addRankOne(call, packedTriangle(call, fill, n, a), IsHermitian, n, alpha, x, incx);
}

template <bool IsHermitian>
void syr2(const Call& call, cublasFillMode_t fill, int n, const void* alpha, const void* x,
          int incx, const void* y, int incy, void* a, int lda) {
  addRankTwo(call, fullTriangle(call, fill, n, a, lda), IsHermitian, n, alpha, x, incx, y, incy);
}

template <bool IsHermitian>
void spr2(const Call& call, cublasFillMode_t fill, int n, const void* alpha, const void* x,
          int incx, const void* y, int incy, void* a) {
  addRankTwo(call, packedTriangle(call, fill, n, a), IsHermitian, n, alpha, x, incx, y, incy);
}

// What can be done with a triangular matrix and a vector, in each of the three ways of storing it.

void multiplyInPlace(const Call& call, int n, const Matrix& a, const Matrix& x) {
  const Scratch scratch(size_t{1} * n * bytesOf(call.type), call.stream);
  const Matrix before = call.vector(scratch.data(), n, 1);
  copy(before, x, n, 1, 1, call.stream);
  gemm({.rows = n,
        .columns = 1,
        .depth = n,
        .a = a,
        .b = before,
        .alpha = constant(1, call.type),
        .d = x},
       call.stream);
}

void solveInPlace(const Call& call, int n, const Matrix& a, const Matrix& x) {
  solve({.rows = n, .columns = 1, .a = a, .b = x}, call.stream);
}

template <auto Use>
void withFull(const Call& call, cublasFillMode_t fill, cublasOperation_t trans,
              cublasDiagType_t diagonal, int n, const void* a, int lda, void* x, int incx) {
  Use(call, n, triangular(fullTriangle(call, fill, n, a, lda), trans, diagonal),
      vectorOf(call, x, n, incx));
}

template <auto Use>
void withBand(const Call& call, cublasFillMode_t fill, cublasOperation_t trans,
              cublasDiagType_t diagonal, int n, int k, const void* a, int lda, void* x, int incx) {
  Use(call, n, triangular(bandTriangle(call, fill, k, a, lda), trans, diagonal),
      vectorOf(call, x, n, incx));
}

template <auto Use>
void withPacked(const Call& call, cublasFillMode_t fill, cublasOperation_t trans,
                cublasDiagType_t diagonal, int n, const void* a, void* x, int incx) {
  Use(call, n, triangular(packedTriangle(call, fill, n, a), trans, diagonal),
      vectorOf(call, x, n, incx));
}

}  // namespace

__SMELT_CUBLAS_LEVEL2(SMELT_DEFINE_ROUTINE)
