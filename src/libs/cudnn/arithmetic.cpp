// Setting, scaling, transforming, adding, combining and reducing tensors.
#include "libs/cudnn/entry.h"
#include "libs/cudnn/kernels/pointwise.h"
#include "libs/cudnn/kernels/reductions.h"
#include "libs/cudnn/offers.h"

using namespace smelt;
using namespace smelt::cudnn;

// NOLINTBEGIN(readability-identifier-naming): cudnn.h names these.
struct cudnnOpTensorStruct {
  cudnnOpTensorOp_t op = CUDNN_OP_TENSOR_ADD;
  cudnnDataType_t computeType = CUDNN_DATA_FLOAT;
  cudnnNanPropagation_t nans = CUDNN_NOT_PROPAGATE_NAN;
};

struct cudnnReduceTensorStruct {
  cudnnReduceTensorOp_t op = CUDNN_REDUCE_TENSOR_ADD;
  cudnnDataType_t computeType = CUDNN_DATA_FLOAT;
  cudnnNanPropagation_t nans = CUDNN_NOT_PROPAGATE_NAN;
  cudnnReduceTensorIndices_t indices = CUDNN_REDUCE_TENSOR_NO_INDICES;
  cudnnIndicesType_t indicesType = CUDNN_32BIT_INDICES;
};
// NOLINTEND(readability-identifier-naming)

namespace {

/// In the order of cudnnOpTensorOp_t.
constexpr Function operations[] = {Function::Add,     Function::Multiply, Function::Minimum,
                                   Function::Maximum, Function::Root,     Function::Complement};

/// In the order of cudnnReduceTensorOp_t.
constexpr Folding foldings[] = {
    {Term::Plain, Fold::Sum},         {Term::Plain, Fold::Product},
    {Term::Plain, Fold::Minimum},     {Term::Plain, Fold::Maximum},
    {Term::Magnitude, Fold::Maximum}, {Term::Plain, Fold::Sum},
    {Term::Magnitude, Fold::Sum},     {.term = Term::SquaredDeviation, .takesRoot = true},
    {Term::NonZero, Fold::Product}};

/// Of rank 0 if the reduction gives none.
Layout indicesOf(const cudnnReduceTensorStruct& reduction, const Layout& result) {
  const Fold fold = foldings[reduction.op].fold;
  const bool selects = fold == Fold::Minimum || fold == Fold::Maximum;
  if (!selects || reduction.indices == CUDNN_REDUCE_TENSOR_NO_INDICES) return {};
  if (reduction.indicesType != CUDNN_32BIT_INDICES) unsupported("indices of other than 32 bits");
  return Layout::packed(CUDNN_DATA_INT32, result.rank, result.sizes);
}

}  // namespace

cudnnStatus_t cudnnSetTensor(cudnnHandle_t handle, cudnnTensorDescriptor_t yDesc, void* y,
                             const void* value) {
  return answer(__func__, [&] {
    if (given(yDesc).layout.rank == 0) unsupported("a descriptor that has not been set");
    const Tensor output = tensorOf(yDesc, y);
    apply({Function::Constant}, {scalarOf(value, output)}, output, streamOf(handle));
  });
}

cudnnStatus_t cudnnScaleTensor(cudnnHandle_t handle, cudnnTensorDescriptor_t yDesc, void* y,
                               const void* alpha) {
  return answer(__func__, [&] {
    const Tensor output = tensorOf(yDesc, y);
    copy({}, output, streamOf(handle), {0, scalarOf(alpha, output)});
  });
}

cudnnStatus_t cudnnTransformTensor(cudnnHandle_t handle, const void* alpha,
                                   cudnnTensorDescriptor_t xDesc, const void* x, const void* beta,
                                   cudnnTensorDescriptor_t yDesc, void* y) {
  return answer(__func__, [&] {
    const Tensor from = tensorOf(xDesc, x), to = tensorOf(yDesc, y);
    require(from.hasSizesOf(to));
    copy(from, to, streamOf(handle), blendOf(alpha, beta, from.isDouble() ? from : to));
  });
}

cudnnStatus_t cudnnAddTensor(cudnnHandle_t handle, const void* alpha, cudnnTensorDescriptor_t aDesc,
                             const void* a, const void* beta, cudnnTensorDescriptor_t cDesc,
                             void* c) {
  return answer(__func__, [&] {
    const Tensor from = tensorOf(aDesc, a), to = tensorOf(cDesc, c);
    require(from.type == to.type && from.broadcastsTo(to));
    const Blend blend = blendOf(alpha, beta, to);
    if (mps::take(mps::Add{offered(from), offered(to), offered(blend)}, streamOf(handle))) return;
    copy(from, to, streamOf(handle), blend);
  });
}

cudnnStatus_t cudnnConvolutionBackwardBias(cudnnHandle_t handle, const void* alpha,
                                           cudnnTensorDescriptor_t dyDesc, const void* dy,
                                           const void* beta, cudnnTensorDescriptor_t dbDesc,
                                           void* db) {
  return answer(__func__, [&] {
    const Tensor from = tensorOf(dyDesc, dy), to = tensorOf(dbDesc, db);
    require(from.type == to.type && from.rank == to.rank);
    require(to.sizes[1] == from.sizes[1] && to.count() == to.sizes[1]);
    const Blend blend = blendOf(alpha, beta, to);
    if (mps::take(mps::Sum{offered(from), offered(to), offered(blend)}, streamOf(handle))) return;
    reduce({from, to, blend}, streamOf(handle));
  });
}

SMELT_CUDNN_DESCRIPTOR(OpTensor)

cudnnStatus_t cudnnSetOpTensorDescriptor(cudnnOpTensorDescriptor_t operation, cudnnOpTensorOp_t op,
                                         cudnnDataType_t computeType, cudnnNanPropagation_t nans) {
  return answer(__func__, [&] {
    given(operation) = {upTo(CUDNN_OP_TENSOR_NOT, op), validType(computeType),
                        upTo(CUDNN_PROPAGATE_NAN, nans)};
  });
}

cudnnStatus_t cudnnGetOpTensorDescriptor(cudnnOpTensorDescriptor_t operation, cudnnOpTensorOp_t* op,
                                         cudnnDataType_t* computeType,
                                         cudnnNanPropagation_t* nans) {
  return answer(__func__, [&] {
    put(op, given(operation).op);
    put(computeType, operation->computeType);
    put(nans, operation->nans);
  });
}

cudnnStatus_t cudnnOpTensor(cudnnHandle_t handle, cudnnOpTensorDescriptor_t operation,
                            const void* alpha1, cudnnTensorDescriptor_t aDesc, const void* a,
                            const void* alpha2, cudnnTensorDescriptor_t bDesc, const void* b,
                            const void* beta, cudnnTensorDescriptor_t cDesc, void* c) {
  return answer(__func__, [&] {
    const bool isUnary = given(operation).op >= CUDNN_OP_TENSOR_SQRT;
    const Tensor first = tensorOf(aDesc, a), result = tensorOf(cDesc, c);
    const Tensor second = isUnary ? Tensor() : tensorOf(bDesc, b);
    require(first.hasSizesOf(result) && first.isDouble() == result.isDouble());
    require(isUnary || (second.type == first.type && second.broadcastsTo(result)));
    const Formula formula{.function = operations[operation->op],
                          .propagatesNan = operation->nans == CUDNN_PROPAGATE_NAN,
                          .aScale = scalarOf(alpha1, result),
                          .bScale = isUnary ? 0 : scalarOf(alpha2, result)};
    apply(formula, {1, scalarOf(beta, result)}, result, streamOf(handle), first, second);
  });
}

SMELT_CUDNN_DESCRIPTOR(ReduceTensor)

cudnnStatus_t cudnnSetReduceTensorDescriptor(cudnnReduceTensorDescriptor_t reduction,
                                             cudnnReduceTensorOp_t op, cudnnDataType_t computeType,
                                             cudnnNanPropagation_t nans,
                                             cudnnReduceTensorIndices_t indices,
                                             cudnnIndicesType_t indicesType) {
  return answer(__func__, [&] {
    given(reduction) = {upTo(CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS, op), validType(computeType),
                        upTo(CUDNN_PROPAGATE_NAN, nans),
                        upTo(CUDNN_REDUCE_TENSOR_FLATTENED_INDICES, indices),
                        upTo(CUDNN_8BIT_INDICES, indicesType)};
  });
}

cudnnStatus_t cudnnGetReduceTensorDescriptor(cudnnReduceTensorDescriptor_t reduction,
                                             cudnnReduceTensorOp_t* op,
                                             cudnnDataType_t* computeType,
                                             cudnnNanPropagation_t* nans,
                                             cudnnReduceTensorIndices_t* indices,
                                             cudnnIndicesType_t* indicesType) {
  return answer(__func__, [&] {
    put(op, given(reduction).op);
    put(computeType, reduction->computeType);
    put(nans, reduction->nans);
    put(indices, reduction->indices);
    put(indicesType, reduction->indicesType);
  });
}

cudnnStatus_t cudnnGetReductionIndicesSize(cudnnHandle_t handle,
                                           cudnnReduceTensorDescriptor_t reduction,
                                           cudnnTensorDescriptor_t aDesc,
                                           cudnnTensorDescriptor_t cDesc, size_t* bytes) {
  return answer(__func__, [&] {
    require(handle != nullptr && aDesc != nullptr);
    const Layout indices = indicesOf(given(reduction), layoutOf(cDesc));
    given(bytes) = indices.rank == 0 ? 0 : indices.bytes();
  });
}

cudnnStatus_t cudnnGetReductionWorkspaceSize(cudnnHandle_t handle,
                                             cudnnReduceTensorDescriptor_t reduction,
                                             cudnnTensorDescriptor_t aDesc,
                                             cudnnTensorDescriptor_t cDesc, size_t* bytes) {
  return answer(__func__, [&] {
    require(handle != nullptr && reduction != nullptr && aDesc != nullptr && cDesc != nullptr);
    given(bytes) = 0;
  });
}

cudnnStatus_t cudnnReduceTensor(cudnnHandle_t handle, cudnnReduceTensorDescriptor_t reduction,
                                void* indices, size_t indicesBytes, void* workspace,
                                size_t workspaceBytes, const void* alpha,
                                cudnnTensorDescriptor_t aDesc, const void* a, const void* beta,
                                cudnnTensorDescriptor_t cDesc, void* c) {
  return answer(__func__, [&] {
    Reduction r{tensorOf(aDesc, a), tensorOf(cDesc, c)};
    require(r.output.broadcastsTo(r.a) && !r.output.hasSizesOf(r.a));
    require(r.a.isDouble() == r.output.isDouble());
    r.blend = blendOf(alpha, beta, r.output);
    r.folding = foldings[given(reduction).op];
    r.folding.propagatesNan = reduction->nans == CUDNN_PROPAGATE_NAN;
    if (reduction->op == CUDNN_REDUCE_TENSOR_AVG)
      r.blend.alpha = r.blend.alpha.wide * shareOfEach(r.a, r.output);
    if (const Layout layout = indicesOf(*reduction, r.output); layout.rank != 0) {
      require(indices != nullptr && indicesBytes >= layout.bytes());
      r.indices = {layout, indices};
    }
    reduce(r, streamOf(handle));
  });
}
