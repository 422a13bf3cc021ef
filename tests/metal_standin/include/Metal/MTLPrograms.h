// From source text to a compute pipeline.
#import <Metal/MTLResources.h>

MTL_ENUM(NSUInteger, MTLLanguageVersion){
    MTLLanguageVersion3_0 = 0x30000,
    MTLLanguageVersion3_1 = 0x30001,
    MTLLanguageVersion3_2 = 0x30002,
};

MTL_ENUM(NSInteger, MTLMathMode){MTLMathModeSafe = 0, MTLMathModeRelaxed = 1, MTLMathModeFast = 2};

MTL_ENUM(NSInteger, MTLMathFloatingPointFunctions){
    MTLMathFloatingPointFunctionsFast = 0,
    MTLMathFloatingPointFunctionsPrecise = 1,
};

MTL_ENUM(NSUInteger, MTLDataType){
    MTLDataTypeFloat = 3, MTLDataTypeInt = 29,  MTLDataTypeUInt = 33,
    MTLDataTypeBool = 53, MTLDataTypeLong = 81, MTLDataTypeULong = 85,
};

MTL_OPTIONS(NSUInteger, MTLPipelineOption){MTLPipelineOptionNone = 0};

MTL_EXTERN NSString* const MTLLibraryErrorDomain;

MTL_ENUM(NSUInteger, MTLLibraryError){
    MTLLibraryErrorUnsupported = 1,      MTLLibraryErrorInternal = 2,
    MTLLibraryErrorCompileFailure = 3,   MTLLibraryErrorCompileWarning = 4,
    MTLLibraryErrorFunctionNotFound = 5,
};

MTL_EXPORT
@interface MTLCompileOptions : NSObject {
 @private
  NSDictionary* preprocessorMacros;
  MTLLanguageVersion languageVersion;
  MTLMathMode mathMode;
  MTLMathFloatingPointFunctions mathFloatingPointFunctions;
}
@property(nonatomic, copy) NSDictionary* preprocessorMacros;
@property(nonatomic) MTLLanguageVersion languageVersion;
@property(nonatomic) MTLMathMode mathMode;
@property(nonatomic) MTLMathFloatingPointFunctions mathFloatingPointFunctions;
@end

MTL_EXPORT
@interface MTLFunctionConstantValues : NSObject {
 @private
  void* values;
}
- (void)setConstantValue:(const void*)value type:(MTLDataType)type atIndex:(NSUInteger)index;
@end

@protocol MTLFunction <NSObject>
@property(copy) NSString* label;
@property(readonly) id<MTLDevice> device;
@property(readonly) NSString* name;
@end

@protocol MTLLibrary <NSObject>
@property(copy) NSString* label;
@property(readonly) id<MTLDevice> device;
@property(readonly) NSArray* functionNames;
- (id<MTLFunction>)newFunctionWithName:(NSString*)name;
- (id<MTLFunction>)newFunctionWithName:(NSString*)name
                        constantValues:(MTLFunctionConstantValues*)values
                                 error:(NSError**)error;
@end

MTL_EXPORT
@interface MTLComputePipelineDescriptor : NSObject {
 @private
  NSString* label;
  id<MTLFunction> computeFunction;
  BOOL threadGroupSizeIsMultipleOfThreadExecutionWidth;
  NSUInteger maxTotalThreadsPerThreadgroup;
}
@property(nonatomic, copy) NSString* label;
@property(nonatomic, retain) id<MTLFunction> computeFunction;
@property(nonatomic) BOOL threadGroupSizeIsMultipleOfThreadExecutionWidth;
@property(nonatomic) NSUInteger maxTotalThreadsPerThreadgroup;
@end

@class MTLComputePipelineReflection;

@protocol MTLComputePipelineState <NSObject>
@property(readonly) NSString* label;
@property(readonly) id<MTLDevice> device;
@property(readonly) NSUInteger maxTotalThreadsPerThreadgroup;
@property(readonly) NSUInteger threadExecutionWidth;
@property(readonly) NSUInteger staticThreadgroupMemoryLength;
@end
