// encoding.h, in Objective-C++ without ARC.
#include "libs/mps/encoding.h"

#import <MetalPerformanceShadersGraph/MetalPerformanceShadersGraph.h>

#include <span>
#include <vector>

#include "runtime/backend/metal/objects.h"

using smelt::runtime::metal::Owned;
using smelt::runtime::metal::Pool;
using smelt::runtime::metal::retained;

namespace {

struct BuiltGraph {
  Owned<MPSGraph*> graph{[MPSGraph new]};
  std::vector<Owned<MPSGraphTensor*>> tensors;
};

MPSShape* listOf(const int32_t* values, int32_t count) {
  NSMutableArray* list = [NSMutableArray array];
  for (const int32_t value : std::span(values, count)) {
    [list addObject:[NSNumber numberWithInt:value]];
  }
  return list;
}

MPSGraphConvolution2DOpDescriptor* convolution2D(const SmeltMpsNode& node) {
  return
      [MPSGraphConvolution2DOpDescriptor descriptorWithStrideInX:node.x.stride
                                                       strideInY:node.y.stride
                                                 dilationRateInX:node.x.dilation
                                                 dilationRateInY:node.y.dilation
                                                          groups:node.groups
                                                     paddingLeft:node.x.padding
                                                    paddingRight:node.x.padding
                                                      paddingTop:node.y.padding
                                                   paddingBottom:node.y.padding
                                                    paddingStyle:MPSGraphPaddingStyleExplicit
                                                      dataLayout:MPSGraphTensorNamedDataLayoutNCHW
                                                   weightsLayout:MPSGraphTensorNamedDataLayoutOIHW];
}

MPSGraphConvolution3DOpDescriptor* convolution3D(const SmeltMpsNode& node) {
  return [MPSGraphConvolution3DOpDescriptor
      descriptorWithStrideInX:node.x.stride
                    strideInY:node.y.stride
                    strideInZ:node.z.stride
              dilationRateInX:node.x.dilation
              dilationRateInY:node.y.dilation
              dilationRateInZ:node.z.dilation
                       groups:node.groups
                  paddingLeft:node.x.padding
                 paddingRight:node.x.padding
                   paddingTop:node.y.padding
                paddingBottom:node.y.padding
                 paddingFront:node.z.padding
                  paddingBack:node.z.padding
                 paddingStyle:MPSGraphPaddingStyleExplicit
                   dataLayout:MPSGraphTensorNamedDataLayoutNCDHW
                weightsLayout:MPSGraphTensorNamedDataLayoutOIDHW];
}

MPSGraphPooling2DOpDescriptor* pooling(const SmeltMpsNode& node) {
  MPSGraphPooling2DOpDescriptor* descriptor =
      [MPSGraphPooling2DOpDescriptor descriptorWithKernelWidth:node.x.size
                                                  kernelHeight:node.y.size
                                                     strideInX:node.x.stride
                                                     strideInY:node.y.stride
                                               dilationRateInX:node.x.dilation
                                               dilationRateInY:node.y.dilation
                                                   paddingLeft:node.x.padding
                                                  paddingRight:node.x.padding
                                                    paddingTop:node.y.padding
                                                 paddingBottom:node.y.padding
                                                  paddingStyle:MPSGraphPaddingStyleExplicit
                                                    dataLayout:MPSGraphTensorNamedDataLayoutNCHW];
  [descriptor setIncludeZeroPadToAverage:node.includesPadding != 0];
  return descriptor;
}

MPSGraphFFTDescriptor* fourier(const SmeltMpsNode& node) {
  MPSGraphFFTDescriptor* descriptor = [MPSGraphFFTDescriptor descriptor];
  [descriptor setInverse:node.isInverse != 0];
  [descriptor setScalingMode:MPSGraphFFTScalingModeNone];
  [descriptor setRoundToOddHermitean:node.roundsToOdd != 0];
  return descriptor;
}

MPSGraphSingleGateRNNDescriptor* singleGate(const SmeltMpsNode& node) {
  MPSGraphSingleGateRNNDescriptor* descriptor = [MPSGraphSingleGateRNNDescriptor descriptor];
  [descriptor setActivation:node.method == SmeltMpsReluRnn ? MPSGraphRNNActivationRelu
                                                           : MPSGraphRNNActivationTanh];
  return descriptor;
}

MPSGraphLSTMDescriptor* withCells() {
  MPSGraphLSTMDescriptor* descriptor = [MPSGraphLSTMDescriptor descriptor];
  [descriptor setProduceCell:YES];
  return descriptor;
}

// NOLINTNEXTLINE(readability-function-size): one case for each method.
MPSGraphTensor* tensorOf(const SmeltMpsNode& node, const BuiltGraph& built) {
  MPSGraph* graph = built.graph.get();
  const auto in = [&](int index) { return built.tensors[node.inputs[index]].get(); };
  const auto type = static_cast<MPSDataType>(node.type);
  MPSShape* list = listOf(node.list, node.listSize);
  switch (node.method) {
    case SmeltMpsPlaceholder:
      return [graph placeholderWithShape:list dataType:type name:nil];
    case SmeltMpsConstant:
      return [graph constantWithScalar:node.value dataType:type];
    case SmeltMpsCast:
      return [graph castTensor:in(0) toType:type name:@"cast"];
    case SmeltMpsReshape:
      return [graph reshapeTensor:in(0) withShape:list name:nil];
    case SmeltMpsBroadcast:
      return [graph broadcastTensor:in(0) toShape:list name:nil];
    case SmeltMpsPermute:
      return [graph transposeTensor:in(0) permutation:list name:nil];
    case SmeltMpsSlice:
      return [graph sliceTensor:in(0)
                      dimension:node.list[0]
                          start:node.list[1]
                         length:node.list[2]
                           name:nil];
    case SmeltMpsReverse:
      return [graph reverseTensor:in(0) axes:list name:nil];
    case SmeltMpsRelu:
      return [graph reLUWithTensor:in(0) name:nil];
    case SmeltMpsSigmoid:
      return [graph sigmoidWithTensor:in(0) name:nil];
    case SmeltMpsTanh:
      return [graph tanhWithTensor:in(0) name:nil];
    case SmeltMpsExponent:
      return [graph exponentWithTensor:in(0) name:nil];
    case SmeltMpsLogarithm:
      return [graph logarithmWithTensor:in(0) name:nil];
    case SmeltMpsSquareRoot:
      return [graph squareRootWithTensor:in(0) name:nil];
    case SmeltMpsAdd:
      return [graph additionWithPrimaryTensor:in(0) secondaryTensor:in(1)name:nil];
    case SmeltMpsSubtract:
      return [graph subtractionWithPrimaryTensor:in(0) secondaryTensor:in(1)name:nil];
    case SmeltMpsMultiply:
      return [graph multiplicationWithPrimaryTensor:in(0) secondaryTensor:in(1)name:nil];
    case SmeltMpsDivide:
      return [graph divisionWithPrimaryTensor:in(0) secondaryTensor:in(1)name:nil];
    case SmeltMpsLess:
      return [graph lessThanWithPrimaryTensor:in(0) secondaryTensor:in(1)name:nil];
    case SmeltMpsSelect:
      return [graph selectWithPredicateTensor:in(0)
                          truePredicateTensor:in(1)falsePredicateTensor:in(2)name:nil];
    case SmeltMpsSum:
      return [graph reductionSumWithTensor:in(0) axes:list name:nil];
    case SmeltMpsMaximum:
      return [graph reductionMaximumWithTensor:in(0) axes:list name:nil];
    case SmeltMpsMean:
      return [graph meanOfTensor:in(0) axes:list name:nil];
    case SmeltMpsVariance:
      return [graph varianceOfTensor:in(0) meanTensor:in(1)axes:list name:nil];
    case SmeltMpsNormalize:
      return [graph normalizationWithTensor:in(0)
                                 meanTensor:in(1)varianceTensor:in(2)gammaTensor:in(3)betaTensor
                                           :in(4)epsilon:node.value
                                       name:nil];
    case SmeltMpsSoftmax:
      return [graph softMaxWithTensor:in(0) axis:node.list[0] name:nil];
    case SmeltMpsProduct:
      return [graph matrixMultiplicationWithPrimaryTensor:in(0) secondaryTensor:in(1)name:nil];
    case SmeltMpsConvolution2D:
      return [graph convolution2DWithSourceTensor:in(0)
                                    weightsTensor:in(1)descriptor:convolution2D(node)
                                             name:nil];
    case SmeltMpsConvolution2DDataGradient:
      return [graph convolution2DDataGradientWithIncomingGradientTensor:in(0)
                                                          weightsTensor:in(1)outputShape:list
                                           forwardConvolutionDescriptor:convolution2D(node)
                                                                   name:nil];
    case SmeltMpsConvolution2DWeightsGradient:
      return [graph convolution2DWeightsGradientWithIncomingGradientTensor:in(0)
                                                              sourceTensor:in(1)outputShape:list
                                              forwardConvolutionDescriptor:convolution2D(node)
                                                                      name:nil];
    case SmeltMpsConvolution3D:
      return [graph convolution3DWithSourceTensor:in(0)
                                    weightsTensor:in(1)descriptor:convolution3D(node)
                                             name:nil];
    case SmeltMpsMaxPooling:
      return [graph maxPooling2DWithSourceTensor:in(0) descriptor:pooling(node) name:nil];
    case SmeltMpsAveragePooling:
      return [graph avgPooling2DWithSourceTensor:in(0) descriptor:pooling(node) name:nil];
    case SmeltMpsAveragePoolingGradient:
      return [graph avgPooling2DGradientWithGradientTensor:in(0)
                                              sourceTensor:in(1)descriptor:pooling(node)
                                                      name:nil];
    case SmeltMpsFft:
      return
          [graph fastFourierTransformWithTensor:in(0) axes:list descriptor:fourier(node) name:nil];
    case SmeltMpsRealToHermitean:
      return [graph realToHermiteanFFTWithTensor:in(0) axes:list descriptor:fourier(node) name:nil];
    case SmeltMpsHermiteanToReal:
      return [graph HermiteanToRealFFTWithTensor:in(0) axes:list descriptor:fourier(node) name:nil];
    case SmeltMpsReluRnn:
    case SmeltMpsTanhRnn:
      return [[graph singleGateRNNWithSourceTensor:in(0)
                                   recurrentWeight:in(1)inputWeight:in(2)bias:in(3)initState
                                                  :in(4)descriptor:singleGate(node)
                                              name:nil] objectAtIndex:0];
    case SmeltMpsLstm: {
      NSArray* both = [graph LSTMWithSourceTensor:in(0)
                                  recurrentWeight:in(1)inputWeight:in(2)bias:in(3)initState
                                                 :in(4)initCell:in(5)descriptor:withCells()
                                             name:nil];
      return [graph concatTensors:both dimension:2 name:nil];
    }
  }
}

/// Tensor data that is made straight from a buffer can have no offset.
MPSGraphTensorData* dataOf(const SmeltMpsArray& array, id<MTLDevice> device) {
  auto buffer = static_cast<id<MTLBuffer>>(array.buffer);
  if (!buffer) {
    const float row[4] = {array.value};
    buffer = [[device newBufferWithBytes:row length:sizeof row
                                 options:MTLResourceStorageModeShared] autorelease];
  }
  MPSShape* shape = listOf(array.sizes, array.rank);
  MPSNDArrayDescriptor* descriptor = [MPSNDArrayDescriptor
      descriptorWithDataType:static_cast<MPSDataType>(array.type)
                       shape:array.span == 0 ? shape : listOf(&array.span, 1)];
  [descriptor setPreferPackedRows:YES];
  MPSNDArray* elements = [[[MPSNDArray alloc] initWithBuffer:buffer
                                                      offset:array.offset
                                                  descriptor:descriptor] autorelease];
  if (array.span != 0) {
    elements = [elements arrayViewWithShape:shape strides:listOf(array.strides, array.rank)];
  }
  return [[[MPSGraphTensorData alloc] initWithMPSNDArray:elements] autorelease];
}

/// The default level may move work to the Neural Engine or the CPU.
MPSGraphExecutionDescriptor* onTheGpu() {
  MPSGraphCompilationDescriptor* compilation = [[MPSGraphCompilationDescriptor new] autorelease];
  [compilation setOptimizationLevel:MPSGraphOptimizationLevel0];
  MPSGraphExecutionDescriptor* execution = [[MPSGraphExecutionDescriptor new] autorelease];
  [execution setCompilationDescriptor:compilation];
  return execution;
}

}  // namespace

bool smeltMpsSupports(void* device) {
  const Pool pool;
  const auto gpu = static_cast<id<MTLDevice>>(device);
  return MPSSupportsMTLDevice(gpu) && [[gpu name] rangeOfString:@"Paravirtual"].length == 0;
}

void* smeltMpsNewGraph(const SmeltMpsNode* nodes, size_t count) {
  const Pool pool;
  auto* built = new BuiltGraph;
  for (const SmeltMpsNode& node : std::span(nodes, count)) {
    built->tensors.push_back(retained(tensorOf(node, *built)));
  }
  return built;
}

void smeltMpsDeleteGraph(void* graph) { delete static_cast<BuiltGraph*>(graph); }

void* smeltMpsEncodeGraph(void* graph, void* commands, const SmeltMpsArray* arrays, size_t count) {
  const BuiltGraph& built = *static_cast<BuiltGraph*>(graph);
  const auto given = static_cast<id<MTLCommandBuffer>>(commands);
  NSMutableDictionary* feeds = [NSMutableDictionary dictionary];
  NSMutableDictionary* results = [NSMutableDictionary dictionary];
  for (const SmeltMpsArray& array : std::span(arrays, count)) {
    [array.isResult ? results : feeds setObject:dataOf(array, [given device])
                                         forKey:built.tensors[array.node].get()];
  }
  MPSCommandBuffer* wrapper = [MPSCommandBuffer commandBufferWithCommandBuffer:given];
  [built.graph.get() encodeToCommandBuffer:wrapper
                                     feeds:feeds
                          targetOperations:nil
                         resultsDictionary:results
                       executionDescriptor:onTheGpu()];
  id<MTLCommandBuffer> last = [wrapper rootCommandBuffer];
  return last == given ? nullptr : [last retain];
}
