#include <cmath>

#import "api/mps.h"

using namespace standin;

namespace {

const mps::Tensor& tensorOf(MPSGraphTensor* tensor) {
  return unbox<mps::Tensor>(expect<MPSGraphTensor>(tensor, "a tensor")->core);
}

const mps::Window& windowOf(MPSGraphObject* descriptor) {
  return unbox<mps::Window>(expect<MPSGraphObject>(descriptor, "a descriptor")->core);
}

mps::Fourier fourierOf(MPSGraphFFTDescriptor* descriptor) {
  require(expect<MPSGraphFFTDescriptor>(descriptor, "a descriptor").scalingMode ==
              MPSGraphFFTScalingModeNone,
          "only unscaled transforms are implemented");
  return {descriptor.inverse != NO, descriptor.roundToOddHermitean != NO};
}

mps::Bindings bindingsOf(MPSGraphTensorDataDictionary* dictionary) {
  mps::Bindings bindings;
  for (MPSGraphTensor* tensor in dictionary) {
    const auto* data = expect<MPSGraphTensorData>([dictionary objectForKey:tensor], "tensor data");
    bindings.emplace(tensorOf(tensor), unbox<mps::Array>(data->core));
  }
  return bindings;
}

}  // namespace

@implementation MPSGraph
- (instancetype)init {
  self = [super init];
  core = newBox(mps::Graph());
  return self;
}

- (MPSGraphTensor*)add:(const mps::Tensor&)tensor {
  unbox<mps::Graph>(core).add(tensor);
  MPSGraphTensor* face = [MPSGraphTensor new];
  face->core = newBox(tensor);
  return autoreleased(face);
}

- (MPSGraphTensor*)placeholderWithShape:(MPSShape*)shape
                               dataType:(MPSDataType)type
                                   name:(NSString*)name {
  return [self add:mps::placeholder(listOf(shape), typeOf(type))];
}

- (MPSGraphTensor*)constantWithScalar:(double)value dataType:(MPSDataType)type {
  return [self add:mps::constant(value, typeOf(type))];
}

- (MPSGraphTensor*)castTensor:(MPSGraphTensor*)x toType:(MPSDataType)type name:(NSString*)name {
  return [self add:mps::cast(tensorOf(x), typeOf(type))];
}

- (MPSGraphTensor*)reshapeTensor:(MPSGraphTensor*)x
                       withShape:(MPSShape*)shape
                            name:(NSString*)name {
  return [self add:mps::reshape(tensorOf(x), listOf(shape))];
}

- (MPSGraphTensor*)broadcastTensor:(MPSGraphTensor*)x
                           toShape:(MPSShape*)shape
                              name:(NSString*)name {
  return [self add:mps::broadcast(tensorOf(x), listOf(shape))];
}

- (MPSGraphTensor*)transposeTensor:(MPSGraphTensor*)x
                       permutation:(NSArray<NSNumber*>*)order
                              name:(NSString*)name {
  return [self add:mps::permute(tensorOf(x), listOf(order))];
}

- (MPSGraphTensor*)reverseTensor:(MPSGraphTensor*)x
                            axes:(NSArray<NSNumber*>*)axes
                            name:(NSString*)name {
  return [self add:mps::reverse(tensorOf(x), listOf(axes))];
}

- (MPSGraphTensor*)reLUWithTensor:(MPSGraphTensor*)x name:(NSString*)name {
  return [self add:mps::map("reLU", tensorOf(x), [](double v) { return v > 0 ? v : 0; })];
}

- (MPSGraphTensor*)sigmoidWithTensor:(MPSGraphTensor*)x name:(NSString*)name {
  return
      [self add:mps::map("sigmoid", tensorOf(x), [](double v) { return 1 / (1 + std::exp(-v)); })];
}

- (MPSGraphTensor*)tanhWithTensor:(MPSGraphTensor*)x name:(NSString*)name {
  return [self add:mps::map("tanh", tensorOf(x), [](double v) { return std::tanh(v); })];
}

- (MPSGraphTensor*)exponentWithTensor:(MPSGraphTensor*)x name:(NSString*)name {
  return [self add:mps::map("exponent", tensorOf(x), [](double v) { return std::exp(v); })];
}

- (MPSGraphTensor*)logarithmWithTensor:(MPSGraphTensor*)x name:(NSString*)name {
  return [self add:mps::map("logarithm", tensorOf(x), [](double v) { return std::log(v); })];
}

- (MPSGraphTensor*)squareRootWithTensor:(MPSGraphTensor*)x name:(NSString*)name {
  return [self add:mps::map("squareRoot", tensorOf(x), [](double v) { return std::sqrt(v); })];
}

- (MPSGraphTensor*)additionWithPrimaryTensor:(MPSGraphTensor*)a
                             secondaryTensor:(MPSGraphTensor*)b
                                        name:(NSString*)name {
  return [self add:mps::combine("addition", tensorOf(a), tensorOf(b),
                                [](double p, double q) { return p + q; })];
}

- (MPSGraphTensor*)subtractionWithPrimaryTensor:(MPSGraphTensor*)a
                                secondaryTensor:(MPSGraphTensor*)b
                                           name:(NSString*)name {
  return [self add:mps::combine("subtraction", tensorOf(a), tensorOf(b),
                                [](double p, double q) { return p - q; })];
}

- (MPSGraphTensor*)multiplicationWithPrimaryTensor:(MPSGraphTensor*)a
                                   secondaryTensor:(MPSGraphTensor*)b
                                              name:(NSString*)name {
  return [self add:mps::combine("multiplication", tensorOf(a), tensorOf(b),
                                [](double p, double q) { return p * q; })];
}

- (MPSGraphTensor*)divisionWithPrimaryTensor:(MPSGraphTensor*)a
                             secondaryTensor:(MPSGraphTensor*)b
                                        name:(NSString*)name {
  return [self add:mps::combine("division", tensorOf(a), tensorOf(b),
                                [](double p, double q) { return p / q; })];
}

- (MPSGraphTensor*)lessThanWithPrimaryTensor:(MPSGraphTensor*)a
                             secondaryTensor:(MPSGraphTensor*)b
                                        name:(NSString*)name {
  return [self add:mps::lessThan(tensorOf(a), tensorOf(b))];
}

- (MPSGraphTensor*)selectWithPredicateTensor:(MPSGraphTensor*)predicate
                         truePredicateTensor:(MPSGraphTensor*)yes
                        falsePredicateTensor:(MPSGraphTensor*)no
                                        name:(NSString*)name {
  return [self add:mps::choose(tensorOf(predicate), tensorOf(yes), tensorOf(no))];
}

- (MPSGraphTensor*)reductionSumWithTensor:(MPSGraphTensor*)x
                                     axes:(NSArray<NSNumber*>*)axes
                                     name:(NSString*)name {
  return [self add:mps::sum(tensorOf(x), listOf(axes))];
}

- (MPSGraphTensor*)reductionMaximumWithTensor:(MPSGraphTensor*)x
                                         axes:(NSArray<NSNumber*>*)axes
                                         name:(NSString*)name {
  return [self add:mps::maximum(tensorOf(x), listOf(axes))];
}

- (MPSGraphTensor*)meanOfTensor:(MPSGraphTensor*)x
                           axes:(NSArray<NSNumber*>*)axes
                           name:(NSString*)name {
  return [self add:mps::mean(tensorOf(x), listOf(axes))];
}

- (MPSGraphTensor*)varianceOfTensor:(MPSGraphTensor*)x
                         meanTensor:(MPSGraphTensor*)mean
                               axes:(NSArray<NSNumber*>*)axes
                               name:(NSString*)name {
  return [self add:mps::variance(tensorOf(x), tensorOf(mean), listOf(axes))];
}

- (MPSGraphTensor*)normalizationWithTensor:(MPSGraphTensor*)x
                                meanTensor:(MPSGraphTensor*)mean
                            varianceTensor:(MPSGraphTensor*)variance
                               gammaTensor:(MPSGraphTensor*)gamma
                                betaTensor:(MPSGraphTensor*)beta
                                   epsilon:(float)epsilon
                                      name:(NSString*)name {
  return [self add:mps::normalize(tensorOf(x), tensorOf(mean), tensorOf(variance), tensorOf(gamma),
                                  tensorOf(beta), epsilon)];
}

- (MPSGraphTensor*)softMaxWithTensor:(MPSGraphTensor*)x axis:(NSInteger)axis name:(NSString*)name {
  return [self add:mps::softMax(tensorOf(x), axis)];
}

- (MPSGraphTensor*)matrixMultiplicationWithPrimaryTensor:(MPSGraphTensor*)a
                                         secondaryTensor:(MPSGraphTensor*)b
                                                    name:(NSString*)name {
  return [self add:mps::matrixProduct(tensorOf(a), tensorOf(b))];
}

- (MPSGraphTensor*)convolution2DWithSourceTensor:(MPSGraphTensor*)source
                                   weightsTensor:(MPSGraphTensor*)weights
                                      descriptor:(MPSGraphConvolution2DOpDescriptor*)descriptor
                                            name:(NSString*)name {
  return [self add:mps::convolution(tensorOf(source), tensorOf(weights), windowOf(descriptor))];
}

- (MPSGraphTensor*)convolution2DDataGradientWithIncomingGradientTensor:(MPSGraphTensor*)gradient
                                                         weightsTensor:(MPSGraphTensor*)weights
                                                           outputShape:(MPSShape*)shape
                                          forwardConvolutionDescriptor:
                                              (MPSGraphConvolution2DOpDescriptor*)descriptor
                                                                  name:(NSString*)name {
  return [self add:mps::convolutionDataGradient(tensorOf(gradient), tensorOf(weights),
                                                listOf(shape), windowOf(descriptor))];
}

- (MPSGraphTensor*)convolution2DWeightsGradientWithIncomingGradientTensor:(MPSGraphTensor*)gradient
                                                             sourceTensor:(MPSGraphTensor*)source
                                                              outputShape:(MPSShape*)shape
                                             forwardConvolutionDescriptor:
                                                 (MPSGraphConvolution2DOpDescriptor*)descriptor
                                                                     name:(NSString*)name {
  return [self add:mps::convolutionWeightsGradient(tensorOf(gradient), tensorOf(source),
                                                   listOf(shape), windowOf(descriptor))];
}

- (MPSGraphTensor*)convolution3DWithSourceTensor:(MPSGraphTensor*)source
                                   weightsTensor:(MPSGraphTensor*)weights
                                      descriptor:(MPSGraphConvolution3DOpDescriptor*)descriptor
                                            name:(NSString*)name {
  return [self add:mps::convolution(tensorOf(source), tensorOf(weights), windowOf(descriptor))];
}

- (MPSGraphTensor*)maxPooling2DWithSourceTensor:(MPSGraphTensor*)source
                                     descriptor:(MPSGraphPooling2DOpDescriptor*)descriptor
                                           name:(NSString*)name {
  return [self add:mps::maxPooling(tensorOf(source), windowOf(descriptor))];
}

- (MPSGraphTensor*)avgPooling2DWithSourceTensor:(MPSGraphTensor*)source
                                     descriptor:(MPSGraphPooling2DOpDescriptor*)descriptor
                                           name:(NSString*)name {
  return [self add:mps::averagePooling(tensorOf(source), windowOf(descriptor),
                                       descriptor.includeZeroPadToAverage)];
}

- (MPSGraphTensor*)avgPooling2DGradientWithGradientTensor:(MPSGraphTensor*)gradient
                                             sourceTensor:(MPSGraphTensor*)source
                                               descriptor:(MPSGraphPooling2DOpDescriptor*)descriptor
                                                     name:(NSString*)name {
  return [self
      add:mps::averagePoolingGradient(tensorOf(gradient), tensorOf(source), windowOf(descriptor),
                                      descriptor.includeZeroPadToAverage)];
}

- (MPSGraphTensor*)fastFourierTransformWithTensor:(MPSGraphTensor*)x
                                             axes:(NSArray<NSNumber*>*)axes
                                       descriptor:(MPSGraphFFTDescriptor*)descriptor
                                             name:(NSString*)name {
  return [self add:mps::fourierTransform(tensorOf(x), listOf(axes), fourierOf(descriptor))];
}

- (MPSGraphTensor*)realToHermiteanFFTWithTensor:(MPSGraphTensor*)x
                                           axes:(NSArray<NSNumber*>*)axes
                                     descriptor:(MPSGraphFFTDescriptor*)descriptor
                                           name:(NSString*)name {
  return [self add:mps::realToHermitean(tensorOf(x), listOf(axes), fourierOf(descriptor))];
}

- (MPSGraphTensor*)HermiteanToRealFFTWithTensor:(MPSGraphTensor*)x
                                           axes:(NSArray<NSNumber*>*)axes
                                     descriptor:(MPSGraphFFTDescriptor*)descriptor
                                           name:(NSString*)name {
  return [self add:mps::hermiteanToReal(tensorOf(x), listOf(axes), fourierOf(descriptor))];
}

- (MPSGraphTensor*)sliceTensor:(MPSGraphTensor*)x
                     dimension:(NSUInteger)axis
                         start:(NSInteger)start
                        length:(NSInteger)length
                          name:(NSString*)name {
  return [self add:mps::slice(tensorOf(x), axis, start, length)];
}

- (MPSGraphTensor*)concatTensors:(NSArray*)tensors dimension:(NSInteger)axis name:(NSString*)name {
  require(tensors.count == 2, "only two tensors can be joined");
  return [self add:mps::concatenate(tensorOf([tensors objectAtIndex:0]),
                                    tensorOf([tensors objectAtIndex:1]), axis)];
}

- (NSArray*)singleGateRNNWithSourceTensor:(MPSGraphTensor*)source
                          recurrentWeight:(MPSGraphTensor*)recurrent
                              inputWeight:(MPSGraphTensor*)weights
                                     bias:(MPSGraphTensor*)bias
                                initState:(MPSGraphTensor*)state
                               descriptor:(MPSGraphSingleGateRNNDescriptor*)descriptor
                                     name:(NSString*)name {
  const bool isTanh =
      expect<MPSGraphSingleGateRNNDescriptor>(descriptor, "a descriptor").activation ==
      MPSGraphRNNActivationTanh;
  const mps::Layer layer = {tensorOf(source), tensorOf(recurrent), tensorOf(weights),
                            tensorOf(bias), tensorOf(state)};
  return [NSArray arrayWithObject:[self add:mps::singleGateRnn(layer, isTanh)]];
}

- (NSArray*)LSTMWithSourceTensor:(MPSGraphTensor*)source
                 recurrentWeight:(MPSGraphTensor*)recurrent
                     inputWeight:(MPSGraphTensor*)weights
                            bias:(MPSGraphTensor*)bias
                       initState:(MPSGraphTensor*)state
                        initCell:(MPSGraphTensor*)cell
                      descriptor:(MPSGraphLSTMDescriptor*)descriptor
                            name:(NSString*)name {
  const bool producesCell = expect<MPSGraphLSTMDescriptor>(descriptor, "a descriptor").produceCell;
  const mps::Layer layer = {tensorOf(source), tensorOf(recurrent), tensorOf(weights),
                            tensorOf(bias), tensorOf(state)};
  const auto [states, cells] = mps::lstm(layer, tensorOf(cell));
  return [NSArray arrayWithObjects:[self add:states], producesCell ? [self add:cells] : nil, nil];
}

- (void)encodeToCommandBuffer:(MPSCommandBuffer*)commands
                        feeds:(MPSGraphTensorDataDictionary*)feeds
             targetOperations:(NSArray*)operations
            resultsDictionary:(MPSGraphTensorDataDictionary*)results
          executionDescriptor:(MPSGraphExecutionDescriptor*)descriptor {
  require(operations.count == 0, "target operations are not implemented");
  require(descriptor.compilationDescriptor &&
              descriptor.compilationDescriptor.optimizationLevel == MPSGraphOptimizationLevel0,
          "above MPSGraphOptimizationLevel0, work may leave the GPU");
  expect<MPSCommandBuffer>(commands, "an MPSCommandBuffer");
  unbox<mps::Graph>(core).encode(
      bindingsOf(feeds), bindingsOf(results),
      [commands] { return commandBufferOf(commands.rootCommandBuffer); },
      [commands] { [commands commitAndContinue]; });
}
@end
