#include "libs/cudnn/convolution.h"
#include "libs/cudnn/entry.h"

using namespace smelt::cudnn;

namespace {

void describe(cudnnConvolutionStruct& descriptor, int rank, const int* pads, const int* strides,
              const int* dilations, cudnnConvolutionMode_t mode, cudnnDataType_t computeType) {
  require(rank >= 0 && pads != nullptr && strides != nullptr && dilations != nullptr);
  if (rank > maxRank - 2) unsupported("more than 6 spatial axes");
  cudnnConvolutionStruct settings = descriptor;
  settings.rank = rank;
  settings.mode = upTo(CUDNN_CROSS_CORRELATION, mode);
  settings.computeType = validType(computeType);
  for (int i = 0; i < rank; i++) {
    require(pads[i] >= 0 && strides[i] > 0 && dilations[i] > 0);
    settings.pads[i] = pads[i];
    settings.strides[i] = strides[i];
    settings.dilations[i] = dilations[i];
  }
  descriptor = settings;
}

}  // namespace

SMELT_CUDNN_DESCRIPTOR(Convolution)

cudnnStatus_t cudnnSetConvolution2dDescriptor(cudnnConvolutionDescriptor_t convolution, int padH,
                                              int padW, int strideH, int strideW, int dilationH,
                                              int dilationW, cudnnConvolutionMode_t mode,
                                              cudnnDataType_t computeType) {
  return answer(__func__, [&] {
    const int pads[] = {padH, padW}, strides[] = {strideH, strideW},
              dilations[] = {dilationH, dilationW};
    describe(given(convolution), 2, pads, strides, dilations, mode, computeType);
  });
}

cudnnStatus_t cudnnGetConvolution2dDescriptor(cudnnConvolutionDescriptor_t convolution, int* padH,
                                              int* padW, int* strideH, int* strideW, int* dilationH,
                                              int* dilationW, cudnnConvolutionMode_t* mode,
                                              cudnnDataType_t* computeType) {
  return answer(__func__, [&] {
    const int rank = given(convolution).rank;
    putEach({padH, padW}, convolution->pads, rank);
    putEach({strideH, strideW}, convolution->strides, rank);
    putEach({dilationH, dilationW}, convolution->dilations, rank);
    put(mode, convolution->mode);
    put(computeType, convolution->computeType);
  });
}

cudnnStatus_t cudnnSetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t convolution, int rank,
                                              const int* pads, const int* strides,
                                              const int* dilations, cudnnConvolutionMode_t mode,
                                              cudnnDataType_t computeType) {
  return answer(__func__, [&] {
    describe(given(convolution), rank, pads, strides, dilations, mode, computeType);
  });
}

cudnnStatus_t cudnnGetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t convolution,
                                              int capacity, int* rank, int* pads, int* strides,
                                              int* dilations, cudnnConvolutionMode_t* mode,
                                              cudnnDataType_t* computeType) {
  return answer(__func__, [&] {
    put(rank, given(convolution).rank);
    putSome(pads, capacity, convolution->pads, convolution->rank);
    putSome(strides, capacity, convolution->strides, convolution->rank);
    putSome(dilations, capacity, convolution->dilations, convolution->rank);
    put(mode, convolution->mode);
    put(computeType, convolution->computeType);
  });
}

cudnnStatus_t cudnnSetConvolutionGroupCount(cudnnConvolutionDescriptor_t convolution, int groups) {
  return answer(__func__, [&] {
    require(groups > 0);
    given(convolution).groups = groups;
  });
}

cudnnStatus_t cudnnGetConvolutionGroupCount(cudnnConvolutionDescriptor_t convolution, int* groups) {
  return answer(__func__, [&] { put(groups, given(convolution).groups); });
}

cudnnStatus_t cudnnSetConvolutionMathType(cudnnConvolutionDescriptor_t convolution,
                                          cudnnMathType_t mathType) {
  return answer(__func__, [&] { given(convolution).mathType = upTo(CUDNN_FMA_MATH, mathType); });
}

cudnnStatus_t cudnnGetConvolutionMathType(cudnnConvolutionDescriptor_t convolution,
                                          cudnnMathType_t* mathType) {
  return answer(__func__, [&] { put(mathType, given(convolution).mathType); });
}

cudnnStatus_t cudnnSetConvolutionReorderType(cudnnConvolutionDescriptor_t convolution,
                                             cudnnReorderType_t reorder) {
  return answer(__func__, [&] { given(convolution).reorder = upTo(CUDNN_NO_REORDER, reorder); });
}

cudnnStatus_t cudnnGetConvolutionReorderType(cudnnConvolutionDescriptor_t convolution,
                                             cudnnReorderType_t* reorder) {
  return answer(__func__, [&] { put(reorder, given(convolution).reorder); });
}

cudnnStatus_t cudnnGetConvolution2dForwardOutputDim(cudnnConvolutionDescriptor_t convolution,
                                                    cudnnTensorDescriptor_t xDesc,
                                                    cudnnFilterDescriptor_t wDesc, int* n, int* c,
                                                    int* h, int* w) {
  return answer(__func__, [&] {
    require(layoutOf(xDesc).rank == 4);
    putEach({n, c, h, w}, convolvedSizes(given(convolution), xDesc->layout, layoutOf(wDesc)).sizes,
            4);
  });
}

cudnnStatus_t cudnnGetConvolutionNdForwardOutputDim(cudnnConvolutionDescriptor_t convolution,
                                                    cudnnTensorDescriptor_t xDesc,
                                                    cudnnFilterDescriptor_t wDesc, int rank,
                                                    int* sizes) {
  return answer(__func__, [&] {
    require(layoutOf(xDesc).rank == rank);
    putSome(&given(sizes), rank,
            convolvedSizes(given(convolution), xDesc->layout, layoutOf(wDesc)).sizes, rank);
  });
}
