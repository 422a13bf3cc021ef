// The sweep's families for level 3 and the LU factorisation.
#pragma once

#include "trial.h"

struct Types {
  cudaDataType operands, result, scalars;
  cublasComputeType_t compute;

  /// NVIDIA's library may keep sums in half if that is the compute type.
  double slack() const { return scalars == CUDA_R_16F ? 5 : 1; }
};

inline Types typesOfCase(int number) {
  const Types all[] = {{CUDA_R_16F, CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
                       {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
                       {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F},
                       {CUDA_R_16F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
                       {CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
                       {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F},
                       {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32},
                       {CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F},
                       {CUDA_C_32F, CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F},
                       {CUDA_R_8I, CUDA_R_32I, CUDA_R_32I, CUBLAS_COMPUTE_32I},
                       {CUDA_R_8I, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F}};
  return all[number % std::size(all)];
}

inline void products(Case& one) {
  Trial t(one);
  const int routine = t.routine(4);
  const cublasOperation_t transa = t.operation(), transb = t.operation();
  const int m = t.size("m"), n = t.size("n"), k = t.size("k");
  if (routine >= 2) t.batches = t.size("batches", 4);
  const Array alpha = t.scalar("alpha");
  const Matrix a = t.matrix(m, k, transa), b = t.matrix(k, n, transb);
  const Array beta = t.scalar("beta");
  const Matrix c = t.matrix(t.type, m, n, CUBLAS_OP_N, t.wasZero);
  const Array as = t.list(a), bs = t.list(b), cs = t.list(c);
  const int lda = a.leading, ldb = b.leading, ldc = c.leading;
  if (routine == 0) CALL(gemm, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
  if (routine == 1)
    CALL_EITHER(gemm, gemm3m, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
  if (routine == 2)
    CALL(gemmBatched, transa, transb, m, n, k, alpha, as, lda, bs, ldb, beta, cs, ldc, t.batches);
  if (routine == 3)
    CALL(gemmStridedBatched, transa, transb, m, n, k, alpha, a, lda, a.stride, b, ldb,
         b.stride * (k % 2), beta, c, ldc, c.stride, t.batches);
  t.expect(c);
}

inline void typedProduct(Trial& t, const Types& types, int m, int n, int k) {
  const cudaDataType from = types.operands, to = types.result;
  // NVIDIA's library takes integers only in one arrangement, and aligned; and
  // it faults on a list of pointers that are not.
  const bool isInteger = from == CUDA_R_8I;
  if (isInteger) m *= 4, k *= 4;
  const int routine = t.one.choose("routine", 0, isInteger ? 0 : 3);
  t.isAligned = t.one.choose("aligned", 0, 1) == 1 || isInteger || routine == 1;
  const cublasOperation_t transa = isInteger ? CUBLAS_OP_T : t.operation();
  const cublasOperation_t transb = isInteger ? CUBLAS_OP_N : t.operation();
  if (routine == 1 || routine == 2) t.batches = t.one.choose("batches", 1, 2);
  const Array alpha = t.scalar("alpha", types.scalars), beta = t.scalar("beta", types.scalars);
  const Matrix a = t.matrix(from, m, k, transa, false), b = t.matrix(from, k, n, transb, false);
  const Matrix c = t.matrix(to, m, n, CUBLAS_OP_N, t.wasZero);
  const Array as = t.list(a), bs = t.list(b), cs = t.list(c);
  const int lda = a.leading, ldb = b.leading, ldc = c.leading;
  t.call([&] {
    if (routine == 1)
      return cublasGemmBatchedEx(t.handle, transa, transb, m, n, k, alpha, as, from, lda, bs, from,
                                 ldb, beta, cs, to, ldc, t.batches, types.compute,
                                 CUBLAS_GEMM_DEFAULT);
    if (routine == 2)
      return cublasGemmStridedBatchedEx(
          t.handle, transa, transb, m, n, k, alpha, a, from, lda, a.stride, b, from, ldb, b.stride,
          beta, c, to, ldc, c.stride, t.batches, types.compute, CUBLAS_GEMM_DEFAULT_TENSOR_OP);
    if (routine == 3 && types.scalars == CUDA_R_16F)
      return cublasHgemm(t.handle, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
    if (routine == 3 && types.scalars == CUDA_R_32F)
      return cublasSgemmEx(t.handle, transa, transb, m, n, k, alpha, a, from, lda, b, from, ldb,
                           beta, c, to, ldc);
    return cublasGemmEx(t.handle, transa, transb, m, n, k, alpha, a, from, lda, b, from, ldb, beta,
                        c, to, ldc, types.compute, CUBLAS_GEMM_DEFAULT);
  });
  t.expect(c, types.slack());
}

inline void typedProducts(Case& one) {
  const Types types = typesOfCase(one.number);
  Trial t(one, types.operands);
  const int m = t.size("m"), n = t.size("n"), k = t.size("k");
  typedProduct(t, types, m, n, k);
}

/// Few results and long sums, which are cut into slices; a single row or column among them.
inline void deepProducts(Case& one) {
  const Types types = typesOfCase(one.number);
  Trial t(one, types.operands);
  const int m = one.choose("m", {1, 7, 64, 130}), n = one.choose("n", {1, 20, 100});
  typedProduct(t, types, m, n, one.choose("k", 512, 1500));
}

/// Enough large tiles to fill a GPU with that many multiprocessors.
template <int Least>
void wideProducts(Case& one) {
  const Types types = typesOfCase(one.number % 5);
  Trial t(one, types.operands);
  const int m = one.choose("m", Least, Least + 130), n = one.choose("n", Least, Least + 130);
  typedProduct(t, types, m, n, one.choose("k", 1, 90));
}

/// Which types go together. Every operand is 0.
inline void typeRules(Case& one) {
  const cudaDataType types[] = {CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_64F,
                                CUDA_C_32F, CUDA_C_64F,  CUDA_R_8I,  CUDA_R_32I};
  Trial t(one, types[one.number % 8]);
  const Array zeros = one.array(CUDA_R_64F, std::vector<double>(2048)), c = zeros.from(1024);
  const Array zero = t.place(CUDA_C_64F, {0, 0});
  const cudaDataType to = one.note("to", types[one.number / 8]);
  for (const int compute : {64, 65, 68, 69, 70, 71, 72, 73, 74, 75, 77}) {
    t.call([&] {
      return cublasGemmEx(t.handle, CUBLAS_OP_T, CUBLAS_OP_N, 16, 16, 16, zero, zeros, t.type, 16,
                          zeros, t.type, 16, zero, c, to, 16,
                          static_cast<cublasComputeType_t>(compute), CUBLAS_GEMM_DEFAULT);
    });
  }
}

inline void rankUpdates(Case& one) {
  Trial t(one);
  const int routine = t.routine(6);
  const cublasFillMode_t fill = t.fill();
  const cublasOperation_t trans = t.operation();
  const int n = t.size("n"), k = t.size("k");
  const Array alpha = t.scalar("alpha", routine == 0 ? t.realType() : t.type);
  const Array beta = t.scalar("beta", routine < 3 ? t.realType() : t.type);
  const Matrix a = t.matrix(n, k, trans), b = t.matrix(n, k, trans);
  const Matrix c = t.matrix(t.type, n, n, CUBLAS_OP_N, t.wasZero);
  const int lda = a.leading, ldb = b.leading, ldc = c.leading;
  if (routine == 0) CALL_EITHER(syrk, herk, fill, trans, n, k, alpha, a, lda, beta, c, ldc);
  if (routine == 1)
    CALL_EITHER(syr2k, her2k, fill, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
  if (routine == 2)
    CALL_EITHER(syrkx, herkx, fill, trans, n, k, alpha, a, lda, a, lda, beta, c, ldc);
  if (routine == 3) CALL(syrk, fill, trans, n, k, alpha, a, lda, beta, c, ldc);
  if (routine == 4) CALL(syr2k, fill, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
  if (routine == 5) CALL(syrkx, fill, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
  t.expect(c);
}

inline void squareOnOneSide(Case& one) {
  Trial t(one);
  const int routine = t.routine(6);
  const cublasSideMode_t side = t.side();
  const cublasFillMode_t fill = t.fill();
  const cublasOperation_t trans = t.operation();
  const cublasDiagType_t diag = t.diagonal();
  const int m = t.size("m"), n = t.size("n"), order = side == CUBLAS_SIDE_LEFT ? m : n;
  if (routine == 1) t.batches = t.size("batches", 3);
  const Array alpha = t.scalar("alpha"), beta = t.scalar("beta");
  Matrix a = t.matrix(order, order);
  const Matrix b = t.matrix(m, n), c = t.matrix(m, n);
  const int lda = a.leading, ldb = b.leading, ldc = c.leading;
  if (routine < 2) t.makeDominant(a, order, [&](int i) { return i * lda + i; });
  const Array as = t.list(a), cs = t.list(c);
  if (routine == 0) CALL(trsm, side, fill, trans, diag, m, n, alpha, a, lda, c, ldc);
  if (routine == 1)
    CALL(trsmBatched, side, fill, trans, diag, m, n, alpha, as, lda, cs, ldc, t.batches);
  if (routine == 2) CALL(trmm, side, fill, trans, diag, m, n, alpha, a, lda, b, ldb, c, ldc);
  if (routine == 3) CALL(trmm, side, fill, trans, diag, m, n, alpha, a, lda, c, ldc, c, ldc);
  if (routine == 4) CALL(symm, side, fill, m, n, alpha, a, lda, b, ldb, beta, c, ldc);
  if (routine == 5) CALL_EITHER(symm, hemm, side, fill, m, n, alpha, a, lda, b, ldb, beta, c, ldc);
  t.expect(c);
}

inline void sumsAndScalings(Case& one) {
  Trial t(one);
  const int routine = t.routine(3);
  const cublasOperation_t transa = routine == 2 ? CUBLAS_OP_N : t.operation(),
                          transb = t.operation();
  const cublasSideMode_t side = t.side();
  const int m = t.size("m"), n = t.size("n");
  const Array alpha = t.scalar("alpha"), beta = t.scalar("beta");
  const Matrix a = t.matrix(m, n, transa), b = t.matrix(t.type, m, n, transb, t.wasZero);
  const Matrix c = t.matrix(m, n);
  const Vector x = t.vector(std::max(m, n));
  const int lda = a.leading, ldb = b.leading, ldc = c.leading;
  if (routine == 0) CALL(geam, transa, transb, m, n, alpha, a, lda, beta, b, ldb, c, ldc);
  if (routine == 1) CALL(geam, transa, transb, m, n, alpha, c, ldc, beta, b, ldb, c, ldc);
  if (routine == 2) CALL(dgmm, side, m, n, a, lda, x, x.increment, c, ldc);
  t.expect(c);
}

/// Factors matrices whose largest elements lie off the diagonal, then solves or inverts.
inline void factorisations(Case& one) {
  Trial t(one);
  // NVIDIA's getrs fails with no batches, and crashes on large matrices in the device's pointer
  // mode.
  const int routine = t.routine(4);
  const int n = t.size("n", routine == 3 ? 36 : one.choose("most", {8, t.onDevice ? 30 : 90}));
  const int columns = t.size("columns", 20), shift = one.choose("shift", 0, 3);
  const cublasOperation_t trans = t.operation();
  t.batches = routine == 1 ? one.choose("batches", 1, 4) : t.size("batches", 4);
  Matrix a = t.matrix(n, n);
  const Matrix b = t.matrix(n, routine == 1 ? columns : n);
  const int lda = a.leading, ldb = b.leading;
  t.makeDominant(a, n, [&](int i) { return i * lda + (i + shift) % n; });
  const Array as = t.list(a), bs = t.list(b), info = one.array(CUDA_R_32I, {9, 9, 9, 9});
  const Array swaps = one.array(CUDA_R_32I, std::vector<double>(400, 1));
  int* pivots = shift == 0 ? nullptr : static_cast<int*>(swaps);
  int badArgument = 9;
  if (routine < 3) CALL(getrfBatched, n, as, lda, pivots, info, t.batches);
  if (routine == 1)
    CALL(getrsBatched, trans, n, columns, as, lda, pivots, bs, ldb, &badArgument, t.batches);
  if (routine == 0) CALL(getriBatched, n, as, lda, pivots, bs, ldb, info, t.batches);
  if (routine == 3) CALL(matinvBatched, n, as, lda, bs, ldb, info, t.batches);
  one.exact(badArgument);
  t.expect(a), t.expect(b), t.expect(swaps), t.expect(info);
}

inline void singularMatrices(Case& one) {
  Trial t(one);
  const int n = one.choose("n", 2, 30), zeroColumn = one.choose("zero", 0, n - 1);
  const int parts = t.isComplex() ? 2 : 1;
  std::vector<double> numbers = one.randomArray(t.type, n * n).read();
  std::fill_n(numbers.begin() + zeroColumn * n * parts, n * parts, 0);
  const Array as = t.list(Matrix{one.array(t.type, numbers), n, 0});
  const Array inverses = t.list(Matrix{one.array(t.type, numbers), n, 0});
  const Array pivots = one.array(CUDA_R_32I, std::vector<double>(n, 1));
  const Array info = one.array(CUDA_R_32I, {-9, -9});
  CALL(getrfBatched, n, as, n, pivots, info, 1);
  CALL(getriBatched, n, as, n, pivots, inverses, n, info.from(1), 1);
  for (const double step : info.read()) one.exact(static_cast<int>(step));
}
