// The sweep's families for cuBLASLt.
#pragma once

#include <cublasLt.h>

#include "matrices.h"

/// A matrix with its descriptor.
struct Described : Matrix {
  Described(Trial& t, cudaDataType as, int rows, int columns, cublasOperation_t operation,
            bool isByRows, bool isUnread = false)
      : Matrix(t.matrix(as, rows, columns,
                        (operation == CUBLAS_OP_N) != isByRows ? CUBLAS_OP_N : CUBLAS_OP_T,
                        isUnread)) {
    if (operation != CUBLAS_OP_N) std::swap(rows, columns);
    cublasLtMatrixLayoutCreate(&layout, as, rows + t.one.note("excess", t.errs() ? 1 : 0), columns,
                               leading);
    set(CUBLASLT_MATRIX_LAYOUT_ORDER, isByRows ? CUBLASLT_ORDER_ROW : CUBLASLT_ORDER_COL);
    set(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, t.batches);
    set(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, stride);
  }
  Described(const Described&) = delete;
  ~Described() { cublasLtMatrixLayoutDestroy(layout); }

  template <class Value>
  void set(cublasLtMatrixLayoutAttribute_t attribute, Value value) {
    cublasLtMatrixLayoutSetAttribute(layout, attribute, &value, sizeof value);
  }

  cublasLtMatrixLayout_t layout = nullptr;
};

inline void matmul(Trial& t, const Types& types, cublasLtEpilogue_t epilogue, int unit) {
  Case& one = t.one;
  const bool isPlain = one.note("epilogue", epilogue) == CUBLASLT_EPILOGUE_DEFAULT;
  // NVIDIA's library sums A or B only in one arrangement.
  const bool sums = epilogue == CUBLASLT_EPILOGUE_BGRADA || epilogue == CUBLASLT_EPILOGUE_BGRADB;
  const auto transa = sums ? CUBLAS_OP_N : one.choose("transa", {CUBLAS_OP_N, CUBLAS_OP_T});
  const auto transb = sums ? CUBLAS_OP_T : one.choose("transb", {CUBLAS_OP_N, CUBLAS_OP_T});
  const int m = one.choose("m", 1, 150 / unit) * unit, n = one.choose("n", 1, 150 / unit) * unit;
  const int k = one.choose("k", 1, 64 / unit) * unit;
  const bool isByRows = isPlain && one.choose("byRows", 0, 1) == 1;
  t.isAligned = true;
  t.batches = isPlain || epilogue == CUBLASLT_EPILOGUE_BIAS ? one.choose("batches", 1, 3) : 1;
  const Array alpha = t.scalar("alpha", types.scalars), beta = t.scalar("beta", types.scalars);
  const Described a(t, types.operands, m, k, transa, isByRows);
  const Described b(t, types.operands, k, n, transb, isByRows);
  const Described c(t, types.result, m, n, CUBLAS_OP_N, isByRows, t.wasZero);
  const Described other(t, types.result, m, n, CUBLAS_OP_N, isByRows);
  const Described& d = one.choose("inPlace", 0, 1) == 1 ? c : other;
  const Array bias = t.elements(types.result, 160), auxiliary = t.elements(types.result, 160 * n);

  cublasLtMatmulDesc_t operation = nullptr;
  cublasLtMatmulDescCreate(&operation, types.compute, types.scalars);
  const auto set = [&](cublasLtMatmulDescAttributes_t attribute, auto value) {
    cublasLtMatmulDescSetAttribute(operation, attribute, &value, sizeof value);
  };
  set(CUBLASLT_MATMUL_DESC_TRANSA, transa);
  set(CUBLASLT_MATMUL_DESC_TRANSB, transb);
  set(CUBLASLT_MATMUL_DESC_POINTER_MODE, t.onDevice ? 1 : 0);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
  const bool takesBias = (epilogue & (CUBLASLT_EPILOGUE_BIAS | 16)) != 0 || sums;
  if (one.note("bias", takesBias != (!isByRows && t.errs())))
    set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.data);
  if ((epilogue & 128) != 0) {
    set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, auxiliary.data);
    set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t{160});
  }
  const size_t workspaceBytes = 1 << 20;
  void* workspace = one.allocate(workspaceBytes);
  t.call([&] {
    return cublasLtMatmul(reinterpret_cast<cublasLtHandle_t>(t.handle), operation, alpha, a,
                          a.layout, b, b.layout, beta, c, c.layout, d, d.layout, nullptr, workspace,
                          workspaceBytes, t.stream);
  });
  cublasLtMatmulDescDestroy(operation);
  // NVIDIA's GELU takes an approximate tanh.
  const bool hasGelu = (epilogue & (CUBLASLT_EPILOGUE_GELU | 64)) != 0;
  const double slack = hasGelu && types.result == CUDA_R_32F ? 10 : types.slack();
  t.expect(d, slack), t.expect(bias, slack), t.expect(auxiliary);
}

inline void plainMatmuls(Case& one) {
  const Types types = typesOfCase(one.number % 9);
  Trial t(one, types.operands);
  matmul(t, types, CUBLASLT_EPILOGUE_DEFAULT, 1);
}

inline void epilogues(Case& one) {
  const cublasLtEpilogue_t all[] = {
      CUBLASLT_EPILOGUE_GELU_AUX_BIAS, CUBLASLT_EPILOGUE_GELU_BIAS, CUBLASLT_EPILOGUE_BIAS,
      CUBLASLT_EPILOGUE_RELU_BIAS,     CUBLASLT_EPILOGUE_RELU,      CUBLASLT_EPILOGUE_GELU,
      CUBLASLT_EPILOGUE_GELU_AUX,      CUBLASLT_EPILOGUE_DGELU,     CUBLASLT_EPILOGUE_DGELU_BGRAD,
      CUBLASLT_EPILOGUE_BGRADA,        CUBLASLT_EPILOGUE_BGRADB};
  const Types types = typesOfCase(one.number % 3);
  Trial t(one, types.operands);
  matmul(t, types, all[one.number % std::size(all)], 8);
}

/// Each case but the first spoils one thing in the descriptors of a small product.
inline void matmulRules(Case& one) {
  Trial t(one, CUDA_R_32F);
  const int flaw = one.number;
  cublasLtMatrixLayoutOpaque_t a, b, c, d;
  cublasLtMatrixLayoutInit(&a, flaw == 1 ? CUDA_R_16F : CUDA_R_32F, 8, 8, flaw == 2 ? 4 : 8);
  cublasLtMatrixLayoutInit(&b, CUDA_R_32F, flaw == 3 ? 4 : 8, 8, 8);
  cublasLtMatrixLayoutInit(&c, flaw == 4 ? CUDA_R_16F : CUDA_R_32F, 8, flaw == 5 ? 4 : 8, 8);
  cublasLtMatrixLayoutInit(&d, CUDA_R_32F, 8, 8, 8);
  const auto makeBatch = [](cublasLtMatrixLayout_t layout) {
    const int batches = 2;
    const int64_t stride = 64;
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batches, 4);
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride,
                                     8);
  };
  if (flaw == 6) makeBatch(&b), makeBatch(&c), makeBatch(&d);
  if (flaw == 7) makeBatch(&a);
  cublasLtMatmulDescOpaque_t operation;
  cublasLtMatmulDescInit(&operation, flaw == 8 ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F,
                         flaw == 9 ? CUDA_R_16F : CUDA_R_32F);
  const int epilogue = flaw == 10 ? CUBLASLT_EPILOGUE_BIAS : CUBLASLT_EPILOGUE_DEFAULT;
  cublasLtMatmulDescSetAttribute(&operation, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, 4);

  const auto handle = reinterpret_cast<cublasLtHandle_t>(t.handle);
  cublasLtMatmulPreferenceOpaque_t preference;
  cublasLtMatmulPreferenceInit(&preference);
  cublasLtMatmulHeuristicResult_t choice;
  int found = 0;
  one.exact(cublasLtMatmulAlgoGetHeuristic(handle, &operation, &a, &b, &c, &d, &preference, 1,
                                           &choice, &found));
  one.exact(found);
  const Array input = one.randomArray(CUDA_R_32F, 128), output = one.randomArray(CUDA_R_32F, 128);
  const float alpha[2] = {2}, beta[2] = {};
  t.call([&] {
    return cublasLtMatmul(handle, &operation, alpha, input, &a, input, &b, beta,
                          flaw == 11 ? nullptr : input.data, &c, output, &d,
                          found != 0 ? &choice.algo : nullptr, nullptr, 0, t.stream);
  });
  t.expect(output);
}

/// The statuses of calls that compute nothing, and of those that lack a handle or a scalar.
inline void settings(Case& one) {
  Trial t(one, CUDA_R_32F);
  cublasMath_t math = CUBLAS_DEFAULT_MATH;
  for (const int mode : {1, 2, 3, 16, 19, 15, 0}) {
    one.exact(cublasSetMathMode(t.handle, static_cast<cublasMath_t>(mode)));
    one.exact(cublasGetMathMode(t.handle, &math)), one.exact(math);
  }
  one.exact(cublasSetPointerMode(t.handle, static_cast<cublasPointerMode_t>(2)));
  one.exact(cublasSetAtomicsMode(t.handle, static_cast<cublasAtomicsMode_t>(2)));
  one.exact(cublasSetSmCountTarget(t.handle, -1));
  const Array x = t.elements(CUDA_R_32F, 1), alpha = t.scalar("alpha");
  const cublasOperation_t plain = CUBLAS_OP_N;
  one.exact(cublasSaxpy(nullptr, 1, alpha, x, 1, x, 1));
  one.exact(cublasSgemm(nullptr, plain, plain, 1, 1, 1, alpha, x, 1, x, 1, alpha, x, 1));
  one.exact(cublasSgemm(t.handle, plain, plain, 1, 1, 1, nullptr, x, 1, x, 1, alpha, x, 1));
  one.exact(cublasSetStream(nullptr, nullptr)), one.exact(cublasDestroy(nullptr));

  cublasLtMatmulDescOpaque_t operation;
  cublasLtMatmulDescInit(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  for (const auto attribute :
       {CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_MATMUL_DESC_BIAS_POINTER,
        CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, CUBLASLT_MATMUL_DESC_FILL_MODE}) {
    int64_t value = 0;
    size_t bytes = 0;
    one.exact(cublasLtMatmulDescGetAttribute(&operation, attribute, nullptr, 0, &bytes));
    one.exact(cublasLtMatmulDescGetAttribute(&operation, attribute, &value, bytes, &bytes));
    one.exact(static_cast<long long>(bytes)), one.exact(value);
    one.exact(cublasLtMatmulDescSetAttribute(&operation, attribute, &value, 2));
  }
}
