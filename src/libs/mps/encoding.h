// All that the route asks of MPSGraph, in C, so that Objective-C or Swift can supply it. Nothing
// behind this interface decides anything: each node is one method of MPSGraph.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using)

/// Each comment names the method, and what it takes besides the node's inputs, which are in the
/// order of its parameters. "axes" and "shape" are the node's list.
typedef enum SmeltMpsMethod {
  SmeltMpsPlaceholder,  ///< placeholderWithShape:dataType:
  SmeltMpsConstant,     ///< constantWithScalar:dataType:, of `value`
  SmeltMpsCast,         ///< castTensor:toType:
  SmeltMpsReshape,      ///< reshapeTensor:withShape:
  SmeltMpsBroadcast,    ///< broadcastTensor:toShape:
  SmeltMpsPermute,      ///< transposeTensor:permutation:, of the list
  SmeltMpsSlice,        ///< sliceTensor:dimension:start:length:, of the list
  SmeltMpsReverse,      ///< reverseTensor:axes:

  SmeltMpsRelu,        ///< reLUWithTensor:
  SmeltMpsSigmoid,     ///< sigmoidWithTensor:
  SmeltMpsTanh,        ///< tanhWithTensor:
  SmeltMpsExponent,    ///< exponentWithTensor:
  SmeltMpsLogarithm,   ///< logarithmWithTensor:
  SmeltMpsSquareRoot,  ///< squareRootWithTensor:
  SmeltMpsAdd,         ///< additionWithPrimaryTensor:secondaryTensor:
  SmeltMpsSubtract,    ///< subtractionWithPrimaryTensor:secondaryTensor:
  SmeltMpsMultiply,    ///< multiplicationWithPrimaryTensor:secondaryTensor:
  SmeltMpsDivide,      ///< divisionWithPrimaryTensor:secondaryTensor:
  SmeltMpsLess,        ///< lessThanWithPrimaryTensor:secondaryTensor:
  SmeltMpsSelect,      ///< selectWithPredicateTensor:truePredicateTensor:falsePredicateTensor:

  SmeltMpsSum,        ///< reductionSumWithTensor:axes:
  SmeltMpsMaximum,    ///< reductionMaximumWithTensor:axes:
  SmeltMpsMean,       ///< meanOfTensor:axes:
  SmeltMpsVariance,   ///< varianceOfTensor:meanTensor:axes:
  SmeltMpsNormalize,  ///< normalizationWithTensor:meanTensor:..., of five inputs; `value` is
                      ///< epsilon
  SmeltMpsSoftmax,    ///< softMaxWithTensor:axis:, of the list's one axis
  SmeltMpsProduct,    ///< matrixMultiplicationWithPrimaryTensor:secondaryTensor:

  // These have a window, explicit padding, and the layouts NCHW and OIHW, or NCDHW and OIDHW.
  SmeltMpsConvolution2D,                 ///< convolution2DWithSourceTensor:weightsTensor:
  SmeltMpsConvolution2DDataGradient,     ///< convolution2DDataGradientWith...outputShape:
  SmeltMpsConvolution2DWeightsGradient,  ///< convolution2DWeightsGradientWith...outputShape:
  SmeltMpsConvolution3D,                 ///< convolution3DWithSourceTensor:weightsTensor:
  SmeltMpsMaxPooling,                    ///< maxPooling2DWithSourceTensor:
  SmeltMpsAveragePooling,                ///< avgPooling2DWithSourceTensor:
  SmeltMpsAveragePoolingGradient,        ///< avgPooling2DGradientWithGradientTensor:sourceTensor:

  // These have axes, and no scaling.
  SmeltMpsFft,              ///< fastFourierTransformWithTensor:axes:
  SmeltMpsRealToHermitean,  ///< realToHermiteanFFTWithTensor:axes:
  SmeltMpsHermiteanToReal,  ///< HermiteanToRealFFTWithTensor:axes:

  SmeltMpsReluRnn,  ///< singleGateRNNWithSourceTensor:recurrentWeight:inputWeight:bias:initState:
  SmeltMpsTanhRnn,  ///< The same, with the other activation
  SmeltMpsLstm,     ///< LSTMWith...initState:initCell:, its states and cells joined along axis 2
} SmeltMpsMethod;

/// One spatial axis of a convolution or a pooling. The padding is that of each side.
typedef struct SmeltMpsAxis {
  int32_t size;  ///< Of a pooling's window.
  int32_t stride;
  int32_t dilation;
  int32_t padding;
} SmeltMpsAxis;

typedef struct SmeltMpsNode {
  SmeltMpsMethod method;
  uint32_t type;  ///< An MPSDataType.
  float value;
  int32_t inputs[6];  ///< The numbers of earlier nodes.
  int32_t listSize;
  int32_t list[5];
  SmeltMpsAxis x;
  SmeltMpsAxis y;
  SmeltMpsAxis z;
  int32_t groups;
  int32_t includesPadding;  ///< includeZeroPadToAverage
  int32_t isInverse;        ///< MPSGraphFFTDescriptor's inverse
  int32_t roundsToOdd;      ///< roundToOddHermitean
} SmeltMpsNode;

/// What feeds a placeholder, or takes a result. Its array is made by initWithBuffer:offset: with
/// packed rows: of the shape `sizes` if `span` is 0; otherwise of one axis of `span` elements, and
/// then viewed through arrayViewWithShape:strides:.
typedef struct SmeltMpsArray {
  int32_t node;
  bool isResult;
  uint32_t type;  ///< An MPSDataType.
  void* buffer;   ///< An id<MTLBuffer>. If null, a new one of 16 bytes that begins with `value`.
  size_t offset;
  float value;
  int32_t rank;
  int32_t sizes[5];
  int32_t strides[5];
  int32_t span;
} SmeltMpsArray;

// NOLINTEND(modernize-use-using)

/// MPSSupportsMTLDevice, and false for the GPU of a virtual machine, where MPS has been wrong.
bool smeltMpsSupports(void* device);

/// An MPSGraph with a tensor for each node. Any thread may call this, with no autorelease pool.
void* smeltMpsNewGraph(const SmeltMpsNode* nodes, size_t count);
void smeltMpsDeleteGraph(void* graph);

/// Encodes the graph at MPSGraphOptimizationLevel0. `commands` and the result are those of
/// SmeltMetalWork's `encode`. Calls do not overlap.
void* smeltMpsEncodeGraph(void* graph, void* commands, const SmeltMpsArray* arrays, size_t count);

#ifdef __cplusplus
}
#endif
