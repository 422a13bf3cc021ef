// The part of MetalPerformanceShadersGraph that the stand-in implements, checked as Metal.h is.
#import <MetalPerformanceShaders/MetalPerformanceShaders.h>

MTL_ENUM(uint64_t, MPSGraphOptimization){MPSGraphOptimizationLevel0 = 0,
                                         MPSGraphOptimizationLevel1 = 1};

MTL_ENUM(NSUInteger, MPSGraphPaddingStyle){MPSGraphPaddingStyleExplicit = 0};

MTL_ENUM(NSUInteger, MPSGraphFFTScalingMode){MPSGraphFFTScalingModeNone = 0};

MTL_ENUM(NSUInteger, MPSGraphRNNActivation){MPSGraphRNNActivationRelu = 1,
                                            MPSGraphRNNActivationTanh = 2};

MTL_ENUM(NSUInteger, MPSGraphTensorNamedDataLayout){
    MPSGraphTensorNamedDataLayoutNCHW = 0,
    MPSGraphTensorNamedDataLayoutOIHW = 2,
    MPSGraphTensorNamedDataLayoutNCDHW = 7,
    MPSGraphTensorNamedDataLayoutOIDHW = 9,
};

MTL_EXPORT
@interface MPSGraphObject : NSObject {
 @package
  id core;
}
@end

MTL_EXPORT
@interface MPSGraphTensor : MPSGraphObject <NSCopying>
@end

MTL_EXPORT
@interface MPSGraphTensorData : MPSGraphObject
- (instancetype)initWithMPSNDArray:(MPSNDArray*)array;
@end

typedef NSDictionary<MPSGraphTensor*, MPSGraphTensorData*> MPSGraphTensorDataDictionary;

MTL_EXPORT
@interface MPSGraphCompilationDescriptor : MPSGraphObject <NSCopying> {
 @private
  MPSGraphOptimization optimizationLevel;
}
@property(nonatomic) MPSGraphOptimization optimizationLevel;
@end

MTL_EXPORT
@interface MPSGraphExecutionDescriptor : MPSGraphObject {
 @private
  MPSGraphCompilationDescriptor* compilationDescriptor;
}
@property(copy) MPSGraphCompilationDescriptor* compilationDescriptor;
@end

MTL_EXPORT
@interface MPSGraphConvolution2DOpDescriptor : MPSGraphObject
+ (instancetype)descriptorWithStrideInX:(NSUInteger)strideX
                              strideInY:(NSUInteger)strideY
                        dilationRateInX:(NSUInteger)dilationX
                        dilationRateInY:(NSUInteger)dilationY
                                 groups:(NSUInteger)groups
                            paddingLeft:(NSUInteger)left
                           paddingRight:(NSUInteger)right
                             paddingTop:(NSUInteger)top
                          paddingBottom:(NSUInteger)bottom
                           paddingStyle:(MPSGraphPaddingStyle)style
                             dataLayout:(MPSGraphTensorNamedDataLayout)layout
                          weightsLayout:(MPSGraphTensorNamedDataLayout)weightsLayout;
@end

MTL_EXPORT
@interface MPSGraphConvolution3DOpDescriptor : MPSGraphObject
+ (instancetype)descriptorWithStrideInX:(NSUInteger)strideX
                              strideInY:(NSUInteger)strideY
                              strideInZ:(NSUInteger)strideZ
                        dilationRateInX:(NSUInteger)dilationX
                        dilationRateInY:(NSUInteger)dilationY
                        dilationRateInZ:(NSUInteger)dilationZ
                                 groups:(NSUInteger)groups
                            paddingLeft:(NSUInteger)left
                           paddingRight:(NSUInteger)right
                             paddingTop:(NSUInteger)top
                          paddingBottom:(NSUInteger)bottom
                           paddingFront:(NSUInteger)front
                            paddingBack:(NSUInteger)back
                           paddingStyle:(MPSGraphPaddingStyle)style
                             dataLayout:(MPSGraphTensorNamedDataLayout)layout
                          weightsLayout:(MPSGraphTensorNamedDataLayout)weightsLayout;
@end

MTL_EXPORT
@interface MPSGraphPooling2DOpDescriptor : MPSGraphObject {
 @private
  BOOL includeZeroPadToAverage;
}
@property(nonatomic) BOOL includeZeroPadToAverage;
+ (instancetype)descriptorWithKernelWidth:(NSUInteger)width
                             kernelHeight:(NSUInteger)height
                                strideInX:(NSUInteger)strideX
                                strideInY:(NSUInteger)strideY
                          dilationRateInX:(NSUInteger)dilationX
                          dilationRateInY:(NSUInteger)dilationY
                              paddingLeft:(NSUInteger)left
                             paddingRight:(NSUInteger)right
                               paddingTop:(NSUInteger)top
                            paddingBottom:(NSUInteger)bottom
                             paddingStyle:(MPSGraphPaddingStyle)style
                               dataLayout:(MPSGraphTensorNamedDataLayout)layout;
@end

MTL_EXPORT
@interface MPSGraphFFTDescriptor : MPSGraphObject {
 @private
  BOOL inverse;
  MPSGraphFFTScalingMode scalingMode;
  BOOL roundToOddHermitean;
}
@property(nonatomic) BOOL inverse;
@property(nonatomic) MPSGraphFFTScalingMode scalingMode;
@property(nonatomic) BOOL roundToOddHermitean;
+ (instancetype)descriptor;
@end

MTL_EXPORT
@interface MPSGraphSingleGateRNNDescriptor : MPSGraphObject {
 @private
  MPSGraphRNNActivation activation;
}
@property(nonatomic) MPSGraphRNNActivation activation;
+ (instancetype)descriptor;
@end

MTL_EXPORT
@interface MPSGraphLSTMDescriptor : MPSGraphObject {
 @private
  BOOL produceCell;
}
@property(nonatomic) BOOL produceCell;
+ (instancetype)descriptor;
@end

MTL_EXPORT
@interface MPSGraph : MPSGraphObject
- (MPSGraphTensor*)placeholderWithShape:(MPSShape*)shape
                               dataType:(MPSDataType)type
                                   name:(NSString*)name;
- (MPSGraphTensor*)constantWithScalar:(double)value dataType:(MPSDataType)type;
- (MPSGraphTensor*)castTensor:(MPSGraphTensor*)x toType:(MPSDataType)type name:(NSString*)name;
- (MPSGraphTensor*)reshapeTensor:(MPSGraphTensor*)x withShape:(MPSShape*)shape name:(NSString*)name;
- (MPSGraphTensor*)broadcastTensor:(MPSGraphTensor*)x toShape:(MPSShape*)shape name:(NSString*)name;
- (MPSGraphTensor*)transposeTensor:(MPSGraphTensor*)x
                       permutation:(NSArray<NSNumber*>*)order
                              name:(NSString*)name;
- (MPSGraphTensor*)reverseTensor:(MPSGraphTensor*)x
                            axes:(NSArray<NSNumber*>*)axes
                            name:(NSString*)name;
- (MPSGraphTensor*)reLUWithTensor:(MPSGraphTensor*)x name:(NSString*)name;
- (MPSGraphTensor*)sigmoidWithTensor:(MPSGraphTensor*)x name:(NSString*)name;
- (MPSGraphTensor*)tanhWithTensor:(MPSGraphTensor*)x name:(NSString*)name;
- (MPSGraphTensor*)exponentWithTensor:(MPSGraphTensor*)x name:(NSString*)name;
- (MPSGraphTensor*)logarithmWithTensor:(MPSGraphTensor*)x name:(NSString*)name;
- (MPSGraphTensor*)squareRootWithTensor:(MPSGraphTensor*)x name:(NSString*)name;
- (MPSGraphTensor*)additionWithPrimaryTensor:(MPSGraphTensor*)a
                             secondaryTensor:(MPSGraphTensor*)b
                                        name:(NSString*)name;
- (MPSGraphTensor*)subtractionWithPrimaryTensor:(MPSGraphTensor*)a
                                secondaryTensor:(MPSGraphTensor*)b
                                           name:(NSString*)name;
- (MPSGraphTensor*)multiplicationWithPrimaryTensor:(MPSGraphTensor*)a
                                   secondaryTensor:(MPSGraphTensor*)b
                                              name:(NSString*)name;
- (MPSGraphTensor*)divisionWithPrimaryTensor:(MPSGraphTensor*)a
                             secondaryTensor:(MPSGraphTensor*)b
                                        name:(NSString*)name;
- (MPSGraphTensor*)lessThanWithPrimaryTensor:(MPSGraphTensor*)a
                             secondaryTensor:(MPSGraphTensor*)b
                                        name:(NSString*)name;
- (MPSGraphTensor*)selectWithPredicateTensor:(MPSGraphTensor*)predicate
                         truePredicateTensor:(MPSGraphTensor*)yes
                        falsePredicateTensor:(MPSGraphTensor*)no
                                        name:(NSString*)name;
- (MPSGraphTensor*)reductionSumWithTensor:(MPSGraphTensor*)x
                                     axes:(NSArray<NSNumber*>*)axes
                                     name:(NSString*)name;
- (MPSGraphTensor*)reductionMaximumWithTensor:(MPSGraphTensor*)x
                                         axes:(NSArray<NSNumber*>*)axes
                                         name:(NSString*)name;
- (MPSGraphTensor*)meanOfTensor:(MPSGraphTensor*)x
                           axes:(NSArray<NSNumber*>*)axes
                           name:(NSString*)name;
- (MPSGraphTensor*)varianceOfTensor:(MPSGraphTensor*)x
                         meanTensor:(MPSGraphTensor*)mean
                               axes:(NSArray<NSNumber*>*)axes
                               name:(NSString*)name;
- (MPSGraphTensor*)normalizationWithTensor:(MPSGraphTensor*)x
                                meanTensor:(MPSGraphTensor*)mean
                            varianceTensor:(MPSGraphTensor*)variance
                               gammaTensor:(MPSGraphTensor*)gamma
                                betaTensor:(MPSGraphTensor*)beta
                                   epsilon:(float)epsilon
                                      name:(NSString*)name;
- (MPSGraphTensor*)softMaxWithTensor:(MPSGraphTensor*)x axis:(NSInteger)axis name:(NSString*)name;
- (MPSGraphTensor*)matrixMultiplicationWithPrimaryTensor:(MPSGraphTensor*)a
                                         secondaryTensor:(MPSGraphTensor*)b
                                                    name:(NSString*)name;
- (MPSGraphTensor*)convolution2DWithSourceTensor:(MPSGraphTensor*)source
                                   weightsTensor:(MPSGraphTensor*)weights
                                      descriptor:(MPSGraphConvolution2DOpDescriptor*)descriptor
                                            name:(NSString*)name;
- (MPSGraphTensor*)convolution2DDataGradientWithIncomingGradientTensor:(MPSGraphTensor*)gradient
                                                         weightsTensor:(MPSGraphTensor*)weights
                                                           outputShape:(MPSShape*)shape
                                          forwardConvolutionDescriptor:
                                              (MPSGraphConvolution2DOpDescriptor*)descriptor
                                                                  name:(NSString*)name;
- (MPSGraphTensor*)convolution2DWeightsGradientWithIncomingGradientTensor:(MPSGraphTensor*)gradient
                                                             sourceTensor:(MPSGraphTensor*)source
                                                              outputShape:(MPSShape*)shape
                                             forwardConvolutionDescriptor:
                                                 (MPSGraphConvolution2DOpDescriptor*)descriptor
                                                                     name:(NSString*)name;
- (MPSGraphTensor*)convolution3DWithSourceTensor:(MPSGraphTensor*)source
                                   weightsTensor:(MPSGraphTensor*)weights
                                      descriptor:(MPSGraphConvolution3DOpDescriptor*)descriptor
                                            name:(NSString*)name;
- (MPSGraphTensor*)maxPooling2DWithSourceTensor:(MPSGraphTensor*)source
                                     descriptor:(MPSGraphPooling2DOpDescriptor*)descriptor
                                           name:(NSString*)name;
- (MPSGraphTensor*)avgPooling2DWithSourceTensor:(MPSGraphTensor*)source
                                     descriptor:(MPSGraphPooling2DOpDescriptor*)descriptor
                                           name:(NSString*)name;
- (MPSGraphTensor*)avgPooling2DGradientWithGradientTensor:(MPSGraphTensor*)gradient
                                             sourceTensor:(MPSGraphTensor*)source
                                               descriptor:(MPSGraphPooling2DOpDescriptor*)descriptor
                                                     name:(NSString*)name;
- (MPSGraphTensor*)fastFourierTransformWithTensor:(MPSGraphTensor*)x
                                             axes:(NSArray<NSNumber*>*)axes
                                       descriptor:(MPSGraphFFTDescriptor*)descriptor
                                             name:(NSString*)name;
- (MPSGraphTensor*)realToHermiteanFFTWithTensor:(MPSGraphTensor*)x
                                           axes:(NSArray<NSNumber*>*)axes
                                     descriptor:(MPSGraphFFTDescriptor*)descriptor
                                           name:(NSString*)name;
- (MPSGraphTensor*)HermiteanToRealFFTWithTensor:(MPSGraphTensor*)x
                                           axes:(NSArray<NSNumber*>*)axes
                                     descriptor:(MPSGraphFFTDescriptor*)descriptor
                                           name:(NSString*)name;
- (MPSGraphTensor*)sliceTensor:(MPSGraphTensor*)x
                     dimension:(NSUInteger)axis
                         start:(NSInteger)start
                        length:(NSInteger)length
                          name:(NSString*)name;
- (MPSGraphTensor*)concatTensors:(NSArray*)tensors dimension:(NSInteger)axis name:(NSString*)name;
- (NSArray*)singleGateRNNWithSourceTensor:(MPSGraphTensor*)source
                          recurrentWeight:(MPSGraphTensor*)recurrent
                              inputWeight:(MPSGraphTensor*)weights
                                     bias:(MPSGraphTensor*)bias
                                initState:(MPSGraphTensor*)state
                               descriptor:(MPSGraphSingleGateRNNDescriptor*)descriptor
                                     name:(NSString*)name;
- (NSArray*)LSTMWithSourceTensor:(MPSGraphTensor*)source
                 recurrentWeight:(MPSGraphTensor*)recurrent
                     inputWeight:(MPSGraphTensor*)weights
                            bias:(MPSGraphTensor*)bias
                       initState:(MPSGraphTensor*)state
                        initCell:(MPSGraphTensor*)cell
                      descriptor:(MPSGraphLSTMDescriptor*)descriptor
                            name:(NSString*)name;
- (void)encodeToCommandBuffer:(MPSCommandBuffer*)commands
                        feeds:(MPSGraphTensorDataDictionary*)feeds
             targetOperations:(NSArray*)operations
            resultsDictionary:(MPSGraphTensorDataDictionary*)results
          executionDescriptor:(MPSGraphExecutionDescriptor*)descriptor;
@end
