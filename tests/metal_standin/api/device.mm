#import "api/objects.h"

#include <cstring>

#include "core/settings.h"

using namespace standin;

@interface StandInDevice : NSObject <MTLDevice>
@end

namespace {

BufferOptions bufferOptions(MTLResourceOptions options) {
  constexpr MTLResourceOptions tracking =
      MTLResourceHazardTrackingModeTracked | MTLResourceHazardTrackingModeUntracked;
  constexpr MTLResourceOptions known =
      MTLResourceCPUCacheModeWriteCombined | MTLResourceStorageModePrivate | tracking;
  require((options & ~known) == 0 && (options & tracking) != tracking, "the resource options ",
          options, " are invalid");
  return {.isPrivate = (options & MTLResourceStorageModePrivate) != 0,
          .isTracked = (options & MTLResourceHazardTrackingModeUntracked) == 0};
}

id<MTLBuffer> newBuffer(std::shared_ptr<Buffer> core, MTLResourceOptions options) {
  StandInBuffer* buffer = newFace<StandInBuffer>(std::move(core));
  if (buffer) buffer->options = options;
  return buffer;
}

}  // namespace

@implementation StandInDevice
- (BOOL)respondsToSelector:(SEL)selector {
  return isAvailable(selector) && [super respondsToSelector:selector];
}

- (NSString*)name {
  return toNSString(settings().deviceName);
}

- (uint64_t)registryID {
  return 1;
}

- (BOOL)hasUnifiedMemory {
  return YES;
}

- (uint64_t)recommendedMaxWorkingSetSize {
  return settings().workingSetBytes;
}

- (NSUInteger)currentAllocatedSize {
  return Buffer::totalBytes();
}

- (NSUInteger)maxBufferLength {
  return settings().maxBufferBytes;
}

- (NSUInteger)maxThreadgroupMemoryLength {
  return shader::maxThreadgroupBytes;
}

- (MTLSize)maxThreadsPerThreadgroup {
  constexpr NSUInteger side = shader::maxThreadsPerThreadgroup;
  return MTLSizeMake(side, side, side);
}

// An M1, the oldest Apple silicon. A virtual machine admits to less than it can do.
- (BOOL)supportsFamily:(MTLGPUFamily)family {
  if (family <= MTLGPUFamilyApple5 || family == MTLGPUFamilyMac2) return YES;
  return !settings().isVirtual && (family <= MTLGPUFamilyApple7 || family == MTLGPUFamilyMetal3);
}

- (id<MTLCommandQueue>)newCommandQueue {
  return [self newCommandQueueWithMaxCommandBufferCount:Queue::defaultDepth];
}

- (id<MTLCommandQueue>)newCommandQueueWithMaxCommandBufferCount:(NSUInteger)count {
  return newFace<StandInQueue>(std::make_shared<Queue>(count));
}

- (id<MTLFence>)newFence {
  return newFace<StandInFence>(std::make_shared<Fence>());
}

- (id<MTLBuffer>)newBufferWithLength:(NSUInteger)length options:(MTLResourceOptions)options {
  return newBuffer(Buffer::allocate(length, bufferOptions(options)), options);
}

- (id<MTLBuffer>)newBufferWithBytes:(const void*)bytes
                             length:(NSUInteger)length
                            options:(MTLResourceOptions)options {
  id<MTLBuffer> buffer = [self newBufferWithLength:length options:options];
  if (buffer) std::memcpy([buffer contents], bytes, length);
  return buffer;
}

- (id<MTLBuffer>)newBufferWithBytesNoCopy:(void*)bytes
                                   length:(NSUInteger)length
                                  options:(MTLResourceOptions)options
                              deallocator:(void (^)(void*, NSUInteger))deallocator {
  const auto release = [bytes, length, block = copyBlock(deallocator)] {
    if (block) reinterpret_cast<void (^)(void*, NSUInteger)>(block.get())(bytes, length);
  };
  return newBuffer(Buffer::wrap(bytes, length, bufferOptions(options), release), options);
}

- (id<MTLResidencySet>)newResidencySetWithDescriptor:(MTLResidencySetDescriptor*)descriptor
                                               error:(NSError**)error {
  requireAvailable(_cmd);
  expect<MTLResidencySetDescriptor>(descriptor, "a residency set descriptor");
  if (settings().isVirtual) {
    return fail(error, NSCocoaErrorDomain, 0, "this device has no residency sets");
  }
  StandInResidencySet* set = newFace<StandInResidencySet>(std::make_shared<ResidencySet>());
  [set setLabel:descriptor.label];
  return set;
}

- (id<MTLLibrary>)newLibraryWithSource:(NSString*)source
                               options:(MTLCompileOptions*)options
                                 error:(NSError**)error {
  return newLibrary(source, options, error);
}

- (id<MTLComputePipelineState>)newComputePipelineStateWithFunction:(id<MTLFunction>)function
                                                             error:(NSError**)error {
  MTLComputePipelineDescriptor* descriptor = [MTLComputePipelineDescriptor new];
  descriptor.computeFunction = function;
  id<MTLComputePipelineState> pipeline = newPipeline(descriptor, error);
  [descriptor release];
  return pipeline;
}

- (id<MTLComputePipelineState>)
    newComputePipelineStateWithDescriptor:(MTLComputePipelineDescriptor*)descriptor
                                  options:(MTLPipelineOption)options
                               reflection:(MTLComputePipelineReflection**)reflection
                                    error:(NSError**)error {
  require(options == MTLPipelineOptionNone, "pipeline options are not implemented");
  if (reflection) *reflection = nil;
  return newPipeline(descriptor, error);
}

- (void)dealloc {
  misuse("the device was released more often than it was retained");
  [super dealloc];
}
@end

id<MTLDevice> standin::theDevice() {
  settings();
  static StandInDevice* const device = [StandInDevice new];
  return device;
}

id<MTLDevice> MTLCreateSystemDefaultDevice() { return [theDevice() retain]; }

NSArray* MTLCopyAllDevices() { return [[NSArray alloc] initWithObjects:theDevice(), nil]; }
