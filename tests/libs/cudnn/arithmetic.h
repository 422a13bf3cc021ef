// The sweep's arithmetic on tensors.
#pragma once

#include "tensors.h"

inline Sizes chooseCollapsed(Case& c, Sizes sizes) {
  for (int& size : sizes) size = c.choose("keep", 0, 1) != 0 ? size : 1;
  return sizes;
}

inline void setAndScale(Case& c) {
  const Type type = chooseType(c);
  const Sizes sizes = chooseSizes(c, c.choose("rank", 4, 5));
  const Layout layout = chooseLayout(c);
  const Tensor filled = output(c, type, sizes, layout), scaled(c, type, sizes, layout);
  report(c, cudnnSetTensor(dnn(), filled.desc, filled.data, Scalar(type, 1.75)), {filled});
  report(c, cudnnScaleTensor(dnn(), scaled.desc, scaled.data, Scalar(type, -1.5)), {scaled});
}

inline void transform(Case& c) {
  const Type type = chooseType(c);
  const Sizes sizes = chooseSizes(c, c.choose("rank", 3, 6));
  const Scalar alpha = chooseAlpha(c, type), beta = chooseBeta(c, type);
  const Tensor x(c, type, sizes, chooseLayout(c));
  const bool converts = type.id == CUDNN_DATA_HALF && c.choose("converts", 0, 1) != 0;
  const Tensor y = output(c, converts ? floatType : type, sizes, chooseLayout(c), beta.wide);
  report(c, cudnnTransformTensor(dnn(), alpha, x.desc, x.data, beta, y.desc, y.data), {y});
}

/// Between float and double. This alpha is 2 if it is read as a float, and about 0.5 as a double.
inline void convert(Case& c) {
  const uint64_t alpha = 0x3fe0000040000000, beta = 0;
  const Tensor x(c, c.number == 0 ? floatType : doubleType, {2, 3, 4, 5});
  const Tensor y(c, c.number == 0 ? doubleType : floatType, x.sizes, ChannelsLast);
  c.exact(cudnnTransformTensor(dnn(), &alpha, x.desc, x.data, &beta, y.desc, y.data));
  c.close(y.data, floatType.tolerance);
}

inline void add(Case& c) {
  const Type type = chooseType(c);
  const Sizes sizes = chooseSizes(c, c.choose("rank", 4, 5));
  const Scalar alpha = chooseAlpha(c, type), beta = chooseBeta(c, type);
  const Layout layout = chooseLayout(c);
  // NVIDIA's library has these: a bias for each channel, one image for all, or a whole tensor.
  Sizes addend = sizes;
  const int shape = c.choose("shape", 0, 2);
  if (shape < 2) addend[0] = 1;
  if (shape == 0) std::fill(addend.begin() + 2, addend.end(), 1);
  const Tensor a(c, type, addend, shape == 0 ? ChannelsFirst : layout);
  const Tensor sum = output(c, type, sizes, layout, beta.wide);
  report(c, cudnnAddTensor(dnn(), alpha, a.desc, a.data, beta, sum.desc, sum.data), {sum});
}

inline void operate(Case& c) {
  const Type type = chooseType(c);
  const auto op = c.note("op", static_cast<cudnnOpTensorOp_t>(c.number % 6));
  const Sizes sizes = chooseSizes(c, c.choose("rank", 4, 5));
  const Scalar alpha1(type, c.choose("alpha1", {1., .5}));
  const Scalar alpha2 = chooseAlpha(c, type), beta = chooseBeta(c, type);
  const Layout layout = chooseLayout(c);
  const Tensor a(c, type, sizes, layout, op == CUDNN_OP_TENSOR_SQRT ? 0 : -1, 1);
  const Tensor b(c, type, chooseCollapsed(c, sizes), layout);
  const Tensor result = output(c, type, sizes, layout, beta.wide);
  const OpTensorDescriptor operation;
  must(cudnnSetOpTensorDescriptor(operation, op, computeType(type).id, CUDNN_NOT_PROPAGATE_NAN));
  report(c,
         cudnnOpTensor(dnn(), operation, alpha1, a.desc, a.data, alpha2, b.desc, b.data, beta,
                       result.desc, result.data),
         {result});
}

inline cudnnStatus_t reduceInto(Case& c, const ReduceTensorDescriptor& reduction,
                                const Array& indices, Scalar alpha, const Tensor& a, Scalar beta,
                                const Tensor& result) {
  size_t bytes = 0;
  c.exact(cudnnGetReductionWorkspaceSize(dnn(), reduction, a.desc, result.desc, &bytes));
  return cudnnReduceTensor(dnn(), reduction, indices, indices.bytes, c.allocate(bytes), bytes,
                           alpha, a.desc, a.data, beta, result.desc, result.data);
}

inline void reduce(Case& c) {
  const Type type = chooseType(c, false);
  const auto op = c.note("op", static_cast<cudnnReduceTensorOp_t>(c.number % 9));
  const bool multiplies = op == CUDNN_REDUCE_TENSOR_MUL || op == CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS;
  const bool selects = op >= CUDNN_REDUCE_TENSOR_MIN && op <= CUDNN_REDUCE_TENSOR_AMAX;
  Sizes sizes = chooseSizes(c, c.choose("rank", 3, 5), c.number % 4 == 0 ? 200 : 12);
  for (int& size : sizes) size = multiplies ? size % 3 + 1 : size;
  const Sizes kept = chooseCollapsed(c, sizes);
  const Scalar alpha = chooseAlpha(c, type), beta = chooseBeta(c, type);
  const Layout layout = chooseLayout(c);
  Tensor a(c, type, sizes, layout);
  // Distinct values, where the type has enough, since a tie may give either index.
  std::vector<double> numbers(a.span);
  for (double& value : numbers) value = multiplies ? c.between(0, 15) / 8.0 : c.uniform(-1, 1);
  a.data = c.array(type.element, numbers);
  const Tensor result = output(c, type, kept, ChannelsFirst, beta.wide);
  const bool wantsIndices = selects && type.id != CUDNN_DATA_HALF && kept != sizes;
  const ReduceTensorDescriptor reduction;
  must(cudnnSetReduceTensorDescriptor(
      reduction, op, computeType(type).id, CUDNN_NOT_PROPAGATE_NAN,
      wantsIndices ? CUDNN_REDUCE_TENSOR_FLATTENED_INDICES : CUDNN_REDUCE_TENSOR_NO_INDICES,
      CUDNN_32BIT_INDICES));
  size_t indicesBytes = 0;
  c.exact(cudnnGetReductionIndicesSize(dnn(), reduction, a.desc, result.desc, &indicesBytes));
  c.exact(static_cast<long long>(indicesBytes));
  const Array indices = c.randomArray(CUDA_R_32I, product(kept), 0, 0);
  report(c, reduceInto(c, reduction, indices, alpha, a, beta, result), {result});
  c.close(indices, 1e-12);
}

/// What each operation that compares makes of a NaN, in either setting.
inline void compareNans(Case& c) {
  const auto nans = c.note("nans", static_cast<cudnnNanPropagation_t>(c.number));
  const Scalar one(floatType, 1), zero(floatType, 0);
  Tensor a(c, floatType, {1, 2, 2, 2}), b = a;
  a.data = c.array(CUDA_R_32F, {NAN, 1, -2, 3, 4, -5, 6, NAN});
  b.data = c.array(CUDA_R_32F, {1, NAN, 2, 2, 2, 2, 2, NAN});
  const Tensor y(c, floatType, a.sizes), folded(c, floatType, {1, 2, 1, 1});
  for (const auto op : {CUDNN_OP_TENSOR_MIN, CUDNN_OP_TENSOR_MAX}) {
    const OpTensorDescriptor operation;
    must(cudnnSetOpTensorDescriptor(operation, op, CUDNN_DATA_FLOAT, nans));
    report(c,
           cudnnOpTensor(dnn(), operation, one, a.desc, a.data, one, b.desc, b.data, zero, y.desc,
                         y.data),
           {y});
  }
  for (const auto op : {CUDNN_REDUCE_TENSOR_MIN, CUDNN_REDUCE_TENSOR_MAX}) {
    const ReduceTensorDescriptor reduction;
    must(cudnnSetReduceTensorDescriptor(reduction, op, CUDNN_DATA_FLOAT, nans,
                                        CUDNN_REDUCE_TENSOR_NO_INDICES, CUDNN_32BIT_INDICES));
    report(c, reduceInto(c, reduction, {}, one, a, zero, folded), {folded});
  }
  for (const auto mode : {CUDNN_ACTIVATION_RELU, CUDNN_ACTIVATION_CLIPPED_RELU}) {
    const ActivationDescriptor activation;
    must(cudnnSetActivationDescriptor(activation, mode, nans, 3.5));
    report(c, cudnnActivationForward(dnn(), activation, one, a.desc, a.data, zero, y.desc, y.data),
           {y});
  }
  const PoolingDescriptor pooling;
  must(cudnnSetPooling2dDescriptor(pooling, CUDNN_POOLING_MAX, nans, 2, 2, 0, 0, 1, 1));
  report(c,
         cudnnPoolingForward(dnn(), pooling, one, a.desc, a.data, zero, folded.desc, folded.data),
         {folded});
}
