// Recording for Xcode's GPU tools.
#import <Metal/MTLTypes.h>

MTL_ENUM(NSInteger, MTLCaptureDestination){
    MTLCaptureDestinationDeveloperTools = 1,
    MTLCaptureDestinationGPUTraceDocument = 2,
};

MTL_EXTERN NSString* const MTLCaptureErrorDomain;

MTL_ENUM(NSInteger, MTLCaptureError){
    MTLCaptureErrorNotSupported = 1,
    MTLCaptureErrorAlreadyCapturing = 2,
    MTLCaptureErrorInvalidDescriptor = 3,
};

MTL_EXPORT
@interface MTLCaptureDescriptor : NSObject {
 @private
  id captureObject;
  MTLCaptureDestination destination;
  NSURL* outputURL;
}
@property(nonatomic, retain) id captureObject;
@property(nonatomic) MTLCaptureDestination destination;
@property(nonatomic, copy) NSURL* outputURL;
@end

MTL_EXPORT
@interface MTLCaptureManager : NSObject
@property(readonly) BOOL isCapturing;
+ (MTLCaptureManager*)sharedCaptureManager;
- (BOOL)supportsDestination:(MTLCaptureDestination)destination;
- (BOOL)startCaptureWithDescriptor:(MTLCaptureDescriptor*)descriptor error:(NSError**)error;
- (void)stopCapture;
@end
