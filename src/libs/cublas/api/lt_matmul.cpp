// cuBLASLt's product.
#include <algorithm>

#include "libs/common/scratch.h"
#include "libs/cublas/api/call.h"
#include "libs/cublas/api/lt_descriptors.h"
#include "libs/cublas/elementwise.h"

using namespace smelt::libs;
using namespace smelt::libs::blas;

namespace {

struct Operand {
  Matrix matrix;
  int rows, columns, batches;
};

/// op(X), as yet without its data.
Operand operandOf(cublasLtMatrixLayout_t opaque, cublasOperation_t operation) {
  const Layout& layout = contentsOf<Layout>(opaque);
  if (layout.order > CUBLASLT_ORDER_ROW) unsupported("tiled orders");
  if (layout.planeOffset != 0) unsupported("planar complex numbers");
  if (layout.rows > INT_MAX || layout.columns > INT_MAX) unsupported("a side of 2^31 or more");
  const auto rows = static_cast<int>(layout.rows), columns = static_cast<int>(layout.columns);
  const auto order = layout.order == CUBLASLT_ORDER_ROW ? CUBLAS_OP_T : CUBLAS_OP_N;
  const Matrix stored =
      Call{.type = layout.type}.matrix(nullptr, rows, columns, layout.leading, order);
  const bool isPlain = operation == CUBLAS_OP_N;
  return {strided(operated(stored, operation), layout.batchStride), isPlain ? rows : columns,
          isPlain ? columns : rows, layout.batches};
}

cudaDataType extraType(int32_t given, const Gemm& product) {
  if (given == Matmul::likeOutput) return product.d.type;
  const auto type = static_cast<cudaDataType>(given);
  require(computeTypeOf(type) == computeTypeOf(product.d.type), Status::NotSupported);
  return type;
}

/// The vector that the epilogue adds to each column, or fills with a gradient.
Matrix biasOf(const Matmul& matmul, const Gemm& product) {
  return {.data = matmul.bias,
          .rowStride = 1,
          .batchStride = matmul.biasBatchStride,
          .type = extraType(matmul.biasType, product)};
}

// Each epilogue's number is a sum of these, and of the plain epilogues' numbers.
constexpr unsigned hasAuxiliary = CUBLASLT_EPILOGUE_GELU_AUX - CUBLASLT_EPILOGUE_GELU;
constexpr unsigned hasGradient = (CUBLASLT_EPILOGUE_DGELU_BGRAD - CUBLASLT_EPILOGUE_DGELU) |
                                 CUBLASLT_EPILOGUE_BGRADA | CUBLASLT_EPILOGUE_BGRADB;

Activation activationOf(cublasLtEpilogue_t epilogue) {
  switch (epilogue) {
    case CUBLASLT_EPILOGUE_DEFAULT:
    case CUBLASLT_EPILOGUE_BIAS:
    case CUBLASLT_EPILOGUE_BGRADA:
    case CUBLASLT_EPILOGUE_BGRADB:
      return Activation::None;
    case CUBLASLT_EPILOGUE_RELU:
    case CUBLASLT_EPILOGUE_RELU_BIAS:
      return Activation::Relu;
    case CUBLASLT_EPILOGUE_GELU:
    case CUBLASLT_EPILOGUE_GELU_BIAS:
    case CUBLASLT_EPILOGUE_GELU_AUX:
    case CUBLASLT_EPILOGUE_GELU_AUX_BIAS:
      return Activation::Gelu;
    case CUBLASLT_EPILOGUE_DGELU:
    case CUBLASLT_EPILOGUE_DGELU_BGRAD:
      return Activation::GeluGradient;
    case CUBLASLT_EPILOGUE_RELU_AUX:
    case CUBLASLT_EPILOGUE_RELU_AUX_BIAS:
    case CUBLASLT_EPILOGUE_DRELU:
    case CUBLASLT_EPILOGUE_DRELU_BGRAD:
      unsupported("ReLU's bit mask");
  }
  fail(Status::InvalidValue);
}

void addEpilogue(const Matmul& matmul, Gemm& product) {
  if (matmul.epilogue == CUBLASLT_EPILOGUE_DEFAULT) return;
  product.activation = activationOf(matmul.epilogue);
  const cudaDataType type = computeTypeOf(product.d.type);
  const bool suitsDouble = product.activation <= Activation::Relu;
  if (type != CUDA_R_32F && !(type == CUDA_R_64F && suitsDouble)) {
    unsupported("this epilogue for this type");
  }
  if ((matmul.epilogue & CUBLASLT_EPILOGUE_BIAS) != 0) product.bias = biasOf(matmul, product);
  if ((matmul.epilogue & hasAuxiliary) != 0) {
    const Call call = {.type = extraType(matmul.auxiliaryType, product)};
    product.auxiliary = strided(
        call.matrix(matmul.auxiliary, product.rows, product.columns, matmul.auxiliaryLeading),
        matmul.auxiliaryBatchStride);
  }
}

/// All that the descriptors say, which is what the heuristic can check.
Gemm productOf(const Matmul& matmul, cublasLtMatrixLayout_t aLayout, cublasLtMatrixLayout_t bLayout,
               cublasLtMatrixLayout_t cLayout, cublasLtMatrixLayout_t dLayout) {
  const Operand a = operandOf(aLayout, matmul.transa), b = operandOf(bLayout, matmul.transb);
  const Operand c = operandOf(cLayout, CUBLAS_OP_N), d = operandOf(dLayout, CUBLAS_OP_N);
  require(a.rows == d.rows && b.columns == d.columns && a.columns == b.rows);
  require(c.rows == d.rows && c.columns == d.columns);
  require(d.batches >= 0 && a.batches == d.batches && b.batches == d.batches &&
          c.batches == d.batches);
  const cudaDataType type = a.matrix.type;
  require(bytesOf(type) == 0 || (b.matrix.type == type && c.matrix.type == d.matrix.type));
  require(matmul.scaleType == scalarTypeOf(matmul.computeType, type, b.matrix.type, d.matrix.type));
  require(matmul.transc == CUBLAS_OP_N, Status::NotSupported);
  if (matmul.fill != CUBLAS_FILL_MODE_FULL) unsupported("a triangular result");
  if (matmul.pointerMode > CUBLASLT_POINTER_MODE_DEVICE) unsupported("a vector of alphas");
  if (std::ranges::any_of(matmul.scales, [](const void* scale) { return scale != nullptr; })) {
    unsupported("the scales and maxima of 8-bit floats");
  }
  Gemm product = {.rows = d.rows,
                  .columns = d.columns,
                  .depth = a.columns,
                  .batches = d.batches,
                  .a = a.matrix,
                  .b = b.matrix,
                  .c = c.matrix,
                  .d = d.matrix};
  addEpilogue(matmul, product);
  return product;
}

/// The bias's gradient: the sum of each row of A, of each column of B, or of each row of D.
void storeBiasGradient(const Matmul& matmul, const Gemm& product, cudaStream_t stream) {
  const bool ofA = matmul.epilogue == CUBLASLT_EPILOGUE_BGRADA;
  const bool ofB = matmul.epilogue == CUBLASLT_EPILOGUE_BGRADB;
  const cudaDataType type = computeTypeOf(product.d.type);
  const Scratch one(bytesOf(type), stream);
  const Matrix ones = {.data = one.data(), .type = type};
  copy(ones, identity(), 1, 1, 1, stream);
  gemm({.rows = ofB ? product.columns : product.rows,
        .columns = 1,
        .depth = ofA || ofB ? product.depth : product.columns,
        .batches = product.batches,
        .a = ofA   ? product.a
             : ofB ? transposed(product.b)
                   : product.d,
        .b = ones,
        .alpha = constant(1, type),
        .d = biasOf(matmul, product)},
       stream);
}

}  // namespace

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(
    cublasLtHandle_t handle, cublasLtMatmulDesc_t operation, cublasLtMatrixLayout_t aLayout,
    cublasLtMatrixLayout_t bLayout, cublasLtMatrixLayout_t cLayout, cublasLtMatrixLayout_t dLayout,
    cublasLtMatmulPreference_t preference, int requested, cublasLtMatmulHeuristicResult_t results[],
    int* found) {
  return enter(__func__, [&] {
    require(handle != nullptr, Status::NotInitialized);
    require(preference != nullptr && requested > 0 && results != nullptr && found != nullptr);
    *found = 0;
    productOf(contentsOf<Matmul>(operation), aLayout, bLayout, cLayout, dLayout);
    results[0] = {.state = CUBLAS_STATUS_SUCCESS, .wavesCount = 1};
    *found = 1;
  });
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                              const void* alpha, const void* a, cublasLtMatrixLayout_t aLayout,
                              const void* b, cublasLtMatrixLayout_t bLayout, const void* beta,
                              const void* c, cublasLtMatrixLayout_t cLayout, void* d,
                              cublasLtMatrixLayout_t dLayout, const cublasLtMatmulAlgo_t*, void*,
                              size_t, cudaStream_t stream) {
  return enter(__func__, [&] {
    require(handle != nullptr, Status::NotInitialized);
    const Matmul& matmul = contentsOf<Matmul>(operation);
    Gemm product = productOf(matmul, aLayout, bLayout, cLayout, dLayout);
    const bool takesBias = (matmul.epilogue & (CUBLASLT_EPILOGUE_BIAS | hasGradient)) != 0;
    require(takesBias == (matmul.bias != nullptr));
    require((matmul.epilogue & hasAuxiliary) == 0 || matmul.auxiliary != nullptr);
    const Call call = {stream, matmul.pointerMode == CUBLASLT_POINTER_MODE_DEVICE,
                       matmul.scaleType};
    product.alpha = call.scalar(alpha), product.beta = call.scalar(beta);
    product.a.data = a, product.b.data = b, product.c.data = c, product.d.data = d;
    gemm(product, stream);
    if ((matmul.epilogue & hasGradient) != 0) storeBiasGradient(matmul, product, stream);
  });
}
