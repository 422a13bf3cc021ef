// All of MPS but MPSGraph itself.
#import "api/mps.h"

#include "core/settings.h"

using namespace standin;

mps::List standin::listOf(NSArray* numbers) {
  mps::List list;
  for (NSNumber* number in expect<NSArray>(numbers, "an array")) list.push_back(number.longValue);
  return list;
}

mps::Type standin::typeOf(MPSDataType type) {
  switch (type) {
    case MPSDataTypeFloat32:
      return mps::Type::Float32;
    case MPSDataTypeFloat16:
      return mps::Type::Float16;
    case MPSDataTypeBFloat16:
      return mps::Type::BFloat16;
    case MPSDataTypeComplexFloat32:
      return mps::Type::ComplexFloat32;
    case MPSDataTypeBool:
      return mps::Type::Bool;
  }
  misuse("the data type ", static_cast<uint32_t>(type), " is not implemented");
}

namespace {

id describeWindow(Class kind, MPSGraphPaddingStyle style, bool hasChannelsFirst,
                  mps::Window window) {
  require(style == MPSGraphPaddingStyleExplicit && hasChannelsFirst,
          "only explicit padding, and layouts with the channels first, are implemented");
  MPSGraphObject* descriptor = [kind new];
  descriptor->core = newBox(std::move(window));
  return autoreleased(descriptor);
}

mps::WindowAxis axisOf(int64_t stride, int64_t dilation, int64_t before, int64_t after,
                       int64_t size = 0) {
  require(stride >= 1 && dilation >= 1 && before >= 0 && after >= 0,
          "a window's stride, dilation or padding is out of range");
  return {size, stride, dilation, before, after};
}

}  // namespace

BOOL MPSSupportsMTLDevice(id<MTLDevice> device) { return device && !settings().isVirtual; }

@implementation StandInBox
@end

@implementation MPSCommandBuffer
@synthesize rootCommandBuffer;

+ (instancetype)commandBufferWithCommandBuffer:(id<MTLCommandBuffer>)commands {
  commandBufferOf(commands)->requireUncommitted("wrap it for MPS");
  MPSCommandBuffer* wrapper = [self new];
  wrapper->rootCommandBuffer = [commands retain];
  return autoreleased(wrapper);
}

- (void)commitAndContinue {
  [rootCommandBuffer commit];
  id<MTLCommandBuffer> next = [[rootCommandBuffer.commandQueue commandBuffer] retain];
  [rootCommandBuffer release];
  rootCommandBuffer = next;
}

- (void)dealloc {
  [rootCommandBuffer release];
  [super dealloc];
}
@end

@implementation MPSNDArrayDescriptor
@synthesize preferPackedRows;

+ (instancetype)descriptorWithDataType:(MPSDataType)type shape:(NSArray<NSNumber*>*)sizes {
  MPSNDArrayDescriptor* descriptor = [self new];
  descriptor->dataType = type;
  descriptor->shape = [sizes copy];
  return autoreleased(descriptor);
}

- (void)dealloc {
  [shape release];
  [super dealloc];
}
@end

@implementation MPSNDArray
- (instancetype)initWithBuffer:(id<MTLBuffer>)buffer
                        offset:(NSUInteger)offset
                    descriptor:(MPSNDArrayDescriptor*)descriptor {
  expect<MPSNDArrayDescriptor>(descriptor, "a descriptor");
  self = [super init];
  core = newBox(mps::Array(bufferOf(buffer), offset, typeOf(descriptor->dataType),
                           listOf(descriptor->shape), descriptor.preferPackedRows));
  return self;
}

- (MPSNDArray*)arrayViewWithShape:(MPSShape*)shape strides:(MPSShape*)strides {
  MPSNDArray* view = [MPSNDArray alloc];
  view->core = newBox(unbox<mps::Array>(core).view(listOf(shape), listOf(strides)));
  return autoreleased(view);
}

- (void)dealloc {
  [core release];
  [super dealloc];
}
@end

@implementation MPSGraphObject
- (void)dealloc {
  [core release];
  [super dealloc];
}
@end

@implementation MPSGraphTensor
- (id)copyWithZone:(NSZone*)zone {
  return [self retain];
}
@end

@implementation MPSGraphTensorData
- (instancetype)initWithMPSNDArray:(MPSNDArray*)array {
  self = [super init];
  core = [expect<MPSNDArray>(array, "an array")->core retain];
  return self;
}
@end

@implementation MPSGraphCompilationDescriptor
@synthesize optimizationLevel;

- (instancetype)init {
  self = [super init];
  optimizationLevel = MPSGraphOptimizationLevel1;
  return self;
}

- (id)copyWithZone:(NSZone*)zone {
  MPSGraphCompilationDescriptor* copy = [MPSGraphCompilationDescriptor new];
  copy.optimizationLevel = optimizationLevel;
  return copy;
}
@end

@implementation MPSGraphExecutionDescriptor
@synthesize compilationDescriptor;

- (void)dealloc {
  [compilationDescriptor release];
  [super dealloc];
}
@end

@implementation MPSGraphConvolution2DOpDescriptor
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
                          weightsLayout:(MPSGraphTensorNamedDataLayout)weightsLayout {
  return describeWindow(
      self, style,
      layout == MPSGraphTensorNamedDataLayoutNCHW &&
          weightsLayout == MPSGraphTensorNamedDataLayoutOIHW,
      {{axisOf(strideY, dilationY, top, bottom), axisOf(strideX, dilationX, left, right)},
       static_cast<int64_t>(groups)});
}
@end

@implementation MPSGraphConvolution3DOpDescriptor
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
                          weightsLayout:(MPSGraphTensorNamedDataLayout)weightsLayout {
  return describeWindow(
      self, style,
      layout == MPSGraphTensorNamedDataLayoutNCDHW &&
          weightsLayout == MPSGraphTensorNamedDataLayoutOIDHW,
      {{axisOf(strideZ, dilationZ, front, back), axisOf(strideY, dilationY, top, bottom),
        axisOf(strideX, dilationX, left, right)},
       static_cast<int64_t>(groups)});
}
@end

@implementation MPSGraphPooling2DOpDescriptor
@synthesize includeZeroPadToAverage;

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
                               dataLayout:(MPSGraphTensorNamedDataLayout)layout {
  return describeWindow(self, style, layout == MPSGraphTensorNamedDataLayoutNCHW,
                        {{axisOf(strideY, dilationY, top, bottom, height),
                          axisOf(strideX, dilationX, left, right, width)}});
}
@end

@implementation MPSGraphFFTDescriptor
@synthesize inverse, scalingMode, roundToOddHermitean;

+ (instancetype)descriptor {
  return autoreleased([self new]);
}
@end

@implementation MPSGraphSingleGateRNNDescriptor
@synthesize activation;

+ (instancetype)descriptor {
  return autoreleased([self new]);
}

- (instancetype)init {
  self = [super init];
  activation = MPSGraphRNNActivationRelu;
  return self;
}
@end

@implementation MPSGraphLSTMDescriptor
@synthesize produceCell;

+ (instancetype)descriptor {
  return autoreleased([self new]);
}
@end
