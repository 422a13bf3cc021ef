// The sweep's families for levels 1 and 2.
#pragma once

#include "trial.h"

/// For the routines whose prefixes are irregular.
#define CALL_NAMED(s, d, c, z, ...)                                   \
  t.call([&] {                                                        \
    return t.type == CUDA_R_32F   ? cublas##s(t.handle, __VA_ARGS__)  \
           : t.type == CUDA_R_64F ? cublas##d(t.handle, __VA_ARGS__)  \
           : t.type == CUDA_C_32F ? cublas##c(t.handle, __VA_ARGS__)  \
                                  : cublas##z(t.handle, __VA_ARGS__); \
  })

inline void updateVectors(Case& one) {
  Trial t(one);
  const int routine = t.routine(7), n = t.size("n", 700);
  const Array alpha = t.scalar("alpha"), real = t.scalar("c", t.realType());
  const Array sine = t.scalar("s", t.realType());
  const Vector x = t.vector(n, false, routine == 2 && one.between(0, 2) == 0),
               y = t.vector(n, false);
  const int incx = x.increment, incy = y.increment;
  if (routine == 0) CALL(axpy, n, alpha, x, incx, y, incy);
  if (routine == 1) CALL(copy, n, x, incx, y, incy);
  if (routine == 2) CALL(scal, n, alpha, x, incx);
  if (routine == 3) CALL(swap, n, x, incx, y, incy);
  if (routine == 4) CALL(rot, n, x, incx, y, incy, real, alpha);
  if (routine == 5) CALL_NAMED(Srot, Drot, Csrot, Zdrot, n, x, incx, y, incy, real, sine);
  if (routine == 6) CALL_NAMED(Sscal, Dscal, Csscal, Zdscal, n, real, x, incx);
  t.expect(x), t.expect(y);
}

inline void reduceVectors(Case& one) {
  Trial t(one);
  const int routine = t.routine(6), n = t.size("n", one.choose("most", {9, 700, 20000}));
  const Vector x = t.vector(n), y = t.vector(n);
  const cudaDataType type = routine < 2 ? t.type : routine < 4 ? t.realType() : CUDA_R_32I;
  const Array result = t.place(type, {7, 7});
  const int incx = x.increment;
  if (routine == 0) CALL_EITHER(dot, dotc, n, x, incx, y, y.increment, result);
  if (routine == 1) CALL_EITHER(dot, dotu, n, x, incx, y, y.increment, result);
  if (routine == 2) CALL_NAMED(Sasum, Dasum, Scasum, Dzasum, n, x, incx, result);
  if (routine == 3) CALL_NAMED(Snrm2, Dnrm2, Scnrm2, Dznrm2, n, x, incx, result);
  if (routine == 4) CALL_NAMED(Isamax, Idamax, Icamax, Izamax, n, x, incx, result);
  if (routine == 5) CALL_NAMED(Isamin, Idamin, Icamin, Izamin, n, x, incx, result);
  t.expectPlaced(result);
}

/// Numbers whose squares are out of range.
inline void extremeNorms(Case& one) {
  Trial t(one);
  const int exponent =
      one.choose("exponent", {-100, -64, 50, 100}) * (t.realType() == CUDA_R_64F ? 9 : 1);
  std::vector<double> numbers(100);
  for (double& number : numbers) {
    const int lower = one.between(0, 8);
    number = std::ldexp(one.between(-64, 64), exponent - lower);
  }
  const Array x = one.array(t.type, numbers), result = t.place(t.realType(), {7});
  CALL_NAMED(Snrm2, Dnrm2, Scnrm2, Dznrm2, 50, x, 1, result);
  one.close({std::ldexp(t.fetch(result)[0], -exponent)}, Trial::toleranceOf(t.type));
}

inline void rotations(Case& one) {
  Trial t(one, one.number % 2 == 0 ? CUDA_R_32F : CUDA_R_64F);
  const Array a = t.scalar("a"), b = t.scalar("b"), c = t.scalar("c"), s = t.scalar("s");
  t.call([&] {
    return t.type == CUDA_R_32F ? cublasSrotg(t.handle, a, b, c, s)
                                : cublasDrotg(t.handle, a, b, c, s);
  });
  for (const Array& result : {a, b, c, s}) t.expectPlaced(result);
}

inline void typedVectors(Case& one) {
  Trial t(one, one.choose("of", {CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_64F, CUDA_C_32F}));
  const cudaDataType type = t.type, real = t.realType();
  const auto widened = [](cudaDataType of) { return sweep::bytesOf(of) == 2 ? CUDA_R_32F : of; };
  const cudaDataType wide = one.note("wide", t.errs() ? CUDA_R_64F : widened(type));
  const int routine = one.note("routine", one.number % 5), n = t.size("n", 700);
  const Array alpha = t.scalar("alpha", wide), result = t.place(routine == 4 ? real : type, {7, 7});
  const Vector x = t.vector(n, false), y = t.vector(n, false);
  const int incx = x.increment, incy = y.increment;
  t.call([&] {
    if (routine == 0)
      return cublasAxpyEx(t.handle, n, alpha, wide, x, type, incx, y, type, incy, wide);
    if (routine == 1) return cublasScalEx(t.handle, n, alpha, wide, y, type, incy, wide);
    if (routine == 4) return cublasNrm2Ex(t.handle, n, x, type, incx, result, real, widened(real));
    return (routine == 2 ? cublasDotEx : cublasDotcEx)(t.handle, n, x, type, incx, y, type, incy,
                                                       result, type, wide);
  });
  t.expect(y), t.expectPlaced(result);
}

inline void copies(Case& one) {
  Trial t(one);
  const int rows = t.size("rows"), columns = t.size("columns");
  const int bytes = one.note("bytes", t.errs() ? 0 : static_cast<int>(sweep::bytesOf(t.type)));
  const Matrix from = t.matrix(rows + 1, columns), to = t.matrix(rows + 1, columns);
  std::vector<char> host(1 << 20);
  const int hostLeading = std::max(rows, 1) + one.choose("padding", 0, 1);
  if (t.routine(2) == 0) {
    one.exact(cublasGetMatrix(rows, columns, bytes, from, from.leading, host.data(), hostLeading));
    one.exact(cublasSetMatrixAsync(rows, columns, bytes, host.data(), hostLeading, to, to.leading,
                                   t.stream));
  } else {
    one.exact(cublasGetVectorAsync(columns, bytes, from, from.leading, host.data(), hostLeading,
                                   t.stream));
    must(cudaDeviceSynchronize());
    one.exact(cublasSetVector(columns, bytes, host.data(), hostLeading, to, 1));
  }
  t.expect(to);
}

inline void generalTimesVector(Case& one) {
  Trial t(one);
  const int routine = t.routine(5);
  // NVIDIA's gemv checks neither its operation nor, in batches, its increments: it faults.
  const auto trans =
      routine == 2 ? t.operation() : one.choose("trans", {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C});
  const int m = t.size("m", routine == 1 ? 3000 : 0), n = t.size("n");
  const int below = t.size("kl", 6) - 1, above = t.size("ku", 6) - 1;
  if (routine >= 3) t.batches = one.choose("batches", 0, 4);
  const Array alpha = t.scalar("alpha"), beta = t.scalar("beta");
  const Matrix a = t.matrix(routine == 2 ? below + above + 1 : m, n);
  const Vector x = t.vector(trans == CUBLAS_OP_N ? n : m, routine < 3);
  const Vector y = t.vector(trans == CUBLAS_OP_N ? m : n, routine < 3, t.wasZero);
  const Array as = t.list(a), xs = t.list(x), ys = t.list(y);
  const int lda = a.leading, incx = x.increment, incy = y.increment;
  if (routine < 2) CALL(gemv, trans, m, n, alpha, a, lda, x, incx, beta, y, incy);
  if (routine == 2) CALL(gbmv, trans, m, n, below, above, alpha, a, lda, x, incx, beta, y, incy);
  if (routine == 3)
    CALL(gemvBatched, trans, m, n, alpha, as, lda, xs, incx, beta, ys, incy, t.batches);
  if (routine == 4)
    CALL(gemvStridedBatched, trans, m, n, alpha, a, lda, a.stride, x, incx, x.stride, beta, y, incy,
         y.stride, t.batches);
  t.expect(y);
}

inline void symmetricTimesVector(Case& one) {
  Trial t(one);
  const int routine = t.routine(4);
  const cublasFillMode_t fill = t.fill();
  const int n = t.size("n"), k = t.size("k", 6) - 1;
  const Array alpha = t.scalar("alpha"), beta = t.scalar("beta");
  const Matrix a = t.matrix(routine == 2 ? k + 1 : n, n);
  const Vector x = t.vector(n), y = t.vector(n, true, t.wasZero);
  const int lda = a.leading, incx = x.increment, incy = y.increment;
  if (routine == 0) CALL_EITHER(symv, hemv, fill, n, alpha, a, lda, x, incx, beta, y, incy);
  if (routine == 1) CALL(symv, fill, n, alpha, a, lda, x, incx, beta, y, incy);
  if (routine == 2) CALL_EITHER(sbmv, hbmv, fill, n, k, alpha, a, lda, x, incx, beta, y, incy);
  if (routine == 3) CALL_EITHER(spmv, hpmv, fill, n, alpha, a, x, incx, beta, y, incy);
  t.expect(y);
}

inline void outerProducts(Case& one) {
  Trial t(one);
  const int routine = t.routine(8);
  const cublasFillMode_t fill = t.fill();
  const int n = t.size("n"), m = routine < 2 ? t.size("m") : n;
  const Array alpha = t.scalar("alpha"), real = t.scalar("real", t.realType());
  const Matrix a = t.matrix(m, n);
  const Vector x = t.vector(m), y = t.vector(n);
  const int lda = a.leading, incx = x.increment, incy = y.increment;
  if (routine == 0) CALL_EITHER(ger, gerc, m, n, alpha, x, incx, y, incy, a, lda);
  if (routine == 1) CALL_EITHER(ger, geru, m, n, alpha, x, incx, y, incy, a, lda);
  if (routine == 2) CALL(syr, fill, n, alpha, x, incx, a, lda);
  if (routine == 3) CALL(syr2, fill, n, alpha, x, incx, y, incy, a, lda);
  if (routine == 4) CALL_EITHER(syr, her, fill, n, real, x, incx, a, lda);
  if (routine == 5) CALL_EITHER(syr2, her2, fill, n, alpha, x, incx, y, incy, a, lda);
  if (routine == 6) CALL_EITHER(spr, hpr, fill, n, real, x, incx, a);
  if (routine == 7) CALL_EITHER(spr2, hpr2, fill, n, alpha, x, incx, y, incy, a);
  t.expect(a);
}

inline void triangleAndVector(Case& one) {
  Trial t(one);
  const int routine = t.routine(6), storage = routine / 2;
  const cublasFillMode_t fill = t.fill();
  const cublasOperation_t trans = t.operation();
  const cublasDiagType_t diag = t.diagonal();
  const int n = t.size("n"), k = t.size("k", 6) - 1;
  Matrix a = t.matrix(storage == 1 ? k + 1 : n, n);
  const Vector x = t.vector(n);
  const int lda = a.leading, incx = x.increment;
  const bool isLower = fill == CUBLAS_FILL_MODE_LOWER;
  t.makeDominant(a, n, [&](int i) {
    if (storage == 2) return isLower ? i * n - i * (i - 1) / 2 : i * (i + 3) / 2;
    return i * lda + (storage == 0 ? i : isLower ? 0 : k);
  });
  if (routine == 0) CALL(trsv, fill, trans, diag, n, a, lda, x, incx);
  if (routine == 1) CALL(trmv, fill, trans, diag, n, a, lda, x, incx);
  if (routine == 2) CALL(tbsv, fill, trans, diag, n, k, a, lda, x, incx);
  if (routine == 3) CALL(tbmv, fill, trans, diag, n, k, a, lda, x, incx);
  if (routine == 4) CALL(tpsv, fill, trans, diag, n, a, x, incx);
  if (routine == 5) CALL(tpmv, fill, trans, diag, n, a, x, incx);
  t.expect(x);
}
