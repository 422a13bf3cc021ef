// The part of MetalPerformanceShaders that the stand-in implements, checked as Metal.h is.
#import <Metal/Metal.h>

MTL_ENUM(uint32_t, MPSDataType){
    MPSDataTypeFloat32 = 0x10000020,  MPSDataTypeFloat16 = 0x10000010,
    MPSDataTypeBFloat16 = 0x90000010, MPSDataTypeComplexFloat32 = 0x11000040,
    MPSDataTypeBool = 0x80000008,
};

typedef NSArray<NSNumber*> MPSShape;

MTL_EXTERN BOOL MPSSupportsMTLDevice(id<MTLDevice> device);

MTL_EXPORT
@interface MPSCommandBuffer : NSObject {
 @private
  id<MTLCommandBuffer> rootCommandBuffer;
}
@property(nonatomic, readonly, retain) id<MTLCommandBuffer> rootCommandBuffer;
+ (instancetype)commandBufferWithCommandBuffer:(id<MTLCommandBuffer>)commands;
- (void)commitAndContinue;
@end

MTL_EXPORT
@interface MPSNDArrayDescriptor : NSObject {
 @package
  MPSDataType dataType;
  MPSShape* shape;
  BOOL preferPackedRows;
}
@property(nonatomic) BOOL preferPackedRows;
+ (instancetype)descriptorWithDataType:(MPSDataType)type shape:(NSArray<NSNumber*>*)shape;
@end

MTL_EXPORT
@interface MPSNDArray : NSObject {
 @package
  id core;
}
- (instancetype)initWithBuffer:(id<MTLBuffer>)buffer
                        offset:(NSUInteger)offset
                    descriptor:(MPSNDArrayDescriptor*)descriptor;
- (MPSNDArray*)arrayViewWithShape:(MPSShape*)shape strides:(MPSShape*)strides;
@end
