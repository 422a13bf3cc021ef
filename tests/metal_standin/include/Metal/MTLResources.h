// Buffers, and the sets that keep them resident.
#import <Metal/MTLTypes.h>

MTL_OPTIONS(NSUInteger, MTLResourceOptions){
    MTLResourceCPUCacheModeDefaultCache = 0,    MTLResourceCPUCacheModeWriteCombined = 1,
    MTLResourceStorageModeShared = 0,           MTLResourceStorageModePrivate = 32,
    MTLResourceHazardTrackingModeDefault = 0,   MTLResourceHazardTrackingModeUntracked = 256,
    MTLResourceHazardTrackingModeTracked = 512,
};

MTL_ENUM(NSUInteger, MTLStorageMode){MTLStorageModeShared = 0, MTLStorageModePrivate = 2};

@protocol MTLAllocation <NSObject>
@property(readonly) NSUInteger allocatedSize;
@end

@protocol MTLResource <MTLAllocation>
@property(copy) NSString* label;
@property(readonly) id<MTLDevice> device;
@property(readonly) MTLStorageMode storageMode;
@property(readonly) MTLResourceOptions resourceOptions;
@end

@protocol MTLBuffer <MTLResource>
@property(readonly) NSUInteger length;
@property(readonly) uint64_t gpuAddress;
- (void*)contents;
@end

MTL_EXPORT
@interface MTLResidencySetDescriptor : NSObject {
 @private
  NSString* label;
  NSUInteger initialCapacity;
}
@property(nonatomic, copy) NSString* label;
@property(nonatomic) NSUInteger initialCapacity;
@end

@protocol MTLResidencySet <NSObject>
@property(readonly) id<MTLDevice> device;
@property(readonly) NSString* label;
@property(readonly) uint64_t allocatedSize;
@property(readonly) NSUInteger allocationCount;
- (void)addAllocation:(id<MTLAllocation>)allocation;
- (void)removeAllocation:(id<MTLAllocation>)allocation;
- (void)removeAllAllocations;
- (BOOL)containsAllocation:(id<MTLAllocation>)allocation;
- (void)commit;
- (void)requestResidency;
- (void)endResidency;
@end
